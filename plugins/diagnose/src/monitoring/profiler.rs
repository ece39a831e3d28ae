//! The ABAP profiler: asking it to record, and reading what it has.

use std::time::Duration;

use adtbox_sdk::reply::monitoring::{DbAccess, Hit, NewTraceRequest, Trace, TraceRequest, TraceStatement};
use adtbox_sdk::{Error, Output, Result, action, adt, arguments, context, system};
use serde_json::json;

use super::name_of;

#[arguments]
pub enum Analysis {
    Hitlist,
    Statements,
    #[arg(rename = "dbAccesses")]
    DbAccesses,
}

#[arguments]
pub struct TraceArguments {
    user: Option<String>,
    id: Option<String>,
    #[arg(default = "hitlist")]
    analysis: Analysis,
}

/// profiler traces, or id's analysis.
#[action(effects(read), idempotent)]
pub fn traces(arguments: TraceArguments) -> Result<Output> {
    match (arguments.id, arguments.analysis) {
        (None, _) => {
            let user = name_of("user", arguments.user)?;
            Output::list("traces", &Trace::parse_all(adt::send(Trace::request(user.as_deref()))?)?)
        }
        (Some(id), Analysis::Hitlist) => Output::list("hitlist", &Hit::parse_all(adt::send(Hit::request(&id)?)?)?),
        (Some(id), Analysis::Statements) => {
            Output::list("statements", &TraceStatement::parse_all(adt::send(TraceStatement::request(&id)?)?)?)
        }
        (Some(id), Analysis::DbAccesses) => {
            Output::list("dbAccesses", &DbAccess::parse_all(adt::send(DbAccess::request(&id)?)?)?)
        }
    }
}

#[arguments]
pub enum Process {
    Any,
    Http,
    Dialog,
    Batch,
    Rfc,
}

impl Process {
    /// Its name, and what it can start, the default first.
    fn profile(&self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Any => ("any", &["any", "url", "transaction", "report", "functionModule"]),
            Self::Http => ("http", &["url"]),
            Self::Dialog => ("dialog", &["transaction", "report"]),
            Self::Batch => ("batch", &["report"]),
            Self::Rfc => ("rfc", &["functionModule"]),
        }
    }
}

#[arguments]
pub enum Started {
    Any,
    Url,
    Transaction,
    Report,
    #[arg(rename = "functionModule")]
    FunctionModule,
}

#[arguments]
pub struct StartArguments {
    trace_user: Option<String>,
    #[arg(default = "http")]
    process_type: Process,
    object_type: Option<Started>,
    #[arg(default = 1)]
    max_executions: u32,
    #[arg(default = 24, max = 8760)]
    expires_hours: f64,
    #[arg(default = true)]
    sql_trace: bool,
    #[arg(default = true)]
    aggregate: bool,
    description: Option<String>,
}

/// profile traceUser's next run.
#[action(effects(system))]
pub fn trace_start(arguments: StartArguments) -> Result<Output> {
    let (process_type, can_start) = arguments.process_type.profile();
    let object_type = arguments.object_type.map_or(can_start[0], |started| Process::Any.profile().1[started as usize]);
    if !can_start.contains(&object_type) {
        return Err(Error::invalid_argument(format!("`objectType` cannot be {object_type} for {process_type}"))
            .with_hint(format!("use {}", can_start.join(" or "))));
    }
    let lifetime = Duration::try_from_secs_f64(arguments.expires_hours * 3600.0).ok().filter(|it| !it.is_zero());
    let lifetime = lifetime.ok_or_else(|| Error::invalid_argument("`expiresHours` must be more than 0"))?;
    let description = arguments.description.unwrap_or_else(|| format!("adtbox {process_type}/{object_type} trace"));
    // The gate would refuse it only in the second request, when the first is made.
    if description.contains(char::is_control) || description.chars().count() > 255 {
        return Err(Error::invalid_argument("`description` must be one line of at most 255 characters"));
    }
    let new = NewTraceRequest {
        description,
        user: user_or_own("traceUser", arguments.trace_user)?,
        client: system::client()?,
        process_type,
        object_type,
        expires: humantime::format_rfc3339_seconds(context::now() + lifetime).to_string(),
        executions: arguments.max_executions.max(1),
        with_sql: arguments.sql_trace,
        aggregated: arguments.aggregate,
    };
    let parameters = adt::send(new.parameters_request())?;
    let request =
        TraceRequest::parse_all(adt::send(new.request(parameters)?)?)?.into_iter().next().ok_or_else(|| {
            Error::invalid_response("it names no trace request")
                .with_hint("the action trace_requests shows what is armed")
        })?;
    let next = "Run the slow step as that user now, then use the action traces. \
                An http trace takes the user's very next HTTP request, even one of adtbox.";
    Output::json(&json!({ "armed": true, "request": request, "next": next }))
}

#[arguments]
pub struct Owner {
    trace_user: Option<String>,
    user: Option<String>,
}

/// armed profiler requests.
#[action(effects(read), idempotent)]
pub fn trace_requests(owner: Owner) -> Result<Output> {
    let user = user_or_own("traceUser", owner.trace_user.or(owner.user))?;
    Output::list("requests", &TraceRequest::parse_all(adt::send(TraceRequest::request(&user))?)?)
}

#[arguments]
pub struct Armed {
    id: String,
}

/// disarm request id.
#[action(effects(system), idempotent)]
pub fn trace_cancel(armed: Armed) -> Result<Output> {
    adt::send(TraceRequest::cancel_request(&armed.id)?)?.ok()?;
    Output::json(&json!({ "cancelled": true, "id": armed.id }))
}

fn user_or_own(what: &str, given: Option<String>) -> Result<String> {
    name_of(what, given)?.map_or_else(|| Ok(system::user()?.to_uppercase()), Ok)
}

//! The SQL trace (ST05).

use adtbox_sdk::reply::monitoring::SqlTraceState;
use adtbox_sdk::{Error, Output, Result, action, adt, arguments, code};
use serde::Serialize;
use serde_json::json;

use super::name_of;

/// whether ST05 is on.
#[action(effects(read), idempotent)]
pub fn sql_trace_state() -> Result<Output> {
    Output::list("states", &SqlTraceState::parse_all(adt::send(SqlTraceState::request())?)?)
}

#[arguments]
pub struct Switch {
    sql_on: bool,
    user: Option<String>,
}

/// switch ST05 (sqlOn, user).
#[action(effects(system), idempotent)]
pub fn set_sql_trace_state(Switch { sql_on, user }: Switch) -> Result<Output> {
    let user = name_of("user", user)?;
    let request = SqlTraceState::switch_request(adt::send(SqlTraceState::request())?, sql_on, user.as_deref())?;
    let states = SqlTraceState::parse_all(adt::send(request)?)?;
    if states.is_empty() || states.iter().any(|state| state.trace_types.get("sql") != Some(&sql_on)) {
        return Err(Error::new(
            code::SAP_INVALID_RESPONSE,
            "SAP's reply does not show the trace switched on every server",
        )
        .with_hint("the action sql_trace_state shows each server's state"));
    }
    let next = if sql_on {
        "Run the slow step, switch the trace off again, then use the action sql_trace_directory."
    } else {
        "The SQL trace is off. The action sql_trace_directory links to its records."
    };
    let has_no_user = sql_on && states.iter().any(|state| !state.filter.contains_key("user"));
    let note = has_no_user.then(|| "No user is set, so the SQL of all users is traced.".to_owned());
    Ok(Output::json(&json!({ "states": states, "next": next }))?.with_notes(note))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Directory {
    #[serde(skip_serializing_if = "Option::is_none")]
    record_viewer_url: Option<String>,
    note: &'static str,
}

/// link to ST05's records.
#[action(effects(read), idempotent)]
pub fn sql_trace_directory() -> Result<Output> {
    let record_viewer_url = SqlTraceState::parse_directory(adt::send(SqlTraceState::directory_request())?)?;
    let note = match record_viewer_url {
        Some(_) => "ADT does not serve the records. Open this link in a browser; it needs the service /sap/bc/stmc.",
        None => "This system gives no link. Read the records in transaction ST05.",
    };
    Output::json(&Directory { record_viewer_url, note })
}

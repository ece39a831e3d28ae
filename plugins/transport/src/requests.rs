//! Finding and reading requests.

use adtbox_sdk::reply::SessionInfo;
use adtbox_sdk::reply::transport::{Phase, SavedSearch, Transport, transport_id};
use adtbox_sdk::serde_json::json;
use adtbox_sdk::{Error, Output, Result, action, adt, arguments, code, system};
use serde::Serialize;

const MAX_RESULTS: u32 = 1000;

/// The request with this number, or the request of this task with that task alone.
pub fn get(id: &str) -> Result<Transport> {
    let id = transport_id(id)?;
    find(&id)?.ok_or_else(|| Transport::not_found(&id))
}

fn find(id: &str) -> Result<Option<Transport>> {
    Transport::parse(id, adt::send(Transport::request(id))?)
}

#[arguments]
pub struct GetArguments {
    /// A request or task.
    pub id: String,
}

/// tasks and objects.
#[action(names("get"), effects(read), idempotent)]
pub fn get_request(arguments: GetArguments) -> Result<Output> {
    let id = transport_id(&arguments.id)?;
    match find(&id)? {
        Some(request) => Output::json(&request),
        // As in ARC-1, this is no failure.
        None => Output::text(Transport::not_found(&id).message).with_data(&json!({ "id": id, "found": false })),
    }
}

pub struct Listing {
    pub requests: Vec<Transport>,
    /// What the list may lack.
    pub notes: Vec<String>,
}

/// `user` may hold `*`, and is the caller if left out. `status` is a letter or `*`.
pub fn list(user: Option<&str>, status: &str) -> Result<Listing> {
    let (user, status) = (user.map(|user| user.trim().to_uppercase()), status.trim().to_uppercase());
    let phase = Phase::of(&status);
    let asked = match phase {
        Phase::Modifiable => "D",
        Phase::Released => "R",
        Phase::Unknown if status != "*" => {
            return Err(Error::invalid_argument(format!("`{status:.20}` is not a status"))
                .with_hint("use D (modifiable), O (release started), R (released) or *"));
        }
        _ => "DR",
    };
    let requests = Transport::parse_all(adt::send(Transport::list_request(user.as_deref(), asked))?)?;
    let mut listing = Listing { requests, notes: Vec::new() };
    // BTP answers that request with an empty list, whatever there is.
    if listing.requests.is_empty() && system::is_cloud()? {
        listing = run_saved_search(user, asked)?;
    }
    listing.requests.retain(|request| status == "*" || request.phase() == phase);
    Ok(listing)
}

fn run_saved_search(user: Option<String>, statuses: &str) -> Result<Listing> {
    // The name that logs on may be an e-mail address.
    let user = user.map_or_else(|| SessionInfo::parse(adt::send(SessionInfo::request())?).map(|it| it.user), Ok)?;
    let paths = SavedSearch::parse_paths(adt::send(SavedSearch::list_request())?)?;
    let replies = adt::send_all(paths.iter().cloned().map(SavedSearch::request));
    let searches = replies.into_iter().map(|reply| SavedSearch::parse(reply?)).collect::<Result<Vec<_>>>()?;
    let left_out = |search: &SavedSearch| -> Vec<_> {
        let kinds = [('D', search.finds_modifiable, "modifiable"), ('R', search.finds_released, "released")];
        kinds.into_iter().filter(|(letter, is_found, _)| statuses.contains(*letter) && !is_found).collect()
    };
    let fitting = searches.iter().zip(&paths).filter(|(it, _)| it.user == user && left_out(it).len() < statuses.len());
    let (search, path) = fitting.min_by_key(|(search, _)| left_out(search).len()).ok_or_else(|| {
        let message =
            format!("this system lists requests only through a saved search, and none finds those of {user:.40}");
        Error::new(code::CAPABILITY_NOT_AVAILABLE, message)
            .with_hint("set the user and the statuses under Configure Tree in Eclipse's Transport Organizer view")
    })?;
    let notes = left_out(search).into_iter().map(|(.., kind)| format!("The saved search leaves out {kind} requests."));
    Ok(Listing { requests: Transport::parse_all(adt::send(SavedSearch::run_request(path))?)?, notes: notes.collect() })
}

#[arguments]
pub struct ListArguments {
    /// Owner or *; default: you.
    pub user: Option<String>,
    /// D open, R released, *.
    #[arg(default = "D")]
    pub status: String,
    /// Count objects only.
    #[arg(default = true)]
    pub summary: bool,
    #[arg(default = 50)]
    pub max_results: u32,
}

/// by user and status.
#[action(names("list"), effects(read), idempotent)]
pub fn list_requests(arguments: ListArguments) -> Result<Output> {
    let Listing { requests, notes } = list(arguments.user.as_deref(), &arguments.status)?;
    Ok(Output::json(&Page::of(&requests, &arguments))?.with_notes(notes))
}

#[derive(Serialize)]
pub struct Page<'a> {
    total: usize,
    pub shown: usize,
    truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    transports: Vec<Listed<'a>>,
}

impl<'a> Page<'a> {
    pub fn of(requests: &'a [Transport], arguments: &ListArguments) -> Self {
        let total = requests.len();
        let shown = total.min(arguments.max_results.clamp(1, MAX_RESULTS) as usize);
        let hint = (shown < total).then(|| {
            format!("Showing {shown} of {total} transports. Narrow by user or status, or ask for up to {MAX_RESULTS}.")
        });
        let listed = |it| if arguments.summary { Listed::Summary(Summary::of(it)) } else { Listed::Whole(it) };
        Self {
            total,
            shown,
            truncated: shown < total,
            hint,
            transports: requests[..shown].iter().map(listed).collect(),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Listed<'a> {
    Summary(Summary<'a>),
    Whole(&'a Transport),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary<'a> {
    id: &'a str,
    description: &'a str,
    owner: &'a str,
    status: &'a str,
    #[serde(rename = "type")]
    kind: &'a str,
    target: &'a str,
    target_desc: &'a str,
    object_count: usize,
    tasks: Vec<TaskSummary<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TaskSummary<'a> {
    id: &'a str,
    description: &'a str,
    owner: &'a str,
    status: &'a str,
    object_count: usize,
}

impl<'a> Summary<'a> {
    fn of(request: &'a Transport) -> Self {
        let tasks = request.tasks.iter().map(|task| TaskSummary {
            id: &task.id,
            description: &task.description,
            owner: &task.owner,
            status: &task.status,
            object_count: task.objects.len(),
        });
        let Transport { id, description, owner, status, kind, target, target_desc, .. } = request;
        let (object_count, tasks) = (request.object_count(), tasks.collect());
        Self { id, description, owner, status, kind, target, target_desc, object_count, tasks }
    }
}

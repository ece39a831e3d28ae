//! Releasing, and the ways in which real systems contradict their own report.

use super::{ORGANIZER, TM, request_of, request_uri};
use crate::COLLEAGUE;
use crate::http::Reply;
use crate::repository::{Key, Repository, RequestStatus, Revision, Task, TaskStatus, Time, TransportRequest};
use crate::routes::{Call, Outcome};
use crate::xml::{Element, Namespace, namespace};

const CHECK_RUN: Namespace = namespace("chkrun", "http://www.sap.com/adt/checkrun");

/// What happens when a certain request or task is released.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReleaseScript {
    /// The report says that the request is released, and this many reads still find the status `O`.
    KeepsRunning(usize),
    /// It is released, and the report says that the release failed.
    ReportsFailure,
    /// The task is released and leaves the tree.
    Folds,
    /// It is released, and a colleague's task joins the request at that moment.
    GainsTask,
    /// It is released, and this program joins it at that moment.
    GainsProgram(&'static str),
}

pub fn release(call: &mut Call, captures: &[&str]) -> Outcome {
    let (media_type, number) = (call.request.negotiate(&[ORGANIZER])?, captures[0]);
    let request = request_of(call.repository, number)?.clone();
    let is_running = call.states.transports.running.contains_key(&request.number);
    let script = call.states.transports.scripts.get(number).copied();
    let failure = match obstacle(&request, number, is_running) {
        Some(why) => Some(why),
        None => {
            carry_out(call, request, number, script);
            (script == Some(ReleaseScript::ReportsFailure)).then(|| format!("Error while releasing {number}"))
        }
    };
    let root = Element::new("tm:root").declare(&[TM]).attr("tm:useraction", "newreleasejobs").attr("tm:number", number);
    Ok(Reply::xml(media_type, &root.child(Element::new("tm:releasereports").child(report(number, failure)))))
}

fn obstacle(request: &TransportRequest, number: &str, is_running: bool) -> Option<String> {
    let mut open = request.tasks.iter().filter(|task| request.is_open(task));
    if is_running || request.status == RequestStatus::Released {
        return Some(format!("Request {} has already been released", request.number));
    }
    if request.number == number {
        let task = open.find(|task| !task.objects.is_empty())?;
        return Some(format!("Task {} has not been released yet", task.number));
    }
    match open.find(|task| task.number == number) {
        None => Some(format!("Task {number} has already been released")),
        Some(task) => task.objects.is_empty().then(|| format!("Task {number} is unclassified (it cannot be released)")),
    }
}

fn carry_out(call: &mut Call, mut request: TransportRequest, number: &str, script: Option<ReleaseScript>) {
    let is_whole = request.number == number;
    if is_whole {
        request.tasks.retain(|task| !task.objects.is_empty());
    }
    for task in request.tasks.iter_mut().filter(|task| task.number == number) {
        task.status = if script == Some(ReleaseScript::Folds) { TaskStatus::Folded } else { TaskStatus::Released };
    }
    match (script, request.tasks.first_mut()) {
        (Some(ReleaseScript::GainsTask), _) => request.tasks.push(Task::new(&call.repository.next_number(), COLLEAGUE)),
        (Some(ReleaseScript::GainsProgram(name)), Some(task)) => _ = task.objects.insert(Key::new("PROG", name)),
        _ => {}
    }
    call.repository.requests.insert(request.number.clone(), request);
    match script {
        _ if !is_whole => {}
        Some(ReleaseScript::KeepsRunning(reads)) => _ = call.states.transports.running.insert(number.to_owned(), reads),
        _ => finish(call.repository, number),
    }
}

/// Counts a read against a release that is running.
pub fn advance(call: &mut Call, number: &str) {
    let running = &mut call.states.transports.running;
    match running.get_mut(number) {
        Some(0) => {
            running.remove(number);
            finish(call.repository, number);
        }
        Some(reads) => *reads -= 1,
        None => {}
    }
}

/// Each source that differs from its last version gets a new one.
fn finish(repository: &mut Repository, number: &str) {
    let Some(request) = repository.requests.get_mut(number) else { return };
    request.status = RequestStatus::Released;
    let carried = repository.objects.values_mut().filter(|object| request.task_with(&object.transport_key()).is_some());
    for part in carried.flat_map(|object| object.parts.values_mut()) {
        let version = part.unversioned().cloned();
        part.history.extend(version.map(|it| Revision { request: Some(number.to_owned()), time: Time::now(), ..it }));
    }
}

fn report(number: &str, failure: Option<String>) -> Element {
    let uri = request_uri(number);
    let (status, text) = match failure {
        None => ("released", format!("Transport request/task {number} was successfully released")),
        Some(_) => {
            ("abortrelapifail", format!("Release of transport request/task {number} has failed. See Problems view"))
        }
    };
    let messages = failure.map(|why| {
        let attributes = [("chkrun:uri", &*uri), ("chkrun:type", "E"), ("chkrun:shortText", &why)];
        Element::new("chkrun:checkMessageList").child(Element::new("chkrun:checkMessage").attrs(&attributes))
    });
    let attributes = [
        ("chkrun:reporter", "transportrelease"),
        ("chkrun:triggeringUri", &uri),
        ("chkrun:status", status),
        ("chkrun:statusText", &text),
    ];
    Element::new("chkrun:checkReport").declare(&[CHECK_RUN]).attrs(&attributes).children(messages)
}

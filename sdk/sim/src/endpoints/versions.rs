//! The history of a source text.

use super::source::{find_part, part_name, text_reply};
use super::transports::{request_gui_uri, request_uri};
use crate::http::{FEED, Reply, TEXT};
use crate::kinds;
use crate::refusal::Refusal;
use crate::repository::{MAIN, Part, Revision, Time};
use crate::routes::{Address, Call, Outcome};
use crate::xml::{ATOM, CORE, Element};

/// Each revision with its id. The active one is `00000` and, as in SAP, not first in the list.
fn numbered(part: &Part) -> impl Iterator<Item = (String, &Revision)> {
    let mut older = part.history.iter().enumerate().map(|(index, old)| (index + 1, old)).rev();
    let active = part.active.iter().map(|active| (0, active));
    let in_order = older.next().into_iter().chain(active).chain(older);
    in_order.map(|(number, revision)| (format!("{number:05}"), revision))
}

pub fn feed(call: &mut Call, address: &Address, captures: &[&str]) -> Outcome {
    let object = call.object(address)?;
    // A class keeps even the history of its main source below `includes`.
    if *object.object_type == kinds::CLASS && captures.is_empty() {
        return Err(Refusal::NoHandler);
    }
    let part = find_part(object, part_name(captures))?;
    let updated = numbered(part).map(|(_, revision)| revision.time).max().unwrap_or_else(Time::now);
    let base = format!("{}/{}/{}", address.uri(), address.rest.join("/"), updated.digits());
    let feed = Element::new("atom:feed")
        .declare(&[ATOM, CORE])
        .leaf("atom:title", format!("Version List of {} ({})", object.name, object.object_type.kind))
        .leaf("atom:updated", updated)
        .children(numbered(part).map(|(id, revision)| {
            // The active source belongs to the open request in which it was changed.
            let holder =
                call.repository.holder(&object.transport_key()).filter(|_| part.unversioned() == Some(revision));
            let request = revision.request.clone().or(holder.map(|request| request.number.clone()));
            entry(call, &base, &id, &Revision { request, ..revision.clone() })
        }));
    Ok(Reply::xml(call.request.negotiate(&[FEED])?, &feed))
}

fn entry(call: &Call, base: &str, id: &str, revision: &Revision) -> Element {
    let mut entry = Element::new("atom:entry")
        .child(Element::new("atom:author").leaf("atom:name", &revision.author))
        .child(Element::new("atom:content").attr("type", TEXT).attr("src", format!("{base}/{id}/content")))
        .leaf("atom:id", id);
    if let Some(request) = revision.request.as_ref().and_then(|id| call.repository.requests.get(id)) {
        let links = [
            (request_gui_uri(&request.number), "application/vnd.sap.sapgui"),
            (request_uri(&request.number), "application/vnd.sap.adt.transportrequests.v1+xml"),
        ];
        let links = links.map(|(href, media_type)| {
            Element::link(href, "transport/request")
                .attr("adtcore:name", &request.number)
                .attr("type", media_type)
                .attr("title", &request.description)
        });
        entry = entry.children(links).leaf("atom:title", &request.description);
    }
    entry.leaf("atom:updated", revision.time)
}

pub fn main_content(call: &mut Call, address: &Address, captures: &[&str]) -> Outcome {
    content(call, address, MAIN, captures.last().copied())
}

pub fn include_content(call: &mut Call, address: &Address, captures: &[&str]) -> Outcome {
    content(call, address, part_name(captures), captures.last().copied())
}

fn content(call: &Call, address: &Address, part: &str, id: Option<&str>) -> Outcome {
    let part = find_part(call.object(address)?, part)?;
    let found = numbered(part).find(|(candidate, _)| Some(candidate.as_str()) == id);
    let (_, revision) = found.ok_or_else(|| Refusal::ObjectAbsent(address.name.clone()))?;
    text_reply(call, revision)
}

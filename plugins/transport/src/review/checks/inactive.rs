//! Changes that were never activated. A release leaves them behind, and no other check sees them.

use adtbox_report::Severity;
use adtbox_sdk::reply::InactiveObject;
use adtbox_sdk::{ObjectRef, Part, Response, adt, code};

use super::{reason, settle};
use crate::review::inventory::directory_type;
use crate::review::model::{Check, Finding, Object, Progress, Review, Source};

const CHECK: Check = Check::Inactive;

/// SAP lists only the user's own drafts, so those of colleagues are found by comparing the versions.
pub fn check(review: &mut Review) {
    if review.skipped.contains(&CHECK) {
        return;
    }
    let due = review.due(CHECK);
    let sources = due.iter().flat_map(|&at| &review.objects[at].sources);
    let mut drafts = adt::send_all(sources.map(|source| source.id.request("inactive"))).into_iter();
    for &at in &due {
        let object = &mut review.objects[at];
        let compared =
            object.sources.iter().zip(&mut drafts).map(|(source, reply)| match reply.and_then(Response::source) {
                Err(error) if error.is(code::NOT_FOUND) && source.id.part != Part::Main => Ok(None),
                draft => draft.map(|draft| difference(source, &draft)),
            });
        for result in compared.collect::<Vec<_>>() {
            match result {
                Ok(finding) => object.findings.extend(finding),
                Err(error) => object.add_gap(CHECK, reason(&error)),
            }
        }
    }
    let listed = adt::send(InactiveObject::request()).and_then(InactiveObject::parse_all);
    let recorded = listed.map(|listed| listed.iter().for_each(|inactive| record(review, inactive)));
    settle(review, CHECK, &due, recorded);
}

fn difference(source: &Source, draft: &str) -> Option<Finding> {
    let active = source.active.as_deref().unwrap_or_default();
    if active.lines().eq(draft.lines()) {
        return None;
    }
    let first = 1 + active.lines().zip(draft.lines()).take_while(|(a, b)| a == b).count();
    let line = u32::try_from(first.min(active.lines().count())).ok().filter(|line| *line > 0);
    let message = "An inactive version differs from here on; activate or discard it";
    Some(Finding { source: Some(source.id.clone()), line, ..Finding::new(CHECK, Severity::Error, "", message) })
}

fn record(review: &mut Review, inactive: &InactiveObject) {
    let owner = ObjectRef::owning(&inactive.uri);
    let is_it = |object: &Object| {
        object.sources.iter().any(|source| Some(&source.id.object) == owner.as_ref())
            || (object.name == inactive.name && directory_type(&object.kind) == directory_type(&inactive.kind))
    };
    let is_in_request = review.request.ids().any(|id| inactive.transport.as_deref() == Some(id));
    let at = match review.objects.iter().position(is_it) {
        Some(at) => at,
        // Of a type that no other check covers, such as a screen.
        None if is_in_request => {
            let (kind, name, progress) =
                (inactive.kind.clone(), inactive.name.clone(), [(CHECK, Progress::Done)].into());
            review.objects.push(Object { kind, name, progress, ..Object::default() });
            review.objects.len() - 1
        }
        None => return,
    };
    let findings = &mut review.objects[at].findings;
    if findings.iter().all(|finding| finding.check != CHECK) {
        findings.push(Finding::new(CHECK, Severity::Error, "", "It is inactive; activate it"));
    }
}

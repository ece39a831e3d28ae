//! SAP's syntax check of the active version.

use adtbox_report::Severity;
use adtbox_sdk::reply::atc::Location;
use adtbox_sdk::serde_json::json;
use serde::Deserialize;

use super::{DIAGNOSE, Job};
use crate::review::model::{Check, Finding, Review, SourceId};

const CHECK: Check = Check::Syntax;

#[derive(Deserialize)]
struct Checked {
    checked: bool,
    messages: Vec<Message>,
}

#[derive(Deserialize)]
struct Message {
    severity: Severity,
    text: String,
    #[serde(default)]
    uri: String,
}

/// A function group's own check covers its includes.
pub fn jobs(review: &Review) -> Vec<Job> {
    let of_object = |at: usize| {
        let object = &review.objects[at];
        let modules = object.sources.iter().map(|source| &source.id.object).filter(|it| it.kind().code == "FUNC");
        let subjects = [(&*object.kind, &*object.name)].into_iter().chain(modules.map(|it| ("FUNC", it.name())));
        subjects.map(move |(kind, name)| Job {
            check: CHECK,
            objects: vec![at],
            tool: DIAGNOSE,
            arguments: json!({ "action": "syntax", "type": kind, "name": name, "version": "active" }),
            record: Box::new(move |review, reply| reply.data().map(|checked| record(review, at, checked))),
        })
    };
    review.due(CHECK).into_iter().flat_map(of_object).collect()
}

fn record(review: &mut Review, at: usize, Checked { checked, mut messages }: Checked) {
    if !checked {
        // The last message says why.
        let reason = messages.pop().map_or_else(|| "SAP did not check it".to_owned(), |message| message.text);
        review.objects[at].add_gap(CHECK, reason);
    }
    for Message { severity, text, uri } in messages {
        let source = SourceId::of_uri(&uri);
        let line = Location::parse(&uri).absolute_line().filter(|_| source.is_some());
        review.add_finding(at, Finding { source, line, ..Finding::new(CHECK, severity, "", text) });
    }
}

//! SAPLint on each active source, with the user's configuration.

use adtbox_report::Severity;
use adtbox_sdk::serde_json::json;
use serde::Deserialize;

use super::{Job, LINT};
use crate::review::model::{Check, Finding, Progress, Review, SourceId, is_blank};

const CHECK: Check = Check::Lint;

#[derive(Deserialize)]
struct Linted {
    issues: Vec<Issue>,
}

#[derive(Deserialize)]
struct Issue {
    rule: String,
    message: String,
    line: u32,
    severity: Severity,
}

pub fn jobs(review: &mut Review) -> Vec<Job> {
    let mut jobs = Vec::new();
    for at in review.due(CHECK) {
        let (object, count) = (&mut review.objects[at], jobs.len());
        jobs.extend(object.sources.iter().filter_map(|source| {
            let (id, text) = (source.id.clone(), source.active.as_ref().filter(|text| !is_blank(text))?);
            Some(Job {
                check: CHECK,
                objects: vec![at],
                tool: LINT,
                arguments: json!({ "action": "lint", "name": id.file().name, "source": text }),
                record: Box::new(move |review, reply| reply.data().map(|linted| record(review, at, &id, linted))),
            })
        }));
        if jobs.len() == count {
            object.progress.insert(CHECK, Progress::Empty);
        }
    }
    jobs
}

fn record(review: &mut Review, at: usize, source: &SourceId, Linted { issues }: Linted) {
    review.objects[at].findings.extend(issues.into_iter().map(|Issue { rule, message, line, severity }| Finding {
        source: Some(source.clone()),
        line: Some(line),
        ..Finding::new(CHECK, severity, rule, message)
    }));
}

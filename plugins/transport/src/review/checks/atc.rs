//! ATC, in as few runs as SAPDiagnose allows.

use adtbox_report::Severity;
use adtbox_sdk::reply::atc::Location;
use adtbox_sdk::serde_json::json;
use serde::Deserialize;

use super::{DIAGNOSE, Job};
use crate::review::model::{Check, Finding, Object, Review, SourceId};

const CHECK: Check = Check::Atc;
const MAX_OBJECTS: usize = 20;
const METHOD: &str = "CLAS/OM";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    complete: bool,
    incomplete_reasons: Vec<String>,
    variant: Option<String>,
    findings: Vec<Found>,
    /// Only for several objects.
    #[serde(default)]
    coverage: Vec<Named>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Named {
    #[serde(rename = "type")]
    kind: String,
    name: String,
    /// In `coverage`, only for an object that a complete run reported.
    finding_count: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    priority: Option<u32>,
    check_title: String,
    message_title: String,
    uri: String,
    object: Option<Named>,
}

impl Named {
    fn is(&self, object: &Object) -> bool {
        self.kind.split('/').next() == Some(&object.kind) && self.name.eq_ignore_ascii_case(&object.name)
    }
}

/// SAP reports an include under another name, so each has a run of its own.
pub fn jobs(review: &Review, variant: Option<&str>) -> Vec<Job> {
    let named = |at: &usize| json!({ "type": review.objects[*at].kind, "name": review.objects[*at].name });
    let (includes, others): (Vec<_>, Vec<_>) =
        review.due(CHECK).into_iter().partition(|at| review.objects[*at].kind == "INCL");
    let batches =
        others.chunks(MAX_OBJECTS).map(|it| (it.to_vec(), json!({ "objects": Vec::from_iter(it.iter().map(named)) })));
    let jobs = batches.chain(includes.iter().map(|at| (vec![*at], named(at)))).map(|(objects, mut arguments)| {
        arguments["action"] = json!("atc");
        arguments["resultFormat"] = json!("structured");
        arguments["variant"] = json!(variant);
        Job {
            check: CHECK,
            objects: objects.clone(),
            tool: DIAGNOSE,
            arguments,
            record: Box::new(move |review, reply| reply.data().map(|run| record(review, &objects, run))),
        }
    });
    jobs.collect()
}

fn record(review: &mut Review, objects: &[usize], run: Run) {
    review.atc_variant = run.variant.or(review.atc_variant.take());
    let is_proven = |object: &Object| run.coverage.iter().any(|it| it.is(object) && it.finding_count.is_some());
    let mut unproven: Vec<_> = objects.iter().filter(|at| !is_proven(&review.objects[**at])).collect();
    if unproven.is_empty() {
        unproven.extend(objects);
    }
    for at in unproven.into_iter().filter(|_| !run.complete) {
        review.objects[*at].add_gap(CHECK, run.incomplete_reasons.join("; "));
    }
    for found in run.findings {
        let is_owner = |at: &&usize| found.object.as_ref().is_some_and(|it| it.is(&review.objects[**at]));
        let Some(&at) = objects.iter().find(is_owner).or(objects.first()) else { return };
        let severity = match found.priority {
            None | Some(..=1) => Severity::Error,
            Some(2) => Severity::Warning,
            Some(_) => Severity::Info,
        };
        let source = SourceId::of_uri(&found.uri);
        let line = source.as_ref().and_then(|source| line_of(&review.objects[at], source, &found.uri));
        let finding = Finding::new(CHECK, severity, found.check_title, found.message_title);
        review.add_finding(at, Finding { source, line, ..finding });
    }
}

/// 7.58 can count from a method's `METHOD` statement.
fn line_of(object: &Object, source: &SourceId, uri: &str) -> Option<u32> {
    let Location { member, line, .. } = Location::parse(uri);
    let Some(member) = member else { return line };
    let is_start = |text: &str| {
        let mut words = text.split([' ', '\t', '.']).filter(|word| !word.is_empty());
        ["method", &member.name].iter().all(|wanted| words.next().is_some_and(|it| it.eq_ignore_ascii_case(wanted)))
    };
    let lines_before = object.source(source)?.active.as_ref()?.lines().position(is_start)?;
    u32::try_from(lines_before).ok()?.checked_add(line?).filter(|_| member.kind == METHOD)
}

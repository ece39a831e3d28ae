//! The harmless ABAP Unit tests of each class, program and function group.

use adtbox_report::Severity;
use adtbox_sdk::reply::atc::Location;
use adtbox_sdk::serde_json::json;
use serde::Deserialize;

use super::{DIAGNOSE, Job};
use crate::review::model::{Check, Finding, Object, Progress, Review, SourceId};

const CHECK: Check = Check::Unit;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    outcome: Outcome,
    tests: Vec<Test>,
    /// Those of the run, of programs and of classes.
    alerts: Vec<Alert>,
    incomplete_reasons: Vec<String>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Passed,
    Failed,
    NoTests,
    Incomplete,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    test_class: String,
    test_method: String,
    status: Status,
    alerts: Vec<Alert>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Passed,
    Skipped,
    Error,
    Failed,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Alert {
    #[serde(default)]
    test_class: String,
    severity: String,
    message: String,
    stack: Vec<Frame>,
}

#[derive(Deserialize)]
struct Frame {
    #[serde(default)]
    uri: String,
}

pub fn jobs(review: &Review) -> Vec<Job> {
    let job = |at: usize| {
        let Object { kind, name, .. } = &review.objects[at];
        Job {
            check: CHECK,
            objects: vec![at],
            tool: DIAGNOSE,
            arguments: json!({ "action": "unittest", "type": kind, "name": name, "resultFormat": "structured" }),
            record: Box::new(move |review, reply| reply.data().map(|run| record(&mut review.objects[at], run))),
        }
    };
    review.due(CHECK).into_iter().map(job).collect()
}

fn record(object: &mut Object, Run { outcome, tests, alerts, incomplete_reasons }: Run) {
    object.tests_run = tests.iter().filter(|test| test.status != Status::Skipped).count();
    let mut findings = Vec::new();
    for test in tests.iter().filter(|test| test.status != Status::Passed) {
        let severity = if test.status == Status::Skipped { Severity::Warning } else { Severity::Error };
        let name = format!("{}->{}", test.test_class, test.test_method);
        findings.extend(test.alerts.iter().map(|alert| finding(object, severity, &name, alert)));
    }
    if outcome == Outcome::Failed {
        let grave = alerts.iter().filter(|alert| !alert.severity.starts_with("tolera"));
        findings.extend(grave.map(|alert| finding(object, Severity::Error, &alert.test_class, alert)));
        if findings.iter().all(|finding| finding.severity != Severity::Error) {
            findings.push(Finding::new(CHECK, Severity::Error, "", "SAP reports that the run failed"));
        }
    }
    object.findings.extend(findings);
    if outcome == Outcome::Incomplete || !incomplete_reasons.is_empty() {
        object.add_gap(CHECK, incomplete_reasons.join("; "));
    } else if outcome == Outcome::NoTests {
        object.progress.insert(CHECK, Progress::Empty);
    }
}

/// It stands on the innermost line that is the object's own, or else on the innermost of all.
fn finding(object: &Object, severity: Severity, test: &str, alert: &Alert) -> Finding {
    let places = alert
        .stack
        .iter()
        .filter_map(|Frame { uri }| Some((SourceId::of_uri(uri)?, Location::parse(uri).absolute_line()?)));
    let (source, line) = places.min_by_key(|(source, _)| object.source(source).is_none()).unzip();
    Finding { source, line, ..Finding::new(CHECK, severity, test, &alert.message) }
}

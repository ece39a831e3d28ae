//! ARC-1's first result format: one row for each test, and for each alert that belongs to none.

use adtbox_sdk::{Error, Output, Result, code};
use serde::Serialize;

use super::coverage::Coverage;
use super::evidence::{Alert, CoverageEvidence, Evidence, Outcome, Scope, Status, Test};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    program: &'a str,
    test_class: &'a str,
    test_method: &'a str,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    /// In seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    duration: Option<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WithCoverage<'a> {
    tests: Vec<Row<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<&'a Coverage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage_note: Option<&'static str>,
}

/// Rows have no place for "incomplete", so that is an error.
pub fn output(evidence: &Evidence) -> Result<Output> {
    if evidence.outcome == Outcome::Incomplete {
        let reason = evidence.incomplete_reason().unwrap_or_default();
        return Err(Error::new(code::CHECK_INCOMPLETE, format!("the ABAP Unit run is incomplete: {reason:.2000}"))
            .with_hint("resultFormat=structured shows the tests that did run"));
    }
    let tests: Vec<_> = evidence.alerts.iter().map(alert_row).chain(evidence.tests.iter().map(test_row)).collect();
    let output = if evidence.coverage_evidence == CoverageEvidence::NotRequested {
        Output::list("tests", &tests)
    } else {
        let coverage = evidence.coverage.as_ref();
        Output::json(&WithCoverage {
            tests,
            coverage,
            coverage_note: coverage.is_none().then_some("SAP gave no coverage"),
        })
    };
    Ok(output?.with_notes(evidence.incomplete_reason()))
}

/// The format knows no `error`.
fn plain(status: Status) -> Status {
    if status == Status::Error { Status::Failed } else { status }
}

fn test_row(test: &Test) -> Row<'_> {
    Row {
        program: &test.program,
        test_class: &test.test_class,
        test_method: &test.test_method,
        status: plain(test.status),
        message: test.alerts.first().map(|alert| &*alert.message),
        duration: test.duration_ms.map(|milliseconds| milliseconds / 1000.0),
    }
}

fn alert_row(alert: &Alert) -> Row<'_> {
    let (test_class, test_method) = match alert.scope {
        Scope::Run => ("(run)", "(alert)"),
        Scope::Program => ("(program)", "(alert)"),
        Scope::Class | Scope::Method => (&*alert.test_class, "(class-level alert)"),
    };
    let status = plain(alert.status().max(Status::Skipped));
    Row { program: &alert.program, test_class, test_method, status, message: Some(&alert.message), duration: None }
}

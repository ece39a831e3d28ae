//! The review for programs.

use std::collections::BTreeMap;

use adtbox_report::Severity;
use adtbox_sdk::reply::transport::Transport;
use adtbox_sdk::{Error, Result, code, serde_json};
use serde::Serialize;

use super::words;
use crate::diff::Baseline;
use crate::review::model::{Check, Object, Review, Uncovered};
use crate::review::verdict::{Gap, Status};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Document<'a> {
    verdict: &'static str,
    summary: String,
    id: &'a str,
    request: &'a Transport,
    reviewed_at: &'a str,
    fingerprint: Option<&'a str>,
    fail_on: Severity,
    atc_variant: Option<&'a str>,
    checks: BTreeMap<Check, Status>,
    incomplete: Vec<Gap>,
    findings: Vec<Found<'a>>,
    objects: Vec<Reviewed<'a>>,
    uncovered: &'a [Uncovered],
    notes: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Found<'a> {
    check: Check,
    severity: &'static str,
    blocking: bool,
    rule: &'a str,
    message: &'a str,
    object: String,
    source: Option<String>,
    line: Option<u32>,
    source_line: Option<&'a str>,
    on_changed_line: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reviewed<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    name: &'a str,
    description: &'a str,
    entries: &'a [String],
    checks: BTreeMap<Check, Status>,
    tests_run: usize,
    changes: Vec<Change>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Change {
    source: String,
    baseline_status: Baseline,
    added: usize,
    removed: usize,
    diff: String,
}

impl<'a> Document<'a> {
    pub fn of(review: &'a Review) -> Self {
        let findings = review.findings().into_iter().map(|(object, finding)| Found {
            check: finding.check,
            severity: finding.severity.label(),
            blocking: review.blocks(finding),
            rule: &finding.rule,
            message: &finding.message,
            object: object.label(),
            source: finding.source.as_ref().map(|source| source.label()),
            line: finding.line,
            source_line: object.code_of(finding),
            on_changed_line: object.is_on_changed_line(finding),
        });
        Self {
            verdict: words::verdict(review.verdict()),
            summary: words::headline(review),
            id: &review.id,
            request: &review.request,
            reviewed_at: &review.reviewed_at,
            fingerprint: review.fingerprint.as_deref(),
            fail_on: review.fail_on,
            atc_variant: review.atc_variant.as_deref(),
            checks: Check::ALL.map(|check| (check, review.status(check))).into(),
            incomplete: review.gaps(),
            findings: findings.collect(),
            objects: review.objects.iter().map(|object| reviewed(review, object)).collect(),
            uncovered: &review.uncovered,
            notes: &review.notes,
        }
    }
}

fn reviewed<'a>(review: &Review, object: &'a Object) -> Reviewed<'a> {
    let changes = object.comparisons().filter(|(_, it)| !it.is_empty()).map(|(source, comparison)| Change {
        source: source.id.label(),
        baseline_status: comparison.baseline,
        added: comparison.added,
        removed: comparison.removed,
        diff: comparison.unified(),
    });
    Reviewed {
        kind: &object.kind,
        name: &object.name,
        description: &object.description,
        entries: &object.entries,
        checks: Check::ALL.map(|check| (check, review.status_of(object, check))).into(),
        tests_run: object.tests_run,
        changes: changes.collect(),
    }
}

pub fn write(review: &Review) -> Result<String> {
    serde_json::to_string_pretty(&Document::of(review)).map_err(|it| Error::new(code::PLUGIN_FAILED, it.to_string()))
}

//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::{Streamed, json_document};
use crate::identity::fingerprints;
use crate::{Finding, Report, Severity, printable};

impl Report {
    /// GitLab requires a line, so a finding about a whole file stands on line 1.
    pub fn gitlab(&self) -> String {
        let gaps = self.gap_findings();
        let findings = || self.findings.iter().chain(&gaps);
        json_document(&Streamed(|| findings().zip(fingerprints(findings())).map(issue)))
    }
}

fn issue((finding, fingerprint): (&Finding, String)) -> Value {
    let severity = match finding.severity {
        Severity::Error => "critical",
        Severity::Warning => "major",
        Severity::Info | Severity::Hint => "info",
    };
    json!({
        "description": printable(&finding.message),
        "check_name": printable(finding.rule_name()),
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {
            "path": printable(finding.file_or_object()),
            "lines": { "begin": finding.valid_start().map_or(1, |start| start.line) },
        },
    })
}

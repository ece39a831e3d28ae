//! An issue with ARC-1's fields.

use adtbox_report::Severity;
use serde::Serialize;

/// Lines and columns count from 1, columns in UTF-16 units.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Issue {
    pub rule: String,
    pub message: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub severity: Severity,
    /// SAP is sure to reject the code, so SAPWrite refuses it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blocks_write: bool,
}

impl From<adtbox_lint::Issue> for Issue {
    fn from(issue: adtbox_lint::Issue) -> Self {
        let blocks_write = issue.blocks_write();
        let adtbox_lint::Issue { rule, message, line, column, end_line, end_column, severity, .. } = issue;
        let severity = match severity {
            adtbox_lint::Severity::Info => Severity::Info,
            adtbox_lint::Severity::Warning => Severity::Warning,
            adtbox_lint::Severity::Error => Severity::Error,
        };
        Self { rule: rule.to_owned(), message, line, column, end_line, end_column, severity, blocks_write }
    }
}

//! What a check found, and the rule that judges it.

use crate::{Finding, Severity};

/// Ordered so that the verdict over several checks is the `max` of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Passed,
    Failed,
    Incomplete,
}

/// The result of a check. Its writers give whole documents that end in a newline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// The check's name, such as `ATC`.
    pub tool: String,
    pub findings: Vec<Finding>,
    /// The least severity that fails. With `None`, no finding does.
    pub fail_on: Option<Severity>,
    /// Whatever was not checked, and why. Every format shows these as errors.
    pub gaps: Vec<String>,
    /// What was left out on purpose. SARIF shows these as notes, and they never change the verdict.
    pub omissions: Vec<String>,
    /// How many findings a baseline took out.
    pub in_baseline: usize,
}

impl Report {
    pub fn new(tool: impl Into<String>, findings: Vec<Finding>, fail_on: Option<Severity>) -> Self {
        Self { tool: tool.into(), findings, fail_on, gaps: Vec::new(), omissions: Vec::new(), in_baseline: 0 }
    }

    /// Whether the finding reaches the threshold.
    pub fn fails(&self, finding: &Finding) -> bool {
        self.fail_on.is_some_and(|threshold| finding.severity >= threshold)
    }

    /// A run with a gap is incomplete, whatever it found.
    pub fn verdict(&self) -> Verdict {
        if !self.gaps.is_empty() {
            Verdict::Incomplete
        } else if self.findings.iter().any(|finding| self.fails(finding)) {
            Verdict::Failed
        } else {
            Verdict::Passed
        }
    }
}

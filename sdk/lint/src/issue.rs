//! What a rule finds, and how it would mend it.

use std::ops::Range;

use adtbox_abap::{Position, Span, Token};
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// Lines and columns count from 1, columns in UTF-16 units. The end is just past the last character.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Issue {
    pub rule: &'static str,
    pub message: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub severity: Severity,
    /// Edits that go together and do not overlap, in source order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Vec<Edit>>,
    #[serde(skip)]
    certain: bool,
    #[serde(skip)]
    doubtful: bool,
}

impl Issue {
    /// Whether this is a reason to refuse a write: SAP is sure to reject the code, and the configuration calls it
    /// an error. Style never blocks, and neither does a statement that the grammar merely does not know.
    pub fn blocks_write(&self) -> bool {
        self.certain && self.severity == Severity::Error
    }

    /// Offers a fix. A `\n` in an edit becomes the file's line ending, and a fix that loses a comment is dropped.
    pub(crate) fn fix(&mut self, edits: impl IntoIterator<Item = Edit>) -> &mut Self {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
        self.fix = (!edits.is_empty()).then_some(edits);
        self
    }

    /// Says whether SAP is sure to reject this code on the configured release.
    pub(crate) fn rejected(&mut self, certain: bool) -> &mut Self {
        self.certain = certain;
        self
    }

    /// Says whether a file that we cannot see may make this code right. A preset then reports only a warning.
    pub(crate) fn doubtful(&mut self, doubtful: bool) -> &mut Self {
        self.doubtful = doubtful;
        self
    }

    pub(crate) fn soften_if_doubtful(&mut self) {
        if self.doubtful {
            self.severity = self.severity.min(Severity::Warning);
        }
    }
}

/// Replaces a stretch of the source, which may be empty, with a text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Edit {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub text: String,
    /// The same stretch, in bytes of the source.
    #[serde(skip)]
    pub bytes: Range<usize>,
}

impl Edit {
    pub(crate) fn replace(span: Span, text: impl Into<String>) -> Self {
        let Span { start, end } = span;
        let (line, column, end_line, end_column) = (start.line, start.column, end.line, end.column);
        Self { line, column, end_line, end_column, text: text.into(), bytes: span.bytes() }
    }

    pub(crate) fn insert(at: Position, text: impl Into<String>) -> Self {
        Self::replace(Span { start: at, end: at }, text)
    }

    pub(crate) fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// What lies between two tokens.
pub(crate) fn gap(left: &Token, right: &Token) -> Span {
    Span { start: left.end(), end: right.start }
}

/// Collects the issues of one rule.
pub(crate) struct Report {
    pub rule: &'static str,
    pub severity: Severity,
    /// The engine drops the issues beyond this number.
    pub limit: usize,
    pub issues: Vec<Issue>,
}

impl Report {
    /// Lets a rule that often finds thousands of issues stop early.
    pub fn is_full(&self) -> bool {
        self.issues.len() >= self.limit
    }

    /// A message starts in lower case and has no period.
    pub fn add(&mut self, Span { start, end }: Span, message: impl Into<String>) -> &mut Issue {
        self.issues.push_mut(Issue {
            rule: self.rule,
            message: message.into(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            severity: self.severity,
            fix: None,
            certain: false,
            doubtful: false,
        })
    }
}

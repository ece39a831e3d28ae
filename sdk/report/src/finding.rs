//! One thing that a check objects to.

use serde::{Deserialize, Serialize};

/// How much a finding matters, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Below `Info` for a threshold, and shown like it.
    Hint,
    Info,
    Warning,
    Error,
}

impl Severity {
    /// The word that reports show: `error`, `warning` or `info`.
    pub fn label(self) -> &'static str {
        match self {
            Self::Hint | Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A place in a file. Lines and columns count from 1, columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
}

impl Position {
    pub fn new(line: u32, column: u32) -> Self {
        Self { line, column: Some(column) }
    }

    /// A whole line.
    pub fn line(line: u32) -> Self {
        Self { line, column: None }
    }
}

/// Start from [`Finding::new`] and fill in what is known. Leave out what is not: no report guesses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// The rule's stable id.
    pub rule: String,
    /// The rule's name for people, if the id is not one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule_title: Option<String>,
    pub severity: Severity,
    pub message: String,
    /// The repository object, such as `CLAS ZCL_ORDER`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// A path with `/` between folders, relative to the checkout if it is to annotate a pull request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Position>,
    /// Just past the last character.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<Position>,
    /// The text of the line that the finding starts on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_line: Option<String>,
}

impl Finding {
    pub fn new(rule: impl Into<String>, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            rule: rule.into(),
            rule_title: None,
            severity,
            message: message.into(),
            object: None,
            file: None,
            start: None,
            end: None,
            source_line: None,
        }
    }

    /// The rule's title, or else its id.
    pub fn rule_name(&self) -> &str {
        self.rule_title.as_deref().unwrap_or(&self.rule)
    }

    pub(crate) fn file_or_object(&self) -> &str {
        self.file.as_deref().or(self.object.as_deref()).unwrap_or_default()
    }

    pub(crate) fn object_or_file(&self) -> &str {
        self.object.as_deref().or(self.file.as_deref()).unwrap_or_default()
    }

    /// The start, without a line or column of 0, which no format allows.
    pub(crate) fn valid_start(&self) -> Option<Position> {
        let start = self.start.filter(|start| start.line > 0)?;
        Some(Position { column: start.column.filter(|column| *column > 0), ..start })
    }

    /// The end, if it lies after the start.
    pub(crate) fn valid_end(&self) -> Option<Position> {
        let start = self.valid_start()?;
        self.end.filter(|end| *end > start && end.column != Some(0))
    }

    /// `file:line:column`, as far as it is known.
    pub(crate) fn place(&self) -> String {
        let file = self.file_or_object();
        match self.valid_start() {
            Some(Position { line, column: Some(column) }) => format!("{file}:{line}:{column}"),
            Some(Position { line, column: None }) => format!("{file}:{line}"),
            None => file.to_owned(),
        }
    }
}

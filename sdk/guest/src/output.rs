//! What an action returns.

use serde::Serialize;

use crate::bindings::adtbox::plugin::context::set_verdict;
use crate::{Error, Result, bindings, code};

/// Text for people and models, with optional data for programs (`--json`, `structuredContent`).
#[derive(Debug, Default)]
pub struct Output {
    text: Vec<String>,
    data: Option<String>,
    notes: Vec<String>,
    verdict: Verdict,
}

/// What a check found. On the command line it gives the exit code 0, 1 or 3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    #[default]
    Passed,
    Failed,
    /// The check did not run to its end, so it is no pass.
    Incomplete,
}

impl Output {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: vec![text.into()], ..Self::default() }
    }

    /// One JSON object as both the text and the data.
    pub fn json(object: &impl Serialize) -> Result<Self> {
        let json = to_json(object)?;
        Ok(Self { data: Some(json.clone()), ..Self::text(json) })
    }

    /// A JSON array as the text. Data must be an object, so there the array goes under `key`.
    pub fn list(key: &str, items: &[impl Serialize]) -> Result<Self> {
        let json = to_json(&items)?;
        Ok(Self { data: Some(format!("{{{}:{json}}}", to_json(&key)?)), ..Self::text(json) })
    }

    /// Adds a further text block.
    #[must_use]
    pub fn and_text(mut self, text: impl Into<String>) -> Self {
        self.text.push(text.into());
        self
    }

    /// Sets the data, which must serialize to a JSON object.
    pub fn with_data(self, object: &impl Serialize) -> Result<Self> {
        Ok(Self { data: Some(to_json(object)?), ..self })
    }

    /// Adds remarks that are no part of the result, and so stay out of a redirected stdout.
    #[must_use]
    pub fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// The output is printed whatever the verdict, and is no error over MCP.
    #[must_use]
    pub fn with_verdict(self, verdict: Verdict) -> Self {
        Self { verdict, ..self }
    }

    pub(crate) fn into_wire(self) -> bindings::Output {
        match self.verdict {
            Verdict::Passed => {}
            Verdict::Failed => set_verdict("failed"),
            Verdict::Incomplete => set_verdict("incomplete"),
        }
        bindings::Output { text: self.text, data: self.data, notes: self.notes }
    }
}

/// JSON indented by two spaces, for a command's `--format json`.
pub fn pretty_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string_pretty(value).map_err(not_json)
}

pub(crate) fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(not_json)
}

fn not_json(error: serde_json::Error) -> Error {
    Error::new(code::PLUGIN_FAILED, format!("the result is not JSON: {error}"))
}

//! What a call gives back, and the MCP envelope that both front ends can show.

use adtbox_adt::{Error, REVALIDATED_NOTE, Result};
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Debug, Default)]
pub struct Outcome {
    pub text: Vec<String>,
    pub data: Option<Map<String, Value>>,
    /// Remarks that are no part of the result.
    pub notes: Vec<String>,
    pub conclusion: Conclusion,
    /// The plugin was told that its output may have colours.
    pub is_coloured: bool,
}

/// How a call that ran without an error counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Conclusion {
    #[default]
    Passed,
    Failed,
    /// It did not get to the end, so it must not count as a pass.
    Incomplete,
}

impl Outcome {
    pub(crate) fn of(text: String, data: &impl Serialize) -> Self {
        let data = serde_json::to_value(data).and_then(serde_json::from_value).ok();
        Self { text: vec![text], data, ..Self::default() }
    }

    /// For readers that see the data alone.
    pub fn data_with_notes(self) -> Option<Map<String, Value>> {
        let mut data = self.data?;
        if !self.notes.is_empty() {
            data.insert("notes".to_owned(), self.notes.into());
        }
        Some(data)
    }

    pub fn text_size(&self) -> usize {
        self.text.iter().chain(&self.notes).map(String::len).sum()
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope {
    pub content: Vec<TextBlock>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_error: bool,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "text")]
pub struct TextBlock {
    pub text: String,
}

impl Envelope {
    pub fn of(result: &Result<Outcome>) -> Self {
        let texts = match result {
            Ok(outcome) => {
                let (tags, notes): (Vec<_>, Vec<_>) = outcome.notes.iter().partition(|note| *note == REVALIDATED_NOTE);
                let notes = notes.iter().map(|note| format!("Note: {note}")).collect::<Vec<_>>().join("\n\n");
                let mut texts = if outcome.text.is_empty() { vec![String::new()] } else { outcome.text.clone() };
                let is_json = texts[0].starts_with(['[', '{']);
                if !tags.is_empty() && !is_json {
                    texts[0].insert_str(0, &format!("{REVALIDATED_NOTE}\n"));
                }
                match &mut texts[0] {
                    _ if notes.is_empty() => {}
                    // As in ARC-1, whose users read the first line of an empty search.
                    first if first == "[]" => first.extend(["\n\n", &notes]),
                    // Programs parse this block, so it must stay JSON.
                    _ if is_json => texts.push(notes),
                    first => first.insert_str(0, &(notes + "\n\n")),
                }
                texts
            }
            Err(Error { message, hint, .. }) => {
                let text = hint.as_ref().map_or_else(|| message.clone(), |hint| format!("{message}\n\nHint: {hint}"));
                // An error that is a line of JSON must stay JSON too.
                match text.split_once('\n').filter(|(line, _)| line.starts_with('{') && line.ends_with('}')) {
                    Some((json, rest)) => vec![json.to_owned(), rest.trim_start().to_owned()],
                    None => vec![text],
                }
            }
        };
        Self { content: texts.into_iter().map(|text| TextBlock { text }).collect(), is_error: result.is_err() }
    }
}

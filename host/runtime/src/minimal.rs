//! Minimal errors: the text of SAP's refusals, which can name users, requests and authorizations, stays in the host.
//!
//! Plugins still read it, since they classify errors by it. It is taken out of what the call returns.

use std::collections::BTreeMap;
use std::sync::Mutex;

use adtbox_adt::reply::Exception;
use adtbox_adt::{Error, Response, Result};
use adtbox_sap::locked;
use serde_json::Value;

use crate::Outcome;

const LEAD_IN: &str = "SAP answered ";
const HIDDEN: &str = "[hidden]";
const HINT: &str = "SAP's own text is hidden by ARC1_MINIMAL_ERRORS=true";
const MAX_KEPT: usize = 1000;
/// A shorter text is hidden only after its lead-in, since it could be any words of a message.
const TELLING: usize = 16;

/// The errors that SAP gave during one call: each whole message, and SAP's part of it.
#[derive(Default)]
pub(crate) struct SapTexts(Mutex<BTreeMap<String, String>>);

impl SapTexts {
    pub fn note(&self, refusal: &Response) {
        let exception = Exception::of(refusal);
        let (own, mut kept) = (exception.message.clone(), locked(&self.0));
        if !own.is_empty() && kept.len() < MAX_KEPT {
            kept.insert(exception.into_error().message, own);
        }
    }

    pub fn hide(&self, result: Result<Outcome>) -> Result<Outcome> {
        let kept = locked(&self.0);
        if kept.is_empty() {
            return result;
        }
        let mut whole: Vec<(String, String)> = Vec::new();
        // In reverse, so that a message comes before one that it begins with.
        for (message, own) in kept.iter().rev() {
            let short = message.strip_suffix(own.as_str()).unwrap_or_default().to_owned() + HIDDEN;
            whole.extend([(as_in_json(message), as_in_json(&short)), (message.clone(), short)]);
        }
        let shorten = |text: &str| whole.iter().fold(text.to_owned(), |text, (long, short)| text.replace(long, short));
        let scrub = |text: &str| {
            let telling = kept.values().filter(|own| own.len() >= TELLING);
            let text = telling.fold(shorten(text), |text, own| text.replace(own, HIDDEN));
            text.split('\n').map(without_quotation).collect::<Vec<_>>().join("\n")
        };
        match result {
            Ok(mut outcome) => {
                outcome.text.iter_mut().for_each(|text| *text = shorten(text));
                outcome.notes.iter_mut().for_each(|note| *note = scrub(note));
                outcome.data.iter_mut().flat_map(|data| data.values_mut()).for_each(|it| in_strings(it, &shorten));
                Ok(outcome)
            }
            Err(error) => {
                let message = scrub(&error.message);
                let hint = error.hint.as_deref().map(scrub);
                let hints: Vec<_> =
                    hint.as_deref().into_iter().chain((message != error.message).then_some(HINT)).collect();
                Err(Error { code: error.code, message, hint: (!hints.is_empty()).then(|| hints.join("; ")) })
            }
        }
    }
}

fn as_in_json(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// For a message that was cut or redacted on its way, and so no longer matches.
fn without_quotation(line: &str) -> String {
    let quotation = line.split_once(LEAD_IN).and_then(|(_, rest)| rest.split_once(": "));
    match quotation.filter(|(status, _)| status.starts_with(['4', '5']) && !line.starts_with('{')) {
        Some((_, quoted)) if !quoted.starts_with(HIDDEN) => line[..line.len() - quoted.len()].to_owned() + HIDDEN,
        _ => line.to_owned(),
    }
}

fn in_strings(value: &mut Value, change: &impl Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| in_strings(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| in_strings(field, change)),
        _ => {}
    }
}

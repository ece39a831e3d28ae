//! Runs ARC-1's `*.tool.json` manifests: one GET each, through the same sandbox and gate as any tool.
//!
//! The host lists each manifest as a tool of its own, and calls this with the manifest's text.

use std::collections::BTreeMap;

use adtbox_sdk::serde_json::{self, Map, Value};
use adtbox_sdk::{AdtPath, Error, Output, Plugin, Request, Result, Tool, action, adt, arguments};
use serde::Deserialize;

const DEFAULT_MAX_BYTES: usize = 100_000;

#[derive(Deserialize)]
struct Definition {
    request: Template,
    #[serde(default)]
    response: Reply,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Template {
    path: String,
    #[serde(default)]
    path_params: BTreeMap<String, String>,
    #[serde(default)]
    query: BTreeMap<String, String>,
    accept: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    max_bytes: Option<usize>,
}

#[arguments]
struct Interpret {
    definition: String,
    arguments: String,
}

/// Send the manifest's request.
#[action(effects(read))]
fn interpret(given: Interpret) -> Result<Output> {
    let malformed = |error: serde_json::Error| Error::config(format!("the manifest cannot be read: {error}"));
    let Definition { request, response } =
        serde_json::from_str(given.definition.trim_start_matches('\u{feff}')).map_err(malformed)?;
    let arguments = serde_json::from_str(&given.arguments).map_err(malformed)?;
    let body = adt::send(request.fill(&arguments)?)?.text()?;
    let (kept, dropped) = body.split_at(body.floor_char_boundary(response.max_bytes.unwrap_or(DEFAULT_MAX_BYTES)));
    Ok(Output::text(if dropped.is_empty() {
        kept.to_owned()
    } else {
        format!("{kept}\n…[truncated {} bytes]", dropped.len())
    }))
}

impl Template {
    fn fill(&self, arguments: &Map<String, Value>) -> Result<Request> {
        let value_of = |reference: &str| {
            let value = arguments.get(reference.strip_prefix("$.")?)?;
            Some(value.as_str().map_or_else(|| value.to_string(), String::from))
        };
        let (path, fixed_query) = self.path.split_once('?').unwrap_or((&self.path, ""));
        let fill = |template: &str| {
            let mut filled = String::new();
            let mut rest = template;
            while let Some((before, (name, after))) =
                rest.split_once('{').and_then(|(before, open)| Some((before, open.split_once('}')?)))
            {
                let value = self.path_params.get(name).and_then(|reference| value_of(reference));
                filled += &adtbox_sdk::percent_decode(before);
                filled += &value.ok_or_else(|| Error::invalid_argument(format!("the path needs `{name}`")))?;
                rest = after;
            }
            Ok::<_, Error>(filled + &adtbox_sdk::percent_decode(rest))
        };
        let segments = path.trim_matches('/').split('/').map(fill).collect::<Result<_>>()?;
        let mut request = Request::get(AdtPath::from_segments(segments));
        for pair in fixed_query.split('&').filter(|pair| !pair.is_empty()) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            request = request.query(&adtbox_sdk::percent_decode(key), fill(&value.replace('+', " "))?);
        }
        for (key, reference) in &self.query {
            request = request.optional_query(key, value_of(reference));
        }
        Ok(self.accept.iter().fold(request, |request, accept| request.accept(accept)))
    }
}

adtbox_sdk::export! {
    Plugin::new("arc1", "Runs ARC-1 manifest tools").tools(&[Tool::new("Interpret", "Run a manifest tool.", &[INTERPRET])])
}

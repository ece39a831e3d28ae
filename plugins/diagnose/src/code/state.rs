//! Whether an object's inactive sources differ from its active ones, without the sources themselves.

use adtbox_sdk::{Error, Output, Part, Response, Result, action, adt, arguments, code, context};
use serde::Serialize;
use sha2::{Digest, Sha256};

#[arguments]
pub struct StateArguments {
    #[arg(rename = "type")]
    kind: String,
    name: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct State<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    name: &'a str,
    checked_at: String,
    has_inactive_divergence: bool,
    sections: Vec<Section>,
}

#[derive(Serialize)]
struct Section {
    section: &'static str,
    uri: String,
    active: Side,
    inactive: Side,
    divergent: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Side {
    available: bool,
    status_code: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    etag: Option<String>,
    #[serde(flatten)]
    text: Option<Fingerprint>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Fingerprint {
    byte_length: usize,
    sha256: String,
}

/// hashes of type+name, active and inactive.
#[action(effects(read), idempotent)]
pub fn object_state(arguments: StateArguments) -> Result<Output> {
    let object = super::object(&arguments.kind, &arguments.name)?;
    let parts = if object.kind().code == "CLAS" { &Part::ALL[..] } else { &[Part::Main] };
    let requests =
        |version| parts.iter().map(|part| object.source_request(*part).query("version", version)).collect::<Vec<_>>();
    let mut active = adt::send_all([requests("active"), requests("inactive")].concat());
    let inactive = active.split_off(parts.len());

    let sections = parts.iter().zip(active.into_iter().zip(inactive)).map(|(part, (active, inactive))| {
        let (active, inactive) = (side(active?, *part)?, side(inactive?, *part)?);
        let (uri, divergent) = (object.source_path(*part).to_string(), active.text != inactive.text);
        Ok(Section { section: part.as_str(), uri, active, inactive, divergent })
    });
    let sections = sections.collect::<Result<Vec<_>>>().map_err(|error| match &*error.code {
        code::NOT_FOUND => Error { message: format!("{object} was not found. {error}"), ..error },
        _ => error,
    })?;
    Output::json(&State {
        kind: object.kind().code,
        name: object.name(),
        checked_at: humantime::format_rfc3339_millis(context::now()).to_string(),
        has_inactive_divergence: sections.iter().any(|section| section.divergent),
        sections,
    })
}

/// A class may lack an include, but no object lacks its main source.
fn side(reply: Response, part: Part) -> Result<Side> {
    let (status_code, etag) = (reply.status, reply.header("etag").map(String::from));
    let text = match reply.source() {
        Err(error) if error.is_absent() && part != Part::Main => None,
        source => Some(source?),
    };
    let text = text.map(|text| Fingerprint { byte_length: text.len(), sha256: format!("{:x}", Sha256::digest(&text)) });
    Ok(Side { available: text.is_some(), status_code, etag, text })
}

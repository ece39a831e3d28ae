//! Classes, whose source has several parts.

use std::collections::BTreeMap;

use adtbox_sdk::reply::Metadata;
use adtbox_sdk::{ObjectRef, Output, Part, Result, action, adt};
use serde::Serialize;

use crate::drafts::{self, Version};
use crate::source::{SourceArguments, main_source, naming};
use crate::{Format, diff};

/// a class's main source, its includes, or with format=structured its metadata and every part.
#[action(names("CLAS"), effects(read), idempotent)]
pub fn class(arguments: SourceArguments) -> Result<Output> {
    if arguments.action.is_some() {
        return diff::read(arguments);
    }
    let class = ObjectRef::new("CLAS", &arguments.name, None)?;
    match (arguments.format, arguments.include) {
        (Format::Structured, _) => structured(&class, arguments.version),
        (Format::Text, Some(list)) => includes(&class, &list, arguments.version),
        (Format::Text, None) => main_source(&class, arguments.version),
    }
}

#[derive(Serialize)]
struct Includes<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    name: &'a str,
    version: &'a str,
    includes: PartTexts,
}

/// A part that the class lacks is null.
type PartTexts = BTreeMap<&'static str, Option<String>>;

fn includes(class: &ObjectRef, list: &str, version: Version) -> Result<Output> {
    let parts = list.trim().split_terminator(',').map(Part::parse).collect::<Result<Vec<_>>>()?;
    let (includes, version, note) = read_parts(class, &parts, version)?;
    if includes.values().all(Option::is_none) {
        // A missing class answers just as a missing include does.
        metadata(class)?;
    }
    let blocks = parts.iter().map(|part| part.as_str()).map(|name| match includes.get(name) {
        Some(Some(text)) => format!("=== {name} ===\n{text}"),
        _ => format!("=== {name} ===\n[Include \"{name}\" is not available for this class.]"),
    });
    let text = blocks.collect::<Vec<_>>().join("\n\n");
    Output::text(text).with_notes(note).with_data(&Includes { kind: "CLAS", name: class.name(), version, includes })
}

#[derive(Serialize)]
struct Structured {
    metadata: ClassMetadata,
    #[serde(flatten)]
    parts: PartTexts,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ClassMetadata {
    name: String,
    description: String,
    language: String,
    category: String,
    package: String,
    fix_point_arithmetic: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    abap_language_version: Option<String>,
}

fn structured(class: &ObjectRef, version: Version) -> Result<Output> {
    let Metadata {
        name, description, language, category, package, fix_point_arithmetic, abap_language_version, ..
    } = metadata(class)?;
    let package = package.unwrap_or_default();
    let metadata =
        ClassMetadata { name, description, language, category, package, fix_point_arithmetic, abap_language_version };
    let (parts, _, note) = read_parts(class, &Part::ALL, version)?;
    Ok(Output::json(&Structured { metadata, parts })?.with_notes(note))
}

pub fn metadata(class: &ObjectRef) -> Result<Metadata> {
    Metadata::parse(adt::send(class.metadata_request())?).map_err(|error| naming(class, error))
}

/// The texts, the version that was read and the note about drafts.
fn read_parts(
    class: &ObjectRef,
    parts: &[Part],
    version: Version,
) -> Result<(PartTexts, &'static str, Option<String>)> {
    let sources = drafts::read(class, &parts.iter().map(|part| (class, *part)).collect::<Vec<_>>(), version)?;
    let texts = parts.iter().zip(sources.texts).map(|(part, text)| match text {
        Err(error) if error.is_absent() => Ok((part.as_str(), None)),
        text => Ok((part.as_str(), Some(text?))),
    });
    Ok((texts.collect::<Result<_>>()?, sources.version, sources.note))
}

//! The source of objects that have just one.

use adtbox_sdk::{Error, ObjectRef, Output, Part, Result, action, adt, arguments, code};
use serde::Serialize;

use crate::drafts::{self, Version};
use crate::{Format, diff};

#[arguments]
pub enum Instead {
    Diff,
}

/// Shared by all types that have source, because each of them can be compared.
#[arguments]
pub struct SourceArguments {
    #[arg(rename = "type")]
    pub kind: String,
    /// The object's name, such as ZCL_ORDER or /ACME/CL_ORDER.
    pub name: String,
    /// `inactive` is your draft, `auto` the draft if there is one.
    #[arg(default = "active")]
    pub version: Version,
    /// The function group of a FUNC (searched for if omitted) or INCL.
    pub group: Option<String>,
    /// CLAS: main, definitions (local types), implementations (local classes), macros or testclasses; several with commas.
    pub include: Option<String>,
    /// CLAS, DEVC and diff: `structured` gives one JSON document.
    #[arg(default = "text")]
    pub format: Format,
    /// FUGR: give the source of the main program, the includes and the modules.
    #[arg(rename = "expand_includes", default = false)]
    pub expand_includes: bool,
    /// Give a patch between two versions instead of the source.
    pub action: Option<Instead>,
    /// diff: active (default), inactive, or a revision's id or uri.
    pub from: Option<String>,
    /// diff: likewise; inactive by default.
    pub to: Option<String>,
    /// diff: what to call `from`.
    pub from_label: Option<String>,
    /// diff: what to call `to`.
    pub to_label: Option<String>,
}

#[derive(Serialize)]
struct Source<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    name: &'a str,
    version: &'a str,
    source: Option<&'a str>,
}

/// source code. TABL is a table or a structure.
#[action(
    names("PROG", "INCL", "INTF", "FUNC", "DDLS", "DCLS", "DDLX", "BDEF", "SRVD", "TABL"),
    effects(read),
    idempotent
)]
pub fn source(arguments: SourceArguments) -> Result<Output> {
    if arguments.action.is_some() {
        return diff::read(arguments);
    }
    let SourceArguments { kind, name, version, group, .. } = arguments;
    let object = adt::locate(&kind, &name, group.as_deref())?;
    match (kind.as_str(), main_source(&object, version)) {
        // Structures have an endpoint of their own, which on 7.50 serves the tables too.
        ("TABL", Err(error)) if error.is_absent() => main_source(&ObjectRef::new("TABL/DS", &name, None)?, version),
        // Most views have no extension, so asking for one is no mistake.
        ("DDLX", Err(error)) if error.is(code::NOT_FOUND) => {
            Output::text(format!("No metadata extension (DDLX) found for \"{}\".", object.name())).with_data(&Source {
                kind: &kind,
                name: object.name(),
                version: "active",
                source: None,
            })
        }
        (_, result) => result,
    }
}

pub fn main_source(object: &ObjectRef, version: Version) -> Result<Output> {
    let sources = drafts::read(object, &[(object, Part::Main)], version)?;
    let text = sources.texts.into_iter().collect::<Result<String>>().map_err(|error| naming(object, error))?;
    let data = Source { kind: object.kind().code, name: object.name(), version: sources.version, source: Some(&text) };
    Output::text(&text).with_notes(sources.note).with_data(&data)
}

/// SAP's own text for a missing object can be as little as `I::000`.
pub fn naming(object: &ObjectRef, error: Error) -> Error {
    match &*error.code {
        code::NOT_FOUND => {
            let place = object.group().map(|group| format!(" in function group {group}")).unwrap_or_default();
            Error { message: format!("{object} was not found{place}. {error}"), ..error }
        }
        code::CAPABILITY_NOT_AVAILABLE => {
            Error { message: format!("{object} cannot be read on this system. {error}"), ..error }
        }
        _ => error,
    }
}

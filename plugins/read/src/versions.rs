//! Revision history.

use adtbox_sdk::reply::{Metadata, VersionFeed};
use adtbox_sdk::serde_json::json;
use adtbox_sdk::{AdtPath, Content, Error, ObjectRef, Output, Part, Request, Result, action, adt, arguments, code};

use crate::class;
use crate::excerpt::Lines;
use crate::source::naming;

/// Naming conventions that give away the type.
const PREFIXES: &[(&str, &str)] = &[("CL_", "CLAS"), ("CX_", "CLAS"), ("IF_", "INTF")];

#[arguments]
pub struct VersionsArguments {
    name: String,
    object_type: Option<String>,
    include: Option<String>,
    group: Option<String>,
}

/// an object's revisions, each with its author, transport and uri.
#[action(names("VERSIONS"), effects(read), idempotent)]
pub fn versions(arguments: VersionsArguments) -> Result<Output> {
    let kind = arguments.object_type.as_deref().or(guess_type(&arguments.name)).unwrap_or("PROG");
    let object = match kind.to_uppercase().as_str() {
        "TABL" => adt::find(kind, &arguments.name)?,
        _ => adt::locate(kind, &arguments.name, arguments.group.as_deref())?,
    };
    if object.kind().content != Content::Source {
        return Err(Error::invalid_argument(format!("the revisions of {object} cannot be read")));
    }
    let include = arguments.include.as_deref().filter(|_| object.kind().code == "CLAS");
    let feed = history(&object, include.map_or(Ok(Part::Main), Part::parse)?).map_err(|error| match error {
        error if error.is(code::NOT_FOUND) && error.hint.is_some() && arguments.object_type.is_none() => {
            error.with_hint("the type was guessed from the name; give it as `objectType` (--object-type)")
        }
        error => error,
    });
    Output::json(&feed?)
}

pub fn history(object: &ObjectRef, part: Part) -> Result<VersionFeed> {
    let feed = if object.kind().code == "CLAS" {
        match read_feed(object.path().join("includes").join(part.as_str()).join("versions")) {
            // A missing include answers just as a missing class does.
            Err(error) if error.is(code::NOT_FOUND) && part != Part::Main && class::metadata(object).is_ok() => {
                return Err(Error::new(code::NOT_FOUND, format!("{object} has no {} include", part.as_str())));
            }
            feed => feed,
        }
    } else {
        read_feed(object.source_path(Part::Main).join("versions")).or_else(|error| linked_feed(object, error))
    };
    feed.map_err(|error| naming(object, error))
}

fn read_feed(path: AdtPath) -> Result<VersionFeed> {
    VersionFeed::parse(adt::send(VersionFeed::request(path))?)
}

/// Some types keep the feed right below the object, and say so in their metadata.
fn linked_feed(object: &ObjectRef, usual_place_failure: Error) -> Result<VersionFeed> {
    if !usual_place_failure.is_absent() {
        return Err(usual_place_failure);
    }
    match Metadata::parse(adt::send(object.metadata_request())?)?.versions_link {
        Some(link) if !link.contains("source/main") => read_feed(object.path().join("versions")),
        _ => Err(usual_place_failure),
    }
}

pub fn guess_type(name: &str) -> Option<&'static str> {
    let name = name.trim().to_uppercase();
    let own = name.rsplit('/').next().unwrap_or_default();
    let own = own.strip_prefix(['Z', 'Y']).unwrap_or(own);
    PREFIXES.iter().find(|(prefix, _)| own.starts_with(prefix)).map(|(_, kind)| *kind)
}

#[arguments]
pub struct RevisionArguments {
    /// VERSION_SOURCE: a revision's uri from VERSIONS.
    version_uri: String,
    from_line: Option<u32>,
    to_line: Option<u32>,
}

/// the source of one revision. No name.
#[action(names("VERSION_SOURCE"), effects(read), idempotent)]
pub fn version_source(arguments: RevisionArguments) -> Result<Output> {
    let uri = arguments.version_uri.trim();
    let source = adt::send(Request::get(revision_path(uri)?).accept("text/plain"))?.source()?;
    if let Some(excerpt) = Lines::new(arguments.from_line, arguments.to_line).select(&source)? {
        return excerpt.output(json!({ "uri": uri }));
    }
    Output::text(&source).with_data(&json!({ "uri": uri, "source": source }))
}

pub fn revision_path(uri: &str) -> Result<AdtPath> {
    let hint = "take a `uri` from the revisions that type VERSIONS lists";
    let path = AdtPath::parse(uri).map_err(|error| error.with_hint(hint))?;
    if !is_source_or_revision(&path) {
        return Err(Error::invalid_argument(format!("`{uri}` is not a source or a revision")).with_hint(hint));
    }
    Ok(path)
}

fn is_source_or_revision(path: &AdtPath) -> bool {
    let Some((_, below)) = path.below_adt().and_then(ObjectRef::split) else { return false };
    // Only a name may hold an encoded slash. Elsewhere SAP could take it for a separator.
    if below.iter().any(|segment| segment.contains('/')) {
        return false;
    }
    match below.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["source", "main"] | ["source", "main", "versions", _, ..] | ["versions", _, ..] => true,
        ["includes", part] | ["includes", part, "versions", _, ..] => Part::parse(part).is_ok(),
        _ => false,
    }
}

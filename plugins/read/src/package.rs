//! The objects of a package.

use adtbox_sdk::reply::{Package, SearchHit};
use adtbox_sdk::serde_json::json;
use adtbox_sdk::{Error, ObjectRef, Output, Result, action, adt, arguments, code};
use serde::Serialize;

use crate::search::clamp_results;

#[arguments]
pub enum Format {
    Text,
    Structured,
}

#[arguments]
pub struct PackageArguments {
    name: String,
    /// DEVC: the most objects to list, up to 1000.
    #[arg(default = 200)]
    max_results: u32,
    #[arg(default = "text")]
    format: Format,
}

#[derive(Serialize)]
struct Contents {
    objects: Vec<Member>,
    listing: Listing,
}

#[derive(Serialize)]
struct Member {
    #[serde(rename = "type")]
    kind: String,
    name: String,
    description: String,
    uri: String,
}

/// SAP's search leaves out some types and reports no total, so a listing never claims to be whole.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    returned: usize,
    effective_limit: u32,
    limit_reached: bool,
    possibly_truncated: bool,
    completeness: &'static str,
    total: Option<u32>,
    coverage: &'static str,
    note: &'static str,
}

/// the objects of a package that SAP's search finds.
#[action(names("DEVC"), effects(read), idempotent)]
pub fn package(arguments: PackageArguments) -> Result<Output> {
    let name = ObjectRef::checked_name(&arguments.name)?;
    let limit = clamp_results(arguments.max_results);
    let hits = SearchHit::parse_all(adt::send(SearchHit::request("*", limit).query("packageName", &name))?)?;
    let note = if hits.is_empty() && !confirm_existing(&name)? {
        "ADT search found nothing. The package may not exist; this system cannot tell."
    } else {
        "ADT search omits some object types, so this is no full inventory."
    };
    let limit_reached = hits.len() >= limit as usize;
    let listing = Listing {
        returned: hits.len(),
        effective_limit: limit,
        limit_reached,
        possibly_truncated: limit_reached,
        completeness: "unknown",
        total: None,
        coverage: "adt-search",
        note,
    };
    let members = hits.into_iter().map(|hit| Member {
        kind: hit.object_type,
        name: hit.object_name,
        description: hit.description,
        uri: hit.uri,
    });
    let contents = Contents { objects: members.collect(), listing };
    match arguments.format {
        Format::Structured => Output::json(&contents),
        Format::Text => Output::list("objects", &contents.objects)?
            .and_text(json!({ "listing": contents.listing }).to_string())
            .with_data(&contents),
    }
}

/// A misspelt package lists just as an empty one does. 7.50 has no endpoint to tell them apart.
fn confirm_existing(name: &str) -> Result<bool> {
    match Package::parse(adt::send(Package::request(name))?) {
        Err(error) if error.is(code::NOT_FOUND) => {
            Err(Error { message: format!("package {name} was not found"), ..error })
        }
        Err(error) if error.is(code::CAPABILITY_NOT_AVAILABLE) => Ok(false),
        package => package.map(|_| true),
    }
}

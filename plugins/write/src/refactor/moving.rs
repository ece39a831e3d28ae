//! Moving several objects to one package.

use adtbox_sdk::refactorings::{self, Moved};
use adtbox_sdk::reply::Metadata;
use adtbox_sdk::{ObjectRef, Output, Result, action, adt, arguments};
use serde::Serialize;
use serde_json::json;

use super::place::find_object;

#[arguments]
pub struct MoveArguments {
    /// The objects.
    names: Vec<String>,
    #[arg(rename = "type")]
    kind: Option<String>,
    /// Their new package. Without it, their present ones are shown.
    package: Option<String>,
    /// The transport request, where either package needs one.
    transport: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    name: &'a str,
    old_package: String,
    package: String,
    transport: Option<String>,
}

/// Every object is checked before the first is moved.
#[action(effects(write), destructive)]
pub fn move_objects(MoveArguments { names, kind, package, transport }: MoveArguments) -> Result<Output> {
    let mut objects = Vec::new();
    for name in &names {
        let object = find_object(kind.as_deref(), name)?;
        objects.extend((!objects.contains(&object)).then_some(object));
    }
    let to = package.as_deref().map(ObjectRef::checked_name).transpose()?;
    let moved = match &to {
        Some(to) => refactorings::move_objects(&objects, None, to, transport.as_deref())?,
        None => objects.iter().map(unmoved).collect::<Result<_>>()?,
    };
    let (mut lines, mut rows) = (Vec::new(), Vec::new());
    for (object, Moved { from, transport }) in objects.iter().zip(moved) {
        let package = to.clone().unwrap_or_else(|| from.clone());
        lines.push(if package == from {
            format!("{object} is in package {from}.")
        } else {
            format!("Moved {object} from package {from} to {package}.")
        });
        rows.push(Row { kind: object.kind().code, name: object.name(), old_package: from, package, transport });
    }
    Output::text(lines.join("\n")).with_data(&json!({ "objects": rows }))
}

fn unmoved(object: &ObjectRef) -> Result<Moved> {
    let from = Metadata::parse(adt::send(object.metadata_request())?)?.package.unwrap_or_default();
    Ok(Moved { from, transport: None })
}

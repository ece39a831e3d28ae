//! Function groups: their members, or all of their source.

use adtbox_sdk::reply::FunctionGroup;
use adtbox_sdk::{ObjectRef, Output, Part, Result, action, adt};
use serde::Serialize;

use crate::diff;
use crate::drafts::{self, Version};
use crate::source::{SourceArguments, naming};

const MAX_BLOCKS: usize = 80;

#[derive(Serialize)]
struct Expanded {
    blocks: Vec<Block>,
    truncated: bool,
}

#[derive(Serialize)]
struct Block {
    name: String,
    source: String,
}

/// the names of a function group's modules and includes.
#[action(names("FUGR"), effects(read), idempotent)]
pub fn function_group(arguments: SourceArguments) -> Result<Output> {
    if arguments.action.is_some() {
        return diff::read(arguments);
    }
    let group = ObjectRef::new("FUGR", &arguments.name, None)?;
    let outline = |request| FunctionGroup::parse(group.name(), adt::send(request)?);
    let members = match outline(FunctionGroup::request(&group)) {
        Err(error) if error.is_absent() => outline(FunctionGroup::legacy_request(&group)),
        members => members,
    };
    let members = members.map_err(|error| naming(&group, error))?;
    if arguments.expand_includes { expand(&group, &members, arguments.version) } else { Output::json(&members) }
}

fn expand(group: &ObjectRef, members: &FunctionGroup, version: Version) -> Result<Output> {
    let member = |kind, name: &String| ObjectRef::new(kind, name, Some(group.name()));
    let includes = members.includes.iter().map(|name| member("INCL", name));
    let modules = members.functions.iter().map(|name| member("FUNC", name));
    let objects = [Ok(group.clone())].into_iter().chain(includes).chain(modules).collect::<Result<Vec<_>>>()?;

    let parts: Vec<_> = objects.iter().take(MAX_BLOCKS).map(|object| (object, Part::Main)).collect();
    let sources = drafts::read(group, &parts, version)?;
    let blocks = objects.iter().zip(sources.texts).map(|(object, source)| {
        let name = if object == group { format!("{group} (main)") } else { object.name().to_owned() };
        Ok(Block { name, source: source.map_err(|error| naming(object, error))? })
    });
    let expanded = Expanded { blocks: blocks.collect::<Result<_>>()?, truncated: objects.len() > MAX_BLOCKS };

    let mut texts: Vec<_> =
        expanded.blocks.iter().map(|block| format!("=== {} ===\n{}", block.name, block.source)).collect();
    if expanded.truncated {
        let rest: Vec<_> = objects.iter().skip(MAX_BLOCKS).map(ObjectRef::to_string).collect();
        texts.push(format!("=== [truncated] ===\nRead these one by one: {}", rest.join(", ")));
    }
    Output::text(texts.join("\n\n")).with_notes(sources.note).with_data(&expanded)
}

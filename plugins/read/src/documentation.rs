//! Knowledge transfer documents.

use adtbox_sdk::reply::document::Documentation;
use adtbox_sdk::xml::Element;
use adtbox_sdk::{Error, ObjectRef, Output, Result, action, arguments, code};
use serde_json::json;

use crate::drafts::{self, Sources, Version, Wanted};
use crate::excerpt::Lines;
use crate::grep::{Block, Pattern};
use crate::source::{absent, identity, naming};

#[arguments]
pub struct DocumentationArguments {
    name: String,
    #[arg(default = "active")]
    version: Version,
    grep: Option<String>,
    from_line: Option<u32>,
    to_line: Option<u32>,
}

/// the Markdown documentation of the object with this name.
#[action(names("SKTD"), effects(read), idempotent)]
pub fn documentation(arguments: DocumentationArguments) -> Result<Output> {
    let object = ObjectRef::new("SKTD", &arguments.name, None)?;
    let pattern = arguments.grep.as_deref().map(Pattern::new).transpose()?;
    let wanted = Wanted { version: arguments.version, refresh: false };
    let Sources { version, texts, notes } = drafts::fetch(&object, &[object.metadata_request()], wanted)?;
    let xml = match texts.into_iter().collect::<Result<String>>() {
        Err(error) if error.is(code::NOT_FOUND) => return absent(&object, "Knowledge Transfer Document"),
        xml => xml.map_err(|error| naming(&object, error))?,
    };
    let document = Documentation::of(&Element::parse(&xml).map_err(Error::invalid_response)?)?;
    let (markdown, lines) = (document.markdown(), Lines::new(arguments.from_line, arguments.to_line));
    let output = match pattern {
        Some(pattern) => pattern.search(&[Block::plain(&markdown)], lines),
        None if lines.are_given() || lines.select(&markdown)?.is_some() => {
            lines.show(&markdown, identity(&object, version))
        }
        None => {
            let mut data = identity(&object, version);
            let nodes = document.nodes.iter().map(|it| json!({ "id": it.id, "shortText": it.short_text }));
            (data["source"], data["nodes"]) = (markdown.as_str().into(), nodes.collect());
            Output::text(with_index(markdown, &document)).with_data(&data)
        }
    };
    Ok(output?.with_notes(notes))
}

/// The Markdown leaves out the nodes that have no text yet, and a writer needs their names.
fn with_index(markdown: String, document: &Documentation) -> String {
    if document.nodes.len() < 2 {
        return markdown;
    }
    let index = document.nodes.iter().map(|node| {
        let short_text = if node.short_text.is_empty() { String::new() } else { format!(": {}", node.short_text) };
        format!("\n- {}{}{short_text}", node.name(), if node.text.is_empty() { " (no text)" } else { "" })
    });
    let text = format!("{markdown}\n\n{}\nNodes, with their short texts:", Documentation::END_OF_TEXT);
    text.trim_start_matches('\n').to_owned() + &String::from_iter(index)
}

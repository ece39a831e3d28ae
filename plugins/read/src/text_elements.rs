//! Text pools.

use adtbox_sdk::reply::TextPart;
use adtbox_sdk::{ObjectRef, Output, Result, action, adt, arguments};
use serde_json::{Value, json};

use crate::source::about;
use crate::versions::guess_type;

#[arguments]
pub struct TextArguments {
    name: String,
    /// The named object's type, where `type` is a fact about it. Default: by its name, or PROG.
    object_type: Option<String>,
    include: Option<String>,
}

/// texts of a PROG, FUGR or CLAS; `include` is symbols, selections or headings.
#[action(names("TEXT_ELEMENTS"), effects(read), idempotent)]
pub fn text_elements(arguments: TextArguments) -> Result<Output> {
    let guessed = guess_type(&arguments.name).filter(|kind| *kind == "CLAS");
    let object = ObjectRef::new(arguments.object_type.as_deref().or(guessed).unwrap_or("PROG"), &arguments.name, None)?;
    if let Some(name) = &arguments.include {
        return part(&object, TextPart::parse(name)?);
    }
    let parts: &[_] = if object.kind().code == "CLAS" { &[TextPart::Symbols] } else { &TextPart::ALL };
    let (texts, data) = read(&object, parts)?;
    let written = parts.iter().zip(texts).filter(|(_, text)| !text.trim().is_empty());
    let blocks = Vec::from_iter(written.map(|(part, text)| format!("=== {} ===\n{text}", part.as_str())));
    let text =
        if blocks.is_empty() { format!("No text elements maintained for {object}.") } else { blocks.join("\n\n") };
    Output::text(text).with_data(&data)
}

/// Without a heading, so that it can be edited and written back.
pub fn part(object: &ObjectRef, part: TextPart) -> Result<Output> {
    let (texts, data) = read(object, &[part])?;
    Output::text(texts.concat()).with_data(&data)
}

fn read(object: &ObjectRef, parts: &[TextPart]) -> Result<(Vec<String>, Value)> {
    let replies = adt::send_all(parts.iter().map(|part| part.request(object)).collect::<Result<Vec<_>>>()?);
    let texts = replies.into_iter().map(|reply| reply?.source()).collect::<Result<Vec<_>>>();
    let texts = texts.map_err(|error| about(&format!("the text pool of {object}"), error))?;
    let mut data = json!({ "type": object.kind().code, "name": object.name() });
    parts.iter().zip(&texts).for_each(|(part, text)| data[part.as_str()] = text.as_str().into());
    Ok((texts, data))
}

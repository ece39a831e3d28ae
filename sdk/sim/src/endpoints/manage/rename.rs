//! Renaming by words, with no knowledge of scopes: everywhere in the object, and after `->`, `=>` or `~` in
//! other objects that mention it.

use super::refactoring::{Source, Span, child, generic, subject};
use crate::refusal::Refusal;
use crate::routes::Call;
use crate::xml::{Element, Namespace, Node, namespace};

const RENAME: Namespace = namespace("rename", "http://www.sap.com/adt/refactoring/renamerefactoring");

pub fn evaluate(call: &Call) -> Result<Element, Refusal> {
    let (name, refactoring) = renamed(call, call.request.required("uri")?, None, "")?;
    Ok(Element::new("rename:renameRefactoring")
        .declare(&[RENAME])
        .leaf("rename:oldName", &name)
        .leaf("rename:newName", &name)
        .child(refactoring)
        .child(Element::new("rename:userContent")))
}

pub fn preview(call: &Call) -> Result<Element, Refusal> {
    let draft = Node::parse(&call.request.body, RENAME, "renameRefactoring")?;
    let (uri, transport) = subject(&draft)?;
    Ok(renamed(call, uri, Some(&child(&draft, RENAME, "newName")?.text), transport)?.1)
}

fn renamed(call: &Call, uri: &str, new_name: Option<&str>, transport: &str) -> Result<(String, Element), Refusal> {
    let (home, [start, _]) = Source::selected(call, uri)?;
    let selected = words(home.text).into_iter().find(|word| (word.span[0]..=word.span[1]).contains(&start));
    let name = selected.ok_or_else(|| Refusal::InvalidData("There is no name at this position".to_owned()))?.text;
    if new_name.is_some_and(|new| words(home.text).iter().any(|word| word.text.eq_ignore_ascii_case(new))) {
        return Err(Refusal::InvalidData(format!("The name {} is in use", new_name.unwrap_or_default())));
    }
    let mentions_home = |source: Source| source.text.to_uppercase().contains(&home.object.name);
    let users = call.repository.objects.values().filter(|object| Source::all_of(object).any(mentions_home));
    let affected = users.flat_map(Source::all_of).filter_map(|source| {
        let is_home = source.object.key() == home.object.key();
        let uses = words(source.text).into_iter().filter(|it| it.text.eq_ignore_ascii_case(&name));
        let uses: Vec<_> = uses.filter(|it| is_home || it.is_component).collect();
        let edits = uses.iter().map(|word| (word.span, new_name.unwrap_or(&word.text).to_owned()));
        (!uses.is_empty()).then(|| source.affected(edits))
    });
    let refactoring = generic("Rename Field", uri, affected, transport);
    Ok((name, refactoring))
}

struct Word {
    text: String,
    span: Span,
    is_component: bool,
}

/// The words outside comments and quotes.
fn words(source: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for (line, text) in (1..).zip(source.lines()).filter(|(_, text)| !text.starts_with('*')) {
        let characters: Vec<_> = text.chars().collect();
        let length =
            |from: usize, test: &dyn Fn(char) -> bool| characters[from..].iter().take_while(|c| test(**c)).count();
        let mut column = 0;
        while let Some(&first) = characters.get(column).filter(|c| **c != '"') {
            let end = column + length(column, &|c| c.is_ascii_alphanumeric() || c == '_');
            if end > column {
                let is_component = matches!(characters[..column], [.., '~'] | [.., '-' | '=', '>']);
                let text = characters[column..end].iter().collect();
                words.push(Word { text, span: [(line, column), (line, end)], is_component });
            }
            column = match first {
                '\'' | '`' => column + length(column + 1, &|c| c != first) + 2,
                _ => end.max(column + 1),
            };
        }
    }
    words
}

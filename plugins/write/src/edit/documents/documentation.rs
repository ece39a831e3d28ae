//! Knowledge transfer documents. SAP makes a node for each thing that can be documented; only their texts are written.

use std::collections::BTreeMap;

use adtbox_sdk::reply::document::{Documentation, DocumentedNode};
use adtbox_sdk::xml::{Element, ns};
use adtbox_sdk::{AdtPath, Error, ObjectRef, Result, normalize_source, percent_decode};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Content, at, line, record, required};
use crate::edit::fields::Fields;

const NAMESPACE: &str = "http://www.sap.com/wbobj/texts/sktd";
/// SAP dumps on a type that cannot be documented, so only those known to work are sent.
const DOCUMENTED: [&str; 5] = ["DDLS/DF", "BDEF/BDO", "SRVD/SRV", "SRVB/SVB", "DEVC/K"];
const MAX_SHORT_TEXT: usize = 60;
const MAX_LISTED: usize = 30;

pub fn create(object: &ObjectRef, fields: &Fields) -> Result<Content> {
    let hint = format!("use one of {}; document classes and programs with ABAP Doc", DOCUMENTED.join(", "));
    let given = required("refObjectType", &fields.ref_object_type, &hint)?.trim().to_uppercase();
    let kind = DOCUMENTED.into_iter().find(|kind| *kind == given || kind.starts_with(&format!("{given}/")));
    let kind =
        kind.ok_or_else(|| Error::invalid_argument(format!("a {given:.40} cannot be documented")).with_hint(hint))?;
    if fields.ref_object_name.as_ref().is_some_and(|name| !name.trim().eq_ignore_ascii_case(object.name())) {
        return Err(Error::invalid_argument("a document has the name of the object that it documents")
            .with_hint("give that name as `name`"));
    }
    if fields.short_texts.as_ref().is_some_and(|texts| !texts.is_empty()) {
        return Err(Error::invalid_argument("a document has no nodes before it exists")
            .with_hint("create it, then give `shortTexts` with an update"));
    }
    let path = match kind {
        "DEVC/K" => AdtPath::new("packages").name(object.name()),
        _ => ObjectRef::new(kind, object.name(), None)?.path(),
    };
    let reference = Element::new(NAMESPACE, "refObject")
        .with_attribute(ns::CORE, "description", fields.ref_object_description.as_deref().unwrap_or_default())
        .with_attribute(ns::CORE, "name", object.name())
        .with_attribute(ns::CORE, "type", kind)
        .with_attribute(ns::CORE, "uri", &path.to_string());
    let document = |child| Element::new(NAMESPACE, "docu").with_children([child]);
    // The first node is the object's own.
    let text = |source: &String| document(record(NAMESPACE, "element", [("text", encoded(&markdown(source)))]));
    Ok(Content { initial: Some(document(reference)), amendment: fields.source.as_ref().map(text) })
}

pub fn update(fields: &Fields, document: &mut Element) -> Result<()> {
    let nodes = Documentation::of(document)?.nodes;
    let mut elements: Vec<_> = document.children.iter_mut().filter(|it| it.name == "element").collect();
    if let Some(source) = &fields.source {
        for (index, text) in sections(&nodes, &markdown(source))? {
            if text != nodes[index].text {
                at(elements[index], "text")?.text = encoded(&text);
            }
        }
    }
    for short in fields.short_texts.iter().flatten() {
        let wanted = short.node.trim();
        let index = find(&nodes, wanted).or_else(|| only(&nodes, |it| is_last_part(wanted, it)));
        let slot = at(elements[index.ok_or_else(|| unknown_node(&nodes, wanted))?], "shortText")?;
        if slot.attribute(NAMESPACE, "obligation") == Some("forbidden") {
            return Err(Error::invalid_argument(format!("node `{wanted:.200}` takes no short text")));
        }
        let text = line("a short text", short.text.as_deref().unwrap_or_default().trim(), MAX_SHORT_TEXT)?;
        slot.set_attribute(NAMESPACE, "text", &encoded(&text));
    }
    Ok(())
}

fn markdown(source: &str) -> String {
    let source = normalize_source(source);
    match source.split_once(Documentation::END_OF_TEXT) {
        Some((text, _)) => text.trim_end().to_owned(),
        None => source,
    }
}

/// The new texts by node. A `## ` heading starts a section if it names a node, and is prose otherwise.
fn sections(nodes: &[DocumentedNode], markdown: &str) -> Result<BTreeMap<usize, String>> {
    let (mut preamble, mut texts, mut open) = (String::new(), BTreeMap::<usize, String>::new(), None);
    for line in markdown.split_inclusive('\n') {
        let heading = line.strip_prefix("## ").map(str::trim);
        match heading.map(|heading| (heading, find(nodes, heading))) {
            Some((heading, Some(index))) if texts.contains_key(&index) => {
                return Err(Error::invalid_argument(format!("node `{heading:.200}` has two sections")));
            }
            Some((_, Some(index))) => open = Some(*texts.entry(index).insert_entry(String::new()).key()),
            Some((heading, None)) if heading.contains("#type=") => return Err(unknown_node(nodes, heading)),
            _ => open.and_then(|index| texts.get_mut(&index)).unwrap_or(&mut preamble).push_str(line),
        }
    }
    // Text under no heading is the root's, unless that would pour several nodes into one.
    let has_others = nodes.iter().skip(1).any(|node| !node.text.is_empty());
    if texts.is_empty() && !has_others && !nodes.is_empty() {
        return Ok(BTreeMap::from([(0, preamble)]));
    }
    if !preamble.trim().is_empty() {
        return Err(
            Error::invalid_argument("some of the text is under no node's `## ` heading").with_hint(names(nodes))
        );
    }
    texts.values_mut().for_each(|text| *text = text.trim_matches('\n').to_owned());
    Ok(texts)
}

/// By id, or by a name that only one node has.
fn find(nodes: &[DocumentedNode], wanted: &str) -> Option<usize> {
    only(nodes, |it| it.id == wanted).or_else(|| only(nodes, |it| it.id.eq_ignore_ascii_case(wanted))).or_else(|| {
        only(nodes, |it| [it.name(), &percent_decode(it.name())].iter().any(|it| it.eq_ignore_ascii_case(wanted)))
    })
}

fn only(nodes: &[DocumentedNode], matches: impl Fn(&DocumentedNode) -> bool) -> Option<usize> {
    let mut found = nodes.iter().enumerate().filter(|(_, node)| matches(node));
    found.next().filter(|_| found.next().is_none()).map(|(index, _)| index)
}

/// `create` for `ZI_ORDER.create`. As a heading, such a word is prose.
fn is_last_part(wanted: &str, node: &DocumentedNode) -> bool {
    node.name().rsplit_once('.').is_some_and(|(_, last)| last.eq_ignore_ascii_case(wanted))
}

fn unknown_node(nodes: &[DocumentedNode], wanted: &str) -> Error {
    Error::invalid_argument(format!("`{wanted:.200}` does not name exactly one node")).with_hint(names(nodes))
}

fn names(nodes: &[DocumentedNode]) -> String {
    let listed: Vec<_> = nodes.iter().take(MAX_LISTED).map(DocumentedNode::name).collect();
    format!("SAPRead lists the nodes, such as {}", listed.join(", "))
}

fn encoded(text: &str) -> String {
    BASE64_STANDARD.encode(text)
}

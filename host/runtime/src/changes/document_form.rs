//! The forms of an object's XML document: the one that is compared, saved and sent, and the one that people read.

use std::fmt::Write;

use adtbox_adt::reply::document::Documentation;
use adtbox_adt::xml::{Element, ns};

/// SAP sets these itself on every save or activation.
const STAMPS: [&str; 4] = ["changedAt", "changedBy", "lastchangedby", "lastmodified"];
/// Generated, or offered to editors. No part of the object.
const DERIVED: [&str; 2] = ["lockModules", "valueHelps"];

/// Without what differs between two reads of the same content.
pub(super) fn settled(mut element: Element) -> Element {
    let is_package = element.is(ns::CORE, "packageRef");
    element.attributes.retain(|it| match (&*it.namespace, &*it.name) {
        (ns::CORE, "version") => false,
        (_, name) => !STAMPS.contains(&name) && (!is_package || name == "name"),
    });
    let children = element.children.into_iter().filter(|it| it.namespace != ns::ATOM && !DERIVED.contains(&&*it.name));
    Element { children: children.map(settled).collect(), ..element }
}

/// A line for each value that a user can set.
pub(super) fn outline(root: &Element) -> String {
    let mut lines = String::new();
    if !root.core("description").is_empty() {
        _ = writeln!(lines, "description: {}", root.core("description"));
    }
    // Its texts are in Base64.
    if let Ok(documentation) = Documentation::of(root) {
        for node in documentation.nodes.iter().filter(|node| !node.text.is_empty() || !node.short_text.is_empty()) {
            _ = writeln!(lines, "{}\n{}", format!("## {} {}", node.name(), node.short_text).trim_end(), node.text);
        }
        return lines;
    }
    for name in ["processingType", "updateTaskKind"] {
        root.attribute(&root.namespace, name).iter().for_each(|value| _ = writeln!(lines, "{name}: {value}"));
    }
    let is_home = |child: &&Element| matches!(&*child.name, "packageRef" | "containerRef");
    root.children.iter().filter(|child| !is_home(child)).for_each(|child| add_lines(&mut lines, child, 0));
    lines
}

fn add_lines(lines: &mut String, element: &Element, depth: usize) {
    // SAP completes a reference from its name.
    let attributes = element.attributes.iter().filter(|it| it.namespace != ns::CORE || it.name == "name");
    let attributes = attributes.filter(|it| !it.value.is_empty()).map(|it| format!("{}={:?}", it.name, it.value));
    let values: Vec<_> = attributes.chain(Some(element.text.clone()).filter(|text| !text.is_empty())).collect();
    let line = format!("{:1$}{2}: {3}", "", depth * 2, element.name, values.join(" "));
    _ = writeln!(lines, "{}", line.trim_end());
    element.children.iter().for_each(|child| add_lines(lines, child, depth + 1));
}

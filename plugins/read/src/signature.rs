//! A function module's source with its parameters.

use adtbox_abap::{Node, NodeKind, StatementKind};
use adtbox_sdk::xml::Element;
use adtbox_sdk::{Error, ObjectRef, Output, Result, adt, code};
use serde_json::{Map, Value, json};

use crate::method::parsed;

const FUNCTION_MODULES: &str = "http://www.sap.com/adt/functions/fmodules";
const SECTIONS: [(&str, NodeKind); 6] = [
    ("importing", NodeKind::DefImporting),
    ("exporting", NodeKind::DefExporting),
    ("changing", NodeKind::DefChanging),
    ("tables", NodeKind::DefTables),
    ("exceptions", NodeKind::DefExceptions),
    ("raising", NodeKind::DefRaising),
];

pub fn read(module: &ObjectRef, version: &str, source: &str) -> Result<Output> {
    let mut result = json!({ "source": source, "signature": signature(module, source)? });
    // Whether it is remote-enabled or an update module is not in the source.
    let metadata: Result<Element> = adt::send(module.metadata_request().query("version", version))?.xml();
    match metadata {
        Err(error) => result["propertiesError"] = error.message.into(),
        Ok(root) => {
            for key in ["processingType", "updateTaskKind"] {
                root.attribute(FUNCTION_MODULES, key).into_iter().for_each(|value| result[key] = value.into());
            }
        }
    }
    Output::json(&result)
}

fn signature(module: &ObjectRef, source: &str) -> Result<Map<String, Value>> {
    let file = parsed(source)?;
    let statement = file.statements().find(|it| it.kind() == StatementKind::Function).ok_or_else(|| {
        Error::new(code::CHECK_INCOMPLETE, format!("the FUNCTION statement of {module} is not understood"))
            .with_hint("read it without `includeSignature`")
    })?;
    let section = |(name, kind): (&str, NodeKind)| {
        let members = statement.children().filter(|node| node.kind() == kind).flat_map(Node::children);
        (name.to_owned(), members.map(|member| parameter(name, member)).collect())
    };
    Ok(SECTIONS.into_iter().map(section).collect())
}

/// In the form that SAPWrite takes as `parameters`.
fn parameter(section: &str, node: Node) -> Value {
    let name = node.child(NodeKind::DefinitionName).unwrap_or(node).text();
    let mut parameter = json!({ "kind": section, "name": name.trim_start_matches('!').to_uppercase() });
    let (text, default) = (node.text(), node.child(NodeKind::Value).map(Node::text));
    let words = |text: &str| text.split_once(' ').map(|(first, rest)| (first.to_uppercase(), rest.to_owned()));
    let typing = node.child(NodeKind::TypeReference).map(Node::text);
    let structure = node.has("STRUCTURE").then(|| words(&text)).flatten().map(|(_, rest)| rest);
    if let Some((keyword, rest)) = typing.or(structure).as_deref().and_then(words) {
        let rest =
            if node.has("OPTIONAL") && keyword == "STRUCTURE" { rest.split(' ').take(1).collect() } else { rest };
        parameter["type"] =
            if keyword == "TYPE" && section != "tables" { rest } else { format!("{keyword} {rest}") }.into();
    }
    let flags =
        [("byValue", node.first().is_keyword() && node.first().is("VALUE")), ("optional", node.has("OPTIONAL"))];
    flags.into_iter().filter(|(_, is_set)| *is_set).for_each(|(key, _)| parameter[key] = true.into());
    if let Some((_, value)) = default.as_deref().and_then(words) {
        parameter["default"] = value.into();
    }
    parameter
}

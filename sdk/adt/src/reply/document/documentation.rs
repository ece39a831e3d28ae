//! Knowledge transfer documents: Markdown for an object and for each of its elements.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;

use super::{Header, own_at, text};
use crate::xml::Element;
use crate::{Error, Result, normalize_source};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Documentation {
    #[serde(flatten)]
    pub header: Header,
    /// Those without text too.
    pub nodes: Vec<DocumentedNode>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentedNode {
    /// The object's name for the root, else the element's URI.
    pub id: String,
    pub text: String,
    pub short_text: String,
}

impl DocumentedNode {
    /// The name at the end of its URI.
    pub fn name(&self) -> &str {
        self.id.rsplit_once(";name=").map_or(&self.id, |(_, name)| name)
    }
}

impl Documentation {
    /// In a read, this line parts the Markdown from the list of nodes. It is ARC-1's, so either can write the other's.
    pub const END_OF_TEXT: &str = "<!-- arc1:ktd-meta — read-only context below; SAPWrite ignores it -->";

    pub fn of(root: &Element) -> Result<Self> {
        let header = Header::of(root, "docu")?;
        let node = |it: &Element| {
            let short_text = decoded(&own_at(it, "shortText", "text"))?;
            Ok(DocumentedNode { id: text(it, "id"), text: decoded(it.text_at("text"))?, short_text })
        };
        Ok(Self { header, nodes: root.children("element").map(node).collect::<Result<_>>()? })
    }

    /// The root's text if no other node has any, else each text under the heading `## id`.
    pub fn markdown(&self) -> String {
        let written: Vec<_> = self.nodes.iter().filter(|node| !node.text.is_empty()).collect();
        match written[..] {
            [only] if only.id.eq_ignore_ascii_case(&self.header.name) => only.text.clone(),
            _ => Vec::from_iter(written.iter().map(|node| format!("## {}\n\n{}", node.id, node.text))).join("\n\n"),
        }
    }
}

/// SAP breaks its Base64 into lines.
fn decoded(base64: &str) -> Result<String> {
    let bytes = BASE64_STANDARD.decode(String::from_iter(base64.split_whitespace())).ok();
    let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    text.map(|text| normalize_source(&text)).ok_or_else(|| Error::invalid_response("a text is not Base64 of UTF-8"))
}

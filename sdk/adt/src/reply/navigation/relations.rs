//! The Relation Explorer: the objects that one object uses, or is used by.

use std::collections::HashMap;

use serde::Serialize;

use super::local;
use crate::xml::{Element, ns};
use crate::{AdtPath, Error, Request, Response, Result, code, percent_decode};

pub const RELATIONS: &str = "http://www.sap.com/adt/objectrelations";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Outgoing,
    Incoming,
}

impl Direction {
    /// SAP's names: the environment, and the where-used list.
    fn context(self) -> &'static str {
        match self {
            Self::Outgoing => "ENV",
            Self::Incoming => "WUL",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RelatedObject {
    pub uri: String,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub package: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    pub center: RelatedObject,
    pub neighbours: Vec<RelatedObject>,
}

impl Network {
    pub fn request(uri: &str, direction: Direction) -> Request {
        let reference = Element::new(RELATIONS, "reference").with_attribute(ns::CORE, "uri", uri);
        let context = Element { text: direction.context().to_owned(), ..Element::new(RELATIONS, "preferredContext") };
        let body = Element::new(RELATIONS, "request").with_children([reference, context]);
        Request::post(AdtPath::new("objectrelations/network"))
            .accept("*/*")
            .body("application/vnd.sap.adt.objectrelations.request.v1+xml", body.to_xml())
    }

    /// The context is only a preference. SAP's answer for another one would turn the arrows round, and is refused.
    pub fn parse(response: Response, uri: &str, direction: Direction) -> Result<Self> {
        let root = response.xml()?.expecting(RELATIONS, "networkResponse")?;
        if ![root.text_at("activeContext"), root.text_at("activeContext/value")].contains(&direction.context()) {
            let message = format!("SAP has no relations in this direction for {uri}");
            return Err(Error::new(code::CAPABILITY_NOT_AVAILABLE, message));
        }
        let objects: HashMap<_, _> =
            root.children("objectReference").map(|it| (identity(it.core("uri")), it)).collect();
        let object = |uri: &str| {
            let unlisted = || Error::invalid_response(format!("it does not describe {uri:.200}"));
            objects.get(&identity(uri)).copied().ok_or_else(unlisted)
        };
        let center = object(uri)?;
        if local(center, "exists") == "false" {
            return Err(Error::new(code::NOT_FOUND, format!("{uri} was not found")));
        }
        let own = root.children("relation").filter(|it| identity(it.text_at("object1")) == identity(uri));
        let neighbours = own.map(|relation| object(relation.text_at("object2")).map(RelatedObject::of));
        Ok(Self { center: RelatedObject::of(center), neighbours: neighbours.collect::<Result<_>>()? })
    }
}

impl RelatedObject {
    fn of(reference: &Element) -> Self {
        Self {
            uri: reference.core("uri").to_owned(),
            // A function module's name comes after that of its main program, which is padded with blanks.
            name: reference.core("name").split_whitespace().next_back().unwrap_or_default().to_owned(),
            kind: reference.core("type").to_owned(),
            package: reference.core("packageName").to_owned(),
        }
    }
}

/// What the spellings of one URI have in common.
fn identity(uri: &str) -> String {
    percent_decode(uri).to_lowercase()
}

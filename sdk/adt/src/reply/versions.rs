//! An object's revision history.

use serde::Serialize;

use crate::xml::{Element, ns};
use crate::{AdtPath, Request, Response, Result};

use super::non_empty;

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct VersionFeed {
    pub object: VersionedObject,
    pub revisions: Vec<Revision>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct VersionedObject {
    pub name: String,
    /// The type in version management, such as `REPS` for a program.
    #[serde(rename = "type")]
    pub kind: String,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    /// `00000` is the active version.
    pub id: String,
    pub author: String,
    pub timestamp: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version_title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transport: Option<String>,
    pub uri: String,
}

impl VersionFeed {
    pub fn request(feed: AdtPath) -> Request {
        Request::get(feed).accept("application/atom+xml;type=feed")
    }

    pub fn parse(response: Response) -> Result<Self> {
        let feed = response.xml()?.expecting(ns::ATOM, "feed")?;
        // The title is translated, but ends in `NAME (TYPE)`.
        let named = feed.text_at("title").strip_suffix(')').and_then(|title| title.rsplit_once(" ("));
        let (words, kind) = named.unwrap_or_default();
        let name = words.rsplit(' ').next().unwrap_or_default();
        Ok(Self {
            object: VersionedObject { name: name.to_owned(), kind: kind.to_owned() },
            revisions: feed.children("entry").map(Revision::of).collect(),
        })
    }
}

impl Revision {
    fn of(entry: &Element) -> Self {
        let transport = entry.children("link").find(|link| link.plain("rel").contains("/relations/transport"));
        Self {
            id: entry.text_at("id").to_owned(),
            author: entry.text_at("author/name").to_owned(),
            timestamp: entry.text_at("updated").to_owned(),
            version_title: non_empty(entry.text_at("title")),
            transport: transport.and_then(|link| non_empty(link.plain("href").rsplit('/').next()?)),
            uri: entry.child("content").map(|content| content.plain("src").to_owned()).unwrap_or_default(),
        }
    }
}

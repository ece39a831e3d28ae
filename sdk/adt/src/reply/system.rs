//! What a system says about itself: components, collections and the session.

use serde::{Deserialize, Serialize};

use crate::xml::ns;
use crate::{AdtPath, Error, Request, Response, Result};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Component {
    pub name: String,
    pub release: String,
    pub sp_name: String,
    pub sp_level: String,
    pub description: String,
}

impl Component {
    pub fn request() -> Request {
        Request::get(AdtPath::new("system/components")).accept("application/atom+xml;type=feed")
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        let feed = response.xml()?.expecting(ns::ATOM, "feed")?;
        let components = feed.children("entry").map(|entry| {
            let mut fields = entry.text_at("title").splitn(4, ';');
            let mut next = || fields.next().unwrap_or_default().trim().to_owned();
            Self {
                name: entry.text_at("id").to_owned(),
                release: next(),
                sp_name: next(),
                sp_level: next(),
                description: next(),
            }
        });
        Ok(components.collect())
    }
}

/// One entry of a discovery document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Collection {
    pub title: String,
    pub href: String,
    pub media_types: Vec<String>,
}

impl Collection {
    /// The full list: several hundred kilobytes.
    pub fn request() -> Request {
        Request::get(AdtPath::new("discovery")).accept("application/atomsvc+xml")
    }

    /// The short list of core services, which 7.40 lacks.
    pub fn core_request() -> Request {
        Request::get(AdtPath::new("core/discovery")).accept("application/atomsvc+xml")
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        let service = response.xml()?.expecting("http://www.w3.org/2007/app", "service")?;
        let collections = service.select("workspace/collection").into_iter().map(|collection| Self {
            title: collection.text_at("title").to_owned(),
            href: collection.plain("href").to_owned(),
            media_types: collection.children("accept").filter_map(|it| super::non_empty(it.text.trim())).collect(),
        });
        Ok(collections.collect())
    }

    /// Whether this is the collection at a path below `/sap/bc/adt`. Some links are absolute URLs.
    pub fn is_at(&self, path: &str) -> bool {
        self.href.split_once("/sap/bc/adt/").is_some_and(|(_, own)| own.eq_ignore_ascii_case(path))
    }
}

/// Who is logged on, and where.
#[derive(Debug, PartialEq, Eq, Deserialize)]
pub struct SessionInfo {
    #[serde(rename = "systemID")]
    pub system: String,
    #[serde(rename = "userName")]
    pub user: String,
    pub client: String,
}

impl SessionInfo {
    pub fn request() -> Request {
        Request::get(AdtPath::new("core/http/systeminformation"))
            .accept("application/vnd.sap.adt.core.http.systeminformation.v1+json")
    }

    pub fn parse(response: Response) -> Result<Self> {
        serde_json::from_str(&response.text()?).map_err(Error::invalid_response)
    }
}

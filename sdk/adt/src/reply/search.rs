//! The quick search by name.

use serde::Serialize;

use crate::xml::ns;
use crate::{AdtPath, Request, Response, Result};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchHit {
    pub object_type: String,
    pub object_name: String,
    pub description: String,
    pub package_name: String,
    pub uri: String,
}

impl SearchHit {
    /// Narrow it with the parameters `objectType` and `packageName`.
    pub fn request(pattern: &str, max_results: u32) -> Request {
        Request::get(AdtPath::new("repository/informationsystem/search"))
            .query("operation", "quickSearch")
            .query("query", pattern)
            .query("maxResults", max_results)
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        let root = response.xml()?.expecting(ns::CORE, "objectReferences")?;
        let hits = root.children("objectReference").map(|hit| {
            // 7.50 appends the translated type: `T000 (Database Table)`.
            let name = hit.core("name");
            let name = name.split_once(" (").filter(|_| name.ends_with(')')).map_or(name, |(name, _)| name);
            Self {
                object_type: hit.core("type").to_owned(),
                object_name: name.to_owned(),
                description: hit.core("description").to_owned(),
                package_name: hit.core("packageName").to_owned(),
                uri: hit.core("uri").to_owned(),
            }
        });
        Ok(hits.collect())
    }
}

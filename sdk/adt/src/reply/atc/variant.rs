//! Check variants, which choose the checks that run.

use serde::Serialize;

use super::NAMESPACE;
use crate::reply::non_empty;
use crate::{AdtPath, Request, Response, Result};

const NAMED_ITEMS: &str = "http://www.sap.com/adt/nameditem";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Variant {
    pub name: String,
    pub description: String,
}

impl Variant {
    /// In the pattern, `*` stands for any characters.
    pub fn list_request(pattern: &str) -> Request {
        Request::get(AdtPath::new("atc/variants"))
            .query("name", pattern)
            .accept("application/vnd.sap.adt.nameditems.v1+xml")
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        let root = response.xml()?.expecting(NAMED_ITEMS, "namedItemList")?;
        let variants = root.children("namedItem").filter_map(|item| {
            Some(Self { name: non_empty(item.text_at("name"))?, description: item.text_at("description").to_owned() })
        });
        Ok(variants.collect())
    }

    pub fn default_request() -> Request {
        Request::get(AdtPath::new("atc/customizing")).accept("application/xml")
    }

    /// The name of the variant that the system's customizing sets, if it sets one.
    pub fn parse_default(response: Response) -> Result<Option<String>> {
        let root = response.xml()?.expecting(NAMESPACE, "customizing")?;
        let properties = root.select("properties/property");
        let default = properties.iter().find(|property| property.plain("name") == "systemCheckVariant");
        Ok(default.and_then(|property| non_empty(property.plain("value").trim())))
    }
}

//! The searches that Eclipse saves for its Transport Organizer view. BTP lists requests only through one.

use super::{COLLECTION, Transport};
use crate::{AdtPath, Error, Request, Response, Result};

const LIST: &str = "http://www.sap.com/adt/configurations";
const ONE: &str = "http://www.sap.com/adt/configuration";

#[derive(Debug, PartialEq, Eq)]
pub struct SavedSearch {
    pub user: String,
    pub finds_modifiable: bool,
    pub finds_released: bool,
}

impl SavedSearch {
    pub fn list_request() -> Request {
        Request::get(AdtPath::new(COLLECTION).join("searchconfiguration/configurations"))
            .accept("application/vnd.sap.adt.configurations.v1+xml")
    }

    pub fn parse_paths(response: Response) -> Result<Vec<AdtPath>> {
        let root = response.xml()?.expecting(LIST, "configurations")?;
        let links = root.children("configuration").filter_map(|search| search.child("link"));
        links.map(|link| AdtPath::parse(link.plain("href")).map_err(Error::invalid_response)).collect()
    }

    pub fn request(path: AdtPath) -> Request {
        Request::get(path).accept("application/vnd.sap.adt.configuration.v1+xml")
    }

    pub fn parse(response: Response) -> Result<Self> {
        let root = response.xml()?.expecting(ONE, "configuration")?;
        let properties = root.select("properties/property");
        let value = |key| properties.iter().find(|it| it.plain("key") == key).map_or("", |it| it.text.trim());
        Ok(Self {
            user: value("User").to_uppercase(),
            finds_modifiable: value("Modifiable") == "true",
            finds_released: value("Released") == "true",
        })
    }

    /// Read the reply with [`Transport::parse_all`].
    pub fn run_request(path: &AdtPath) -> Request {
        Transport::tree_request().query("configUri", path)
    }
}

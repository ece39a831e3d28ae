//! UI5 applications: their files in the BSP store, and their entry in the deployment service.

use serde::Serialize;
use serde_json::Value;

use crate::xml::{Element, ns};
use crate::{AdtPath, Error, Request, Response, Result};

const STORE: &str = "filestore/ui5-bsp/objects";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Application {
    pub name: String,
    pub description: String,
}

impl Application {
    pub fn request() -> Request {
        Request::get(AdtPath::new(STORE)).accept("application/atom+xml")
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        let application =
            |it: &Element| Self { name: it.text_at("title").into(), description: it.text_at("summary").into() };
        Ok(response.xml()?.expecting(ns::ATOM, "feed")?.children("entry").map(application).collect())
    }
}

/// What lies at a path of an application. Only the reply tells a folder from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stored {
    Folder(Vec<FolderEntry>),
    File(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FolderEntry {
    pub name: String,
    /// From the application's root, with a leading slash.
    pub path: String,
    /// `file` or `folder`.
    #[serde(rename = "type")]
    pub kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub etag: Option<String>,
}

impl Stored {
    /// The application and the path, whose letter case counts, make one segment.
    pub fn request(application: &str, path: &str) -> Request {
        let segment = if path.is_empty() { application.to_owned() } else { format!("{application}/{path}") };
        Request::get(AdtPath::new(STORE).exact(&segment).join("content"))
    }

    pub fn parse(application: &str, response: Response) -> Result<Self> {
        if !response.header("content-type").is_some_and(|it| it.starts_with("application/atom+xml")) {
            return Ok(Self::File(response.ok()?.body));
        }
        let entry = |it: &Element| {
            let title = it.text_at("title");
            let is_folder = it.children("category").any(|category| category.plain("term") == "folder");
            let etag = it.children("content").flat_map(|content| &content.attributes).find(|it| it.name == "etag");
            FolderEntry {
                name: title.rsplit('/').next().unwrap_or(title).to_owned(),
                path: title.strip_prefix(application).map_or_else(|| format!("/{title}"), String::from),
                kind: if is_folder { "folder" } else { "file" },
                etag: etag.map(|it| it.value.clone()),
            }
        };
        Ok(Self::Folder(response.xml()?.expecting(ns::ATOM, "feed")?.children("entry").map(entry).collect()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Deployment {
    pub name: String,
    pub package: String,
    pub description: String,
    pub info: String,
}

impl Deployment {
    /// It lies outside ADT, so a plugin must declare this route.
    pub const ROUTE: &str = "/sap/opu/odata/UI5/ABAP_REPOSITORY_SRV/Repositories('{name}')";

    /// `name` must be a checked name, which holds no quote.
    pub fn request(name: &str) -> Request {
        let segments = Self::ROUTE.split('/').skip(1).map(|segment| segment.replace("{name}", name));
        Request::get(AdtPath::from_segments(segments.collect())).query("$format", "json").accept("application/json")
    }

    /// Nothing if the service itself says that there is no such application.
    pub fn parse(response: Response) -> Result<Option<Self>> {
        let reply = serde_json::from_slice::<Value>(&response.body).unwrap_or_default();
        if response.status == 404 && reply.get("error").is_some() {
            return Ok(None);
        }
        response.ok()?;
        let entry = reply.get("d").ok_or_else(|| Error::invalid_response("it is no OData entry"))?;
        let [name, package, description, info] =
            ["Name", "Package", "Description", "Info"].map(|key| entry[key].as_str().unwrap_or_default().to_owned());
        Ok(Some(Self { name, package, description, info }))
    }
}

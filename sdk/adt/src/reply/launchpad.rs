//! The customizing service of the Fiori launchpad: catalogs, groups and tiles, over OData V2.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use crate::{AdtPath, Error, Request, Response, Result, code};

/// The service is too slow to list everything.
pub const MAX_LISTED: usize = 500;
const SERVICE: [&str; 5] = ["sap", "opu", "odata", "UI2", "PAGE_BUILDER_CUST"];
const CATALOG_PREFIX: &str = "X-SAP-UI2-CATALOGPAGE:";
/// Groups are the pages of this catalog.
const GROUPS: &str = "/UI2/FLPD_CATALOG";
const JSON: &str = "application/json";

/// The id of a catalog, a group or a tile. It can stand in an OData key or filter as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Id(String);

impl Id {
    pub fn new(id: &str) -> Result<Self> {
        let id = id.trim();
        let is_plain = id.chars().all(|c| c.is_ascii_alphanumeric() || "_/-.:$".contains(c)) && !id.contains("..");
        if is_plain && (1..=200).contains(&id.len()) {
            return Ok(Self(id.to_owned()));
        }
        Err(Error::invalid_argument(format!("`{id:.100}` is not the id of a catalog, a group or a tile"))
            .with_hint("an id has letters, digits and `_ / - . : $`"))
    }

    /// Takes a catalog's `domainId` or its whole `id`.
    pub fn of_catalog(id: &str) -> Result<Self> {
        Self::new(id.trim().strip_prefix(CATALOG_PREFIX).unwrap_or(id))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn page(&self) -> String {
        format!("{CATALOG_PREFIX}{}", self.0)
    }
}

/// All that can be asked of the service.
#[derive(Clone, Debug)]
pub enum Operation {
    ListCatalogs,
    ListGroups,
    ListTiles { catalog: Id },
    GetCatalog { catalog: Id },
    GetGroup { group: Id },
    CreateCatalog { catalog: Id, title: String },
    CreateGroup { group: Id, title: String },
    CreateTile { catalog: Id, title: String, configuration: Vec<(String, String)> },
    AddTile { group: Id, catalog: Id, tile: Id },
    DeleteCatalog { catalog: Id },
}

impl Operation {
    pub fn request(&self) -> Request {
        let at = |method, resource: &str| {
            let segments = SERVICE.into_iter().chain([resource]).map(String::from);
            Request::new(method, AdtPath::from_segments(segments.collect())).accept(JSON)
        };
        let list =
            |set, fields| at("GET", set).query("$format", "json").query("$top", MAX_LISTED).query("$select", fields);
        let create = |set, entry: Value| at("POST", set).body(JSON, entry.to_string());
        match self {
            Self::ListCatalogs => list("Catalogs", "id,domainId,title,type,scope,chipCount"),
            Self::ListGroups => {
                list("Pages", "id,title,catalogId,layout").query("$filter", format!("catalogId eq '{GROUPS}'"))
            }
            Self::ListTiles { catalog } => list("PageChipInstances", "pageId,instanceId,chipId,title,configuration")
                .query("$filter", format!("pageId eq '{}'", catalog.page())),
            Self::GetCatalog { catalog } => at("GET", &format!("Catalogs('{}')", catalog.page())),
            Self::GetGroup { group } => at("GET", &format!("Pages('{}')", group.0)),
            Self::DeleteCatalog { catalog } => at("DELETE", &format!("Catalogs('{}')", catalog.page())),
            Self::CreateCatalog { catalog, title } => {
                create("Catalogs", json!({ "domainId": catalog.0, "title": title, "type": "CATALOG_PAGE" }))
            }
            Self::CreateGroup { group, title } => {
                create("Pages", json!({ "id": group.0, "title": title, "catalogId": GROUPS, "layout": "" }))
            }
            Self::CreateTile { catalog, title, configuration } => {
                let fields: Map<_, _> = configuration.iter().map(|(key, value)| (key.clone(), json!(value))).collect();
                let entry = json!({
                    "chipId": "X-SAP-UI2-CHIP:/UI2/STATIC_APPLAUNCHER",
                    "pageId": catalog.page(),
                    "scope": "CUSTOMIZING",
                    "title": title,
                    "configuration": json!({ "tileConfiguration": Value::Object(fields).to_string() }).to_string(),
                });
                create("PageChipInstances", entry)
            }
            Self::AddTile { group, catalog, tile } => {
                let chip = format!("X-SAP-UI2-PAGE:{}:{}", catalog.page(), tile.0);
                create("PageChipInstances", json!({ "chipId": chip, "pageId": group.0 }))
            }
        }
    }
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Catalog {
    pub id: String,
    pub domain_id: String,
    pub title: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub scope: String,
    pub chip_count: String,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Group {
    pub id: String,
    pub title: String,
    pub catalog_id: String,
    pub layout: String,
}

/// A tile or a target mapping in a catalog, or a tile's place in a group.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Tile {
    pub page_id: String,
    pub instance_id: String,
    pub chip_id: String,
    pub title: String,
    #[serde(deserialize_with = "configuration")]
    pub configuration: Option<Map<String, Value>>,
}

/// A JSON text whose `tileConfiguration` is a JSON text again. Other kinds of tile keep what they like there.
fn configuration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Map<String, Value>>, D::Error> {
    let object = |text: &str| serde_json::from_str::<Map<String, Value>>(text).ok();
    let outer = Option::<String>::deserialize(deserializer)?.as_deref().and_then(object);
    Ok(match outer.as_ref().and_then(|outer| outer.get("tileConfiguration")) {
        Some(Value::String(inner)) => object(inner),
        Some(Value::Object(inner)) => Some(inner.clone()),
        _ => outer,
    })
}

#[derive(Deserialize)]
struct Envelope<T> {
    d: T,
}

pub fn parse_entry<T: DeserializeOwned>(response: Response) -> Result<T> {
    let Envelope { d } = serde_json::from_slice(&accepted(response)?.body).map_err(Error::invalid_response)?;
    Ok(d)
}

pub fn parse_list<T: DeserializeOwned>(response: Response) -> Result<Vec<T>> {
    #[derive(Deserialize)]
    struct List<T> {
        results: Vec<T>,
    }
    parse_entry(response).map(|List { results }| results)
}

/// As [`Response::ok`], with the gateway's own message.
pub fn accepted(response: Response) -> Result<Response> {
    let body = serde_json::from_slice::<Value>(&response.body).unwrap_or_default();
    let status = response.status;
    match body["error"]["message"]["value"].as_str().filter(|_| status >= 400) {
        Some(text) => {
            let code = if status == 404 { code::NOT_FOUND } else { code::SAP_HTTP_ERROR };
            Err(Error::new(code, format!("SAP answered {status}: {text:.300}")))
        }
        None if matches!(status, 403 | 404) => Err(Error::new(
            code::CAPABILITY_NOT_AVAILABLE,
            format!("the launchpad's customizing service is not available on this system ({status})"),
        )
        .with_hint("check that PAGE_BUILDER_CUST is active in transaction SICF, and that the user may call it")),
        None => response.ok(),
    }
}

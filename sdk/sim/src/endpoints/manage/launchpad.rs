//! The launchpad's customizing service, in JSON only. It knows `$top`, and a `$filter` on one field.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Profile;
use crate::http::{Reply, decode};
use crate::routes::Call;

const SERVICE: &str = "/sap/opu/odata/UI2/PAGE_BUILDER_CUST/";
const CATALOG: &str = "X-SAP-UI2-CATALOGPAGE:";
const GROUPS: &str = "/UI2/FLPD_CATALOG";
const JSON: &str = "application/json";

/// A catalog if its id starts with [`CATALOG`], and otherwise a group.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Page {
    title: String,
    tiles: Vec<Tile>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Tile {
    chip: String,
    title: String,
    configuration: String,
}

pub fn demo_pages() -> BTreeMap<String, Page> {
    let settings =
        json!({ "semantic_object": "DemoOrder", "semantic_action": "manage", "display_title_text": "Orders" });
    let tile = Tile {
        chip: "X-SAP-UI2-CHIP:/UI2/STATIC_APPLAUNCHER".to_owned(),
        title: "Orders".to_owned(),
        configuration: json!({ "tileConfiguration": settings.to_string() }).to_string(),
    };
    BTreeMap::from([
        (format!("{CATALOG}ZDEMO_SALES"), Page { title: "Sales apps".to_owned(), tiles: vec![tile] }),
        ("ZDEMO_HOME".to_owned(), Page { title: "Sales".to_owned(), tiles: Vec::new() }),
    ])
}

pub fn serve(call: &mut Call) -> Option<Reply> {
    let path = decode(&call.request.path);
    let resource = path.strip_prefix(SERVICE).filter(|_| matches!(call.profile, Profile::S4758 | Profile::Abap816))?;
    let keyed = resource.strip_suffix("')").and_then(|it| it.split_once("('"));
    let outcome = match (call.request.method.as_str(), keyed) {
        ("GET", None) if resource.is_empty() => {
            Ok(reply(200, &json!({ "EntitySets": ["Catalogs", "Pages", "PageChipInstances"] })))
        }
        ("GET", None) => list(call, resource),
        ("POST", None) => create(call, resource).map(|entry| reply(201, &entry)),
        ("GET", Some((set, id))) => entry(call, set, id).map(|entry| reply(200, &entry)),
        ("DELETE", Some((set, id))) => entry(call, set, id).map(|_| {
            call.repository.launchpad.remove(id);
            Reply::empty(204)
        }),
        _ => Err(error(405, "The method is not allowed")),
    };
    Some(outcome.unwrap_or_else(|refusal| refusal))
}

fn reply(status: u16, data: &Value) -> Reply {
    Reply::ok(JSON, json!({ "d": data })).status(status)
}

fn error(status: u16, text: &str) -> Reply {
    Reply::ok(JSON, json!({ "error": { "code": "SY/530", "message": { "lang": "en", "value": text } } })).status(status)
}

fn absent(segment: &str) -> Reply {
    error(404, &format!("Resource not found for segment '{segment}'"))
}

fn entries(call: &Call, set: &str) -> Result<Vec<Value>, Reply> {
    let pages = call.repository.launchpad.iter();
    let catalog = |(id, page): (&String, &Page)| {
        let (domain, count) = (id.strip_prefix(CATALOG)?, format!("{:04}", page.tiles.len()));
        Some(
            json!({ "id": id, "domainId": domain, "title": page.title, "type": "CATALOG_PAGE", "scope": "CUSTOMIZING", "chipCount": count }),
        )
    };
    let group =
        |(id, page): (&String, &Page)| json!({ "id": id, "title": page.title, "catalogId": GROUPS, "layout": "" });
    let tiles =
        |(id, page): (&String, &Page)| (1..).zip(&page.tiles).map(|(at, it)| it.entry(id, at)).collect::<Vec<_>>();
    match set {
        "Catalogs" => Ok(pages.filter_map(catalog).collect()),
        "Pages" => Ok(pages.filter(|(id, _)| !id.starts_with(CATALOG)).map(group).collect()),
        "PageChipInstances" => Ok(pages.flat_map(tiles).collect()),
        _ => Err(absent(set)),
    }
}

impl Tile {
    fn entry(&self, page: &str, number: usize) -> Value {
        let Self { chip, title, configuration } = self;
        let id = format!("00O2TO3741{number:015}");
        json!({ "pageId": page, "instanceId": id, "chipId": chip, "title": title, "configuration": configuration })
    }
}

fn entry(call: &Call, set: &str, id: &str) -> Result<Value, Reply> {
    entries(call, set)?.into_iter().find(|entry| entry["id"] == id).ok_or_else(|| absent(set))
}

fn list(call: &Call, set: &str) -> Result<Reply, Reply> {
    let mut results = entries(call, set)?;
    if let Some(filter) = call.request.given("$filter") {
        let condition = filter.strip_suffix('\'').and_then(|it| it.split_once(" eq '"));
        let (field, value) = condition.ok_or_else(|| error(400, "The filter is not understood"))?;
        results.retain(|entry| entry[field] == value);
    }
    results.truncate(call.request.given("$top").and_then(|top| top.parse().ok()).unwrap_or(usize::MAX));
    Ok(reply(200, &json!({ "results": results })))
}

fn create(call: &mut Call, set: &str) -> Result<Value, Reply> {
    let body = serde_json::from_str::<Value>(&call.request.body).ok().filter(|_| call.request.content_type() == JSON);
    let body = body.ok_or_else(|| error(400, "The body is not JSON"))?;
    let field = |name: &str| body[name].as_str().unwrap_or_default().to_owned();
    let pages = &mut call.repository.launchpad;
    let id = match set {
        "Catalogs" => format!("{CATALOG}{}", field("domainId")),
        "Pages" => field("id"),
        "PageChipInstances" => {
            let page = pages.get_mut(&field("pageId")).ok_or_else(|| absent("Page"))?;
            let tile = Tile { chip: field("chipId"), title: field("title"), configuration: field("configuration") };
            let entry = tile.entry(&field("pageId"), page.tiles.len() + 1);
            page.tiles.push(tile);
            return Ok(entry);
        }
        _ => return Err(absent(set)),
    };
    if pages.contains_key(&id) {
        return Err(error(400, &format!("{id} exists already")));
    }
    pages.insert(id.clone(), Page { title: field("title"), tiles: Vec::new() });
    entry(call, set, &id)
}

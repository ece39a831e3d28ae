//! One UI5 application, in the BSP store and in the deployment service.

use std::collections::BTreeSet;

use serde_json::json;

use crate::Profile;
use crate::demo::{CREATED, shop};
use crate::http::{FEED, Reply, decode};
use crate::refusal::Refusal;
use crate::routes::{Call, Outcome};
use crate::xml::{ATOM, Element, namespace};

const APPLICATION: &str = "ZSHOP_APP";
const DESCRIPTION: &str = "Shop orders";
const SERVICE: &str = "/sap/opu/odata/UI5/ABAP_REPOSITORY_SRV";
const FILES: [(&str, &str); 4] = [
    (
        "ZSHOP_APP/Component.js",
        "sap.ui.define([\"sap/fe/core/AppComponent\"], (App) => App.extend(\"shop.Component\"));\n",
    ),
    ("ZSHOP_APP/i18n/i18n.properties", "appTitle=Shop orders\n"),
    ("ZSHOP_APP/index.html", "<!DOCTYPE html>\n<title>Shop orders</title>\n"),
    ("ZSHOP_APP/manifest.json", "{\n  \"sap.app\": { \"id\": \"shop\" }\n}\n"),
];

fn feed(entries: impl IntoIterator<Item = Element>) -> Outcome {
    let namespaces = [ATOM, namespace("afr", "http://www.sap.com/adt/afr")];
    Ok(Reply::xml(FEED, &Element::new("atom:feed").declare(&namespaces).children(entries)))
}

fn entry(title: &str, term: &str) -> Element {
    Element::new("atom:entry")
        .child(Element::new("atom:category").attr("term", term))
        .leaf("atom:id", title.replace('/', "%2f"))
        .leaf("atom:title", title)
}

pub fn applications(_: &mut Call, _: &[&str]) -> Outcome {
    feed([entry(APPLICATION, "folder").leaf("atom:summary", DESCRIPTION)])
}

pub fn content(_: &mut Call, captures: &[&str]) -> Outcome {
    let path = captures.concat();
    if let Some((_, text)) = FILES.iter().find(|(own, _)| *own == path) {
        return Ok(Reply::ok("application/octet-stream", text));
    }
    let below = FILES.iter().filter_map(|(own, _)| own.strip_prefix(&path)?.strip_prefix('/'));
    let children: BTreeSet<_> =
        below.map(|rest| rest.split_once('/').map_or((rest, "file"), |(folder, _)| (folder, "folder"))).collect();
    if children.is_empty() {
        return Err(Refusal::ObjectAbsent(path));
    }
    feed(children.into_iter().map(|(name, term)| {
        let content = Element::new("atom:content").attr_if("afr:etag", (term == "file").then(|| CREATED.digits()));
        entry(&format!("{path}/{name}"), term).child(content)
    }))
}

/// 7.50 and BTP lack the service.
pub fn deployment(call: &Call) -> Option<Reply> {
    let has_service = matches!(call.profile, Profile::S4758 | Profile::Abap816) && call.request.method == "GET";
    let path = decode(&call.request.path);
    let (status, body) = match path.strip_prefix(SERVICE).filter(|_| has_service)?.trim_matches('/') {
        "" => (200, json!({ "d": { "EntitySets": ["Repositories"] } })),
        key if key == format!("Repositories('{APPLICATION}')") => {
            let entry =
                json!({ "Name": APPLICATION, "Package": shop::PACKAGE, "Description": DESCRIPTION, "Info": "" });
            (200, json!({ "d": entry }))
        }
        _ => (404, json!({ "error": { "message": { "lang": "en", "value": "Resource not found" } } })),
    };
    Some(Reply::ok("application/json", body).status(status))
}

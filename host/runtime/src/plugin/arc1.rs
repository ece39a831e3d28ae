//! Loads ARC-1's `*.tool.json` as a plugin with one tool and, if its GET is outside ADT, one route.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use adtbox_adt::{Result, percent_decode};
use adtbox_manifest::{Manifest, Route};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Code, Embedded, Grant, Origin, Plugin, check_third_party, digest_of, read_limited, signature_beside, unloadable,
};

/// ARC-1's scopes, with the effects that stand for each and the operation types that it covers.
const SCOPES: &[(&str, &[&str], &str)] = &[
    ("read", &["read"], "RSIT"),
    ("data", &["data"], "Q"),
    ("sql", &["sql"], "QF"),
    ("write", &["write"], "RSITCUDAWL"),
    ("transports", &["transport"], "X"),
    ("git", &["git"], ""),
    ("admin", &["sql", "write", "transport", "git"], "RSITQFCUDAWLX"),
];
/// Keywords that check nothing. ARC-1 does not apply a `default` either.
const ANNOTATIONS: &[&str] = &["$schema", "$id", "$comment", "title", "examples", "format", "default"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Definition {
    name: String,
    description: String,
    scope: String,
    op_type: Option<char>,
    input_schema: Value,
    request: Template,
    /// Only the interpreter uses this and `accept`, but a bad value must stop the start.
    #[serde(default, rename = "response")]
    _response: Reply,
}

#[derive(Default, Deserialize)]
struct Reply {
    #[serde(rename = "maxBytes")]
    _max_bytes: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Template {
    method: String,
    path: String,
    #[serde(default)]
    path_params: BTreeMap<String, String>,
    #[serde(default)]
    query: BTreeMap<String, String>,
    #[serde(rename = "accept")]
    _accept: Option<String>,
}

impl Plugin {
    /// Naming the file approves its one request.
    pub fn arc1(path: &Path, interpreter: Embedded) -> Result<Self> {
        let name = path.display().to_string();
        if path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("json")) {
            return Err(unloadable(&name, "adtbox runs no JavaScript module, because it would see the SAP logon")
                .with_hint("docs/porting.md shows how to port it; name its *.tool.json manifests directly"));
        }
        let load = || {
            check_file(path)?;
            let text = read_limited(path, super::MAX_COMPONENT_BYTES).map_err(|error| error.to_string())?;
            let text = String::from_utf8(text).map_err(|_| "it is not UTF-8")?;
            let manifest = manifest_of(
                serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| error.to_string())?,
            )?;
            let grant = Grant::requested_by(&manifest, vec!["adt".to_owned()])?;
            Ok::<_, String>((text, manifest, grant))
        };
        let (definition, manifest, grant) = load().map_err(|problem| unloadable(&name, &problem))?;
        let (origin, digest) = (Origin::Named(path.to_owned()), digest_of(definition.as_bytes()));
        Self::new(
            manifest,
            origin,
            digest,
            grant,
            signature_beside(path)?,
            Code::Interpreted { definition, interpreter },
        )
    }
}

fn check_file(path: &Path) -> Result<(), String> {
    if !path.is_absolute() {
        return Err("ARC1_PLUGINS takes absolute paths".into());
    }
    let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
    crate::private_dir::require_own(&metadata, 0o002)
        .map_err(|_| "it must belong to this user and not be world-writable".into())
}

fn manifest_of(definition: Definition) -> Result<Manifest, String> {
    let Definition { name, description, scope, op_type, mut input_schema, request, .. } = definition;
    let (_, effects, covered) =
        SCOPES.iter().find(|(known, ..)| *known == scope).ok_or_else(|| format!("`{scope:.40}` is not a scope"))?;
    if let Some(operation) = op_type.filter(|operation| !covered.contains(*operation)) {
        return Err(format!("the scope `{scope}` is too weak for the operation type {operation}"));
    }
    if input_schema["additionalProperties"] != false {
        return Err("its inputSchema must set `additionalProperties` to false".into());
    }
    drop_annotations(&mut input_schema);
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let action =
        json!({ "names": ["get"], "description": "", "effects": effects, "idempotent": true, "input": input_schema });
    let manifest = json!({
        "manifestVersion": 1,
        "name": words.join("-").to_ascii_lowercase(),
        "version": "0",
        "description": "An ARC-1 manifest tool",
        "tools": [{ "name": name, "description": description, "actions": [action] }],
        "routes": Vec::from_iter(request.route()?),
    });
    let manifest = Manifest::parse(manifest.to_string().as_bytes())?;
    check_third_party(&manifest).map(|()| manifest)
}

fn drop_annotations(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| !ANNOTATIONS.contains(&keyword.as_str()));
    keywords.get_mut("items").map(drop_annotations);
    keywords
        .get_mut("properties")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(|it| it.values_mut())
        .for_each(drop_annotations);
}

impl Template {
    /// None for a path in ADT, which must be in the host's own table.
    fn route(&self) -> Result<Option<Route>, String> {
        if self.method != "GET" || !self.path.starts_with('/') || self.path.contains("://") {
            return Err("its request must be a GET on a path with no host".into());
        }
        if let Some(reference) = self.path_params.values().chain(self.query.values()).find(|it| !it.starts_with("$.")) {
            return Err(format!("`{reference:.40}` must be of the form $.argument"));
        }
        let mut placeholders = self.path.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        if let Some(unmapped) = placeholders.find(|name| !self.path_params.contains_key(*name)) {
            return Err(format!("its pathParams lack `{unmapped:.40}`"));
        }
        let (path, fixed_query) = self.path.split_once('?').unwrap_or((&self.path, ""));
        let fixed = fixed_query.split('&').filter_map(|pair| pair.split('=').next()).filter(|key| !key.is_empty());
        Ok((!path.to_ascii_lowercase().starts_with("/sap/bc/adt/")).then(|| Route {
            method: self.method.clone(),
            path: percent_decode(path.trim_end_matches('/')),
            parameters: fixed.map(percent_decode).chain(self.query.keys().cloned()).collect(),
            effects: Vec::new(),
        }))
    }
}

//! Sources as MCP resources. Reading one is a call of SAPRead, so it meets the same gate.

use adtbox_adt::{Error, Result, code, percent_decode};
use adtbox_runtime::{ListedTool, Outcome};
use rmcp::ErrorData;
use rmcp::model::{
    CompleteRequestParams, CompleteResult, CompletionInfo, JsonObject, ReadResourceResult, ResourceContents,
    ResourceTemplate,
};
use serde_json::{Value, json};

const READ: &str = "SAPRead";
const SEARCH: &str = "SAPSearch";
const PREFIX: &str = "abap://source/";
const MEDIA_TYPE: &str = "text/plain";
const TYPES: [&str; 11] = ["CLAS", "INTF", "PROG", "INCL", "FUNC", "DDLS", "DCLS", "DDLX", "BDEF", "SRVD", "TABL"];
const INCLUDES: [&str; 4] = ["definitions", "implementations", "macros", "testclasses"];
const PARAMETERS: [&str; 2] = ["version", "group"];
const MAX_SUGGESTIONS: usize = 50;

/// A system has too many objects to list, so there are only templates.
pub(crate) fn templates(tools: &[ListedTool]) -> Vec<ResourceTemplate> {
    let types = readable_types(tools);
    let template = |path: &str, name: &str, description: String| {
        ResourceTemplate::new(format!("{PREFIX}{path}"), name).with_description(description).with_mime_type(MEDIA_TYPE)
    };
    let source = (!types.is_empty())
        .then(|| template("{type}/{name}", "source", format!("The active source of a {}.", types.join(", "))));
    let include = types.contains(&"CLAS").then(|| {
        template("CLAS/{name}/{include}", "class-include", format!("A class's include: {}.", INCLUDES.join(", ")))
    });
    source.into_iter().chain(include).collect()
}

/// `call` runs a tool for the caller.
pub(crate) async fn read<F: Future<Output = Result<Outcome>>>(
    uri: &str,
    call: impl FnOnce(&'static str, JsonObject) -> F,
) -> Result<ReadResourceResult, ErrorData> {
    let source = async {
        let outcome = call(READ, arguments_of(uri)?).await?;
        let data = outcome.data.unwrap_or_default();
        let include = || data.get("includes")?.as_object()?.values().next();
        match data.get("source").or_else(include) {
            Some(Value::String(source)) => Ok(source.clone()),
            _ => Err(Error::new(code::NOT_FOUND, outcome.text.concat())),
        }
    };
    let source = source.await.map_err(protocol_error)?;
    Ok(ReadResourceResult::new(vec![ResourceContents::text(source, uri).with_mime_type(MEDIA_TYPE)]))
}

/// Suggestions are a convenience, so a search that is refused or fails gives none.
pub(crate) async fn complete<F: Future<Output = Result<Outcome>>>(
    request: CompleteRequestParams,
    tools: &[ListedTool],
    call: impl FnOnce(&'static str, JsonObject) -> F,
) -> CompleteResult {
    let typed = request.argument.value.trim().to_uppercase();
    let matching = |all: &[&str]| -> Vec<_> {
        all.iter().filter(|it| it.to_uppercase().starts_with(&typed)).map(|it| (*it).to_owned()).collect()
    };
    let template = request.r#ref.as_resource_uri().and_then(|uri| uri.strip_prefix(PREFIX));
    let values = match (template, request.argument.name.as_str()) {
        (Some(_), "type") => matching(&readable_types(tools)),
        (Some(_), "include") => matching(&INCLUDES),
        (Some(template), "name") if !typed.is_empty() => {
            let chosen = request.context.and_then(|context| context.arguments?.remove("type"));
            let kind = if template.starts_with("CLAS/") { Some("CLAS".to_owned()) } else { chosen };
            let search = json!({ "query": format!("{typed}*"), "objectType": kind, "maxResults": MAX_SUGGESTIONS });
            let found = call(SEARCH, serde_json::from_value(search).unwrap_or_default()).await;
            let data = found.ok().and_then(|outcome| outcome.data).unwrap_or_default();
            let hits = data.get("objects").and_then(Value::as_array).into_iter().flatten();
            hits.filter_map(|hit| hit["objectName"].as_str().map(String::from)).take(MAX_SUGGESTIONS).collect()
        }
        _ => Vec::new(),
    };
    CompleteResult::new(CompletionInfo::new(values).unwrap_or_default())
}

fn readable_types(tools: &[ListedTool]) -> Vec<&'static str> {
    let listed = tools.iter().find(|tool| tool.name == READ).and_then(|tool| tool.input_schema.field("type"));
    TYPES.into_iter().filter(|kind| listed.is_some_and(|field| field.choices.iter().any(|it| it == kind))).collect()
}

fn arguments_of(uri: &str) -> Result<JsonObject> {
    let malformed = || {
        Error::invalid_argument(format!("`{uri:.200}` names no source")).with_hint(format!(
            "write {PREFIX}TYPE/NAME or {PREFIX}CLAS/NAME/INCLUDE, with %2F for a slash in the name; TYPE is one of {}",
            TYPES.join(", ")
        ))
    };
    let rest = uri.strip_prefix(PREFIX).ok_or_else(malformed)?;
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let is_among = |all: &[&str], word: &str| all.iter().any(|it| it.eq_ignore_ascii_case(word));
    let segments: Vec<_> = path.split('/').collect();
    let is_source = match segments[..] {
        [kind, _] => is_among(&TYPES, kind),
        [kind, _, include] => is_among(&["CLAS"], kind) && is_among(&INCLUDES, include),
        _ => false,
    };
    let parameters = query.split('&').filter(|pair| !pair.is_empty());
    let parameters = parameters.map(|pair| pair.split_once('=').filter(|(name, _)| PARAMETERS.contains(name)));
    let pairs = ["type", "name", "include"].into_iter().zip(segments).map(Some).chain(parameters);
    let arguments = pairs.map(|pair| pair.map(|(name, value)| (name.to_owned(), percent_decode(value).into())));
    arguments.collect::<Option<_>>().filter(|_| is_source).ok_or_else(malformed)
}

fn protocol_error(error: Error) -> ErrorData {
    let make = match &*error.code {
        code::NOT_FOUND => ErrorData::resource_not_found,
        code::INVALID_ARGUMENT => ErrorData::invalid_params,
        _ => ErrorData::internal_error,
    };
    make(error.message.clone(), Some(json!({ "error": error })))
}

//! The where-used list, which both tools give.

use adtbox_sdk::reply::navigation::Usage;
use adtbox_sdk::{ObjectRef, Output, Result, action, adt, arguments, short_type};
use serde::Serialize;

use crate::target::{self, Kind, Target};
use crate::{hierarchy, limit};

const COUNT_MEANING: &str = "Rows of SAP's tree, with packages and includes; not distinct objects.";

#[arguments]
pub struct ReferencesArguments {
    uri: Option<String>,
    #[arg(rename = "type")]
    kind: Option<String>,
    name: Option<String>,
    /// references: only users of this type.
    object_type: Option<String>,
    /// references: 100, up to 1000.
    max_results: Option<u32>,
}

#[arguments]
pub struct UsagesArguments {
    #[arg(rename = "type")]
    kind: Option<Kind>,
    name: String,
    /// usages: 100, up to 1000.
    max_results: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    shown: usize,
    truncated: bool,
    count_meaning: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

#[derive(Serialize)]
struct References {
    total: usize,
    #[serde(flatten)]
    page: Page,
    references: Vec<Usage>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Usages<'a> {
    name: &'a str,
    resolved_object: &'a Target,
    usage_count: usize,
    #[serde(flatten)]
    page: Page,
    usages: Vec<Usage>,
    source: &'static str,
    fallback_used: bool,
}

/// what uses an object.
#[action(effects(read), optional(data, sql), idempotent)]
pub fn references(arguments: ReferencesArguments) -> Result<Output> {
    let ReferencesArguments { uri, kind, name, object_type, max_results } = arguments;
    let uri = target::uri(uri.as_deref(), kind.as_deref(), name.as_deref())?;
    Output::json(&look_up(&uri, object_type.as_deref().map(str::trim), max_results)?)
}

/// what uses the object; `type` is optional.
#[action(effects(read), optional(data, sql), idempotent)]
pub fn usages(arguments: UsagesArguments) -> Result<Output> {
    let target = Target::named(arguments.kind.map(Kind::code), &arguments.name)?;
    let References { total, page, references } = look_up(&target.uri, None, arguments.max_results)?;
    Output::json(&Usages {
        name: &target.name,
        resolved_object: &target,
        usage_count: total,
        page,
        usages: references,
        source: "live",
        fallback_used: false,
    })
}

fn look_up(uri: &str, only_type: Option<&str>, max_results: Option<u32>) -> Result<References> {
    let mut rows = Usage::parse_all(adt::send(Usage::request(uri))?)?;
    if rows.is_empty() {
        target::confirm_existing(uri)?;
    }
    let wants_classes = only_type.is_none_or(|wanted| short_type(wanted) == "CLAS");
    let interface = ObjectRef::owning(uri).filter(|it| it.kind().code == "INTF" && wants_classes && !uri.contains('#'));
    let warning = interface.and_then(|interface| add_implementers(interface.name(), &mut rows));
    rows.retain(|row| only_type.is_none_or(|wanted| row.has_type(wanted)));
    let total = rows.len();
    rows.truncate(limit(max_results, 100, 1000));
    let (shown, truncated) = (rows.len(), rows.len() < total);
    let hint = truncated.then(|| format!("Showing {shown} of {total}. maxResults can be up to 1000."));
    let page = Page { shown, truncated, count_meaning: COUNT_MEANING, hint, warning };
    Ok(References { total, page, references: rows })
}

/// SAP's list can lack the classes that implement an interface. Gives a warning if some may still be missing.
fn add_implementers(interface: &str, rows: &mut Vec<Usage>) -> Option<String> {
    let (mut classes, remark) = match hierarchy::implementers(interface) {
        Ok(found) => found,
        Err(error) => return Some(format!("Classes that implement it may be missing: {error}")),
    };
    rows.iter().filter(|row| row.has_type("CLAS")).for_each(|row| _ = classes.remove(&row.name));
    rows.extend(classes.into_iter().map(|name| Usage {
        uri: ObjectRef::new("CLAS", &name, None).map(|class| class.path().to_string()).unwrap_or_default(),
        kind: "CLAS/OC".to_owned(),
        name,
        object_description: format!("implements {interface}"),
        is_result: Some(true),
        ..Usage::default()
    }));
    remark
}

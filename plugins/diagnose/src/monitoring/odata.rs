//! Where the time of an OData read goes, by the Gateway's own statistics.

use std::collections::BTreeMap;

use adtbox_sdk::declare::effect;
use adtbox_sdk::{
    AdtPath, Error, Output, Request, Result, Route, action, adt, arguments, context, percent_decode, system,
};
use serde::Serialize;

const STATISTICS: &str = "sap-statistics";
/// No other parameter is listed, because in OData V2 they are the arguments of a function import.
const PARAMETERS: &[&str] = &[
    "$apply",
    "$compute",
    "$count",
    "$expand",
    "$filter",
    "$format",
    "$inlinecount",
    "$orderby",
    "$search",
    "$select",
    "$skip",
    "$skiptoken",
    "$top",
    "search",
    STATISTICS,
];

pub const ROUTES: &[Route] = &[
    Route::new("GET", "/sap/opu/odata/{namespace}/{service}/**").parameters(PARAMETERS).effects(&[effect::data]),
    Route::new("GET", "/sap/opu/odata4/**").parameters(PARAMETERS).effects(&[effect::data]),
];

#[arguments]
pub struct Target {
    url: String,
}

/// Milliseconds by component, such as `gwappdb`.
type Statistics = BTreeMap<String, i64>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Measurement {
    url: String,
    status_code: u16,
    wall_clock_ms: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    client_wait_ms: Option<i64>,
    statistics: Statistics,
    response_bytes: usize,
    verdict: Bottleneck,
}

#[derive(Serialize)]
struct Bottleneck {
    bound: &'static str,
    note: &'static str,
}

/// time split of url, an OData path.
#[action(effects(data), idempotent)]
pub fn odata_perf(Target { url }: Target) -> Result<Output> {
    let (url, request) = (url.trim(), probe(url.trim())?);
    refuse_function_import(&request.path.clone().into_segments())?;
    let started = context::now();
    let reply = adt::send(request)?.ok()?;
    let elapsed = context::now().duration_since(started).unwrap_or_default();
    let wall_clock_ms = i64::try_from(elapsed.as_millis()).unwrap_or(i64::MAX);

    let pairs = reply.header(STATISTICS).unwrap_or_default().split(',').filter_map(|pair| pair.split_once('='));
    let figures = pairs.filter_map(|(name, ms)| Some((name.trim().to_owned(), ms.trim().parse::<u32>().ok()?.into())));
    let statistics: Statistics = figures.collect();
    let total = statistics.get("gwtotal").or(statistics.get("total"));
    Output::json(&Measurement {
        url: format!("{url}{}{STATISTICS}=true", if url.contains('?') { '&' } else { '?' }),
        status_code: reply.status,
        wall_clock_ms,
        client_wait_ms: total.map(|total| (wall_clock_ms - total).max(0)),
        response_bytes: reply.body.len(),
        verdict: bottleneck(&statistics),
        statistics,
    })
}

fn probe(url: &str) -> Result<Request> {
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let segments: Vec<_> = path.split_terminator('/').skip(1).map(percent_decode).collect();
    let is_odata = path.starts_with("/sap/opu/odata4/") || path.starts_with("/sap/opu/odata/") && segments.len() > 5;
    if !is_odata || url.contains('#') {
        return Err(Error::invalid_argument(format!("`{url:.200}` is not the path of an OData resource")).with_hint(
            "leave out the host, as in /sap/opu/odata/sap/ZSHOP_SRV/Orders?$top=20 or /sap/opu/odata4/...",
        ));
    }
    let mut request = Request::get(AdtPath::from_segments(segments));
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        match (percent_decode(name).as_str(), percent_decode(value)) {
            // A URL from a browser has these, and the host sets them itself.
            (STATISTICS | "sap-language", _) => {}
            ("sap-client", client) if client == system::client()? => {}
            ("sap-client", client) => {
                return Err(Error::invalid_argument(format!(
                    "the URL is for client {client:.10}, which is not SAP_CLIENT"
                )));
            }
            (name, value) if PARAMETERS.contains(&name) => request = request.query(name, value),
            (name, _) => {
                return Err(Error::invalid_argument(format!("the URL may not have the parameter `{name:.60}`"))
                    .with_hint("only entities are read, with OData's own options such as $filter and $top"));
            }
        }
    }
    Ok(request.query(STATISTICS, true))
}

/// In OData V2 a function import can change data on a GET, and only the service's metadata tells it from an entity set.
fn refuse_function_import(segments: &[String]) -> Result<()> {
    let Some((service, [resource, ..])) = segments.split_at_checked(5).filter(|_| segments[2] == "odata") else {
        return Ok(());
    };
    let name = resource.split('(').next().unwrap_or_default();
    if name == "$metadata" {
        return Ok(());
    }
    let path = AdtPath::from_segments(service.to_vec()).join("$metadata");
    let metadata = adt::send(Request::get(path).accept("application/xml"))?.xml()?;
    if metadata.select("DataServices/Schema/EntityContainer/EntitySet").iter().any(|set| set.plain("Name") == name) {
        return Ok(());
    }
    Err(Error::invalid_argument(format!("`{name:.80}` is not an entity set of {}", service[4]))
        .with_hint("check its letter case; a function import is never called, because it may change data"))
}

fn bottleneck(statistics: &Statistics) -> Bottleneck {
    let ms = |name| statistics.get(name).copied().unwrap_or_default();
    // Of equals, the last one wins.
    let parts = [
        (ms("icfauth"), "auth", "Logging on takes longest."),
        // 7.50 reports the framework as the hub.
        (ms("gwfw").max(ms("gwhub")), "framework", "The Gateway takes longest. Measure again, with its caches warm."),
        (ms("gwapp") - ms("gwappdb"), "app", "The service's ABAP code takes longest. Profile it with trace_start."),
        (ms("gwappdb"), "db", "The database takes longest. See the view with cds_sql, or use set_sql_trace_state."),
    ];
    match parts.into_iter().max_by_key(|(ms, ..)| *ms) {
        Some((1.., bound, note)) => Bottleneck { bound, note },
        _ => Bottleneck { bound: "unknown", note: "SAP's statistics do not split the time. Use trace_start." },
    }
}

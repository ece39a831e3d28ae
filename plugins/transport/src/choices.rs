//! The layers and targets that a new request can have.

use adtbox_sdk::reply::transport::Choice;
use adtbox_sdk::serde_json::json;
use adtbox_sdk::{Error, Output, Request, Result, action, adt, code};

/// values for transportLayer.
#[action(effects(read), idempotent)]
pub fn layers() -> Result<Output> {
    let layers = read(Choice::layers_request(), "layers")?;
    let summary = match layers.iter().filter(|layer| layer.target.is_some()).count() {
        0 => format!("{} transport layer(s), and none has a target, so new requests are local.", layers.len()),
        routed => format!("{} transport layer(s); {routed} carry a target.", layers.len()),
    };
    Output::json(&json!({ "transportLayers": layers, "summary": summary }))
}

/// values for target.
#[action(effects(read), idempotent)]
pub fn targets() -> Result<Output> {
    let named = read(Choice::targets_request(), "targets")?.into_iter().filter(|choice| !choice.name.is_empty());
    let targets: Vec<_> = named.map(|choice| Choice { target: None, ..choice }).collect();
    let summary = match targets.len() {
        0 => "This system has no transport target, so new requests are local.".to_owned(),
        count => format!("{count} valid transport target(s)."),
    };
    Output::json(&json!({ "transportTargets": targets, "summary": summary }))
}

fn read(request: Request, what: &str) -> Result<Vec<Choice>> {
    Choice::parse_all(adt::send(request)?).map_err(|error| match error {
        error if error.is_absent() => {
            Error::new(code::CAPABILITY_NOT_AVAILABLE, format!("this release does not list its transport {what}"))
                .with_hint("create the request for a package, whose layer then decides the target")
        }
        error => error,
    })
}

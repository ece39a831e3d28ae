//! A plugin with dependencies, routes and settings, which passes on whatever it is told to.

use adtbox_sdk::declare::effect;
use adtbox_sdk::serde_json::{self, Value, json};
use adtbox_sdk::{
    AdtPath, Error, Output, Plugin, Request, Result, Route, Setting, Tool, action, adt, arguments, context, tools,
};

#[arguments]
struct Raw {
    method: String,
    /// Segments from the server's root.
    path: Vec<String>,
    /// Each as `key=value`.
    query: Option<Vec<String>>,
    body: Option<String>,
    /// Send it as one of several concurrent reads.
    #[arg(default = false)]
    concurrently: bool,
}

/// Send any request, and give the body of a successful reply.
#[action(effects(read))]
fn send(raw: Raw) -> Result<Output> {
    let mut request = Request::new(&raw.method, AdtPath::from_segments(raw.path));
    for (key, value) in raw.query.iter().flatten().filter_map(|pair| pair.split_once('=')) {
        request = request.query(key, value);
    }
    if let Some(body) = raw.body {
        request = request.body("application/json", body);
    }
    let [reply] = if raw.concurrently { adt::send_each([request]) } else { [adt::send(request)] };
    Output::json(&json!({ "body": reply?.text()? }))
}

/// The same, from an action that may read table contents.
#[action(effects(data))]
fn send_as_analyst(raw: Raw) -> Result<Output> {
    send(raw)
}

/// The same, from an action that may write.
#[action(effects(write))]
fn send_as_writer(raw: Raw) -> Result<Output> {
    send(raw)
}

/// The same, from an action that may run tests.
#[action(effects(test))]
fn send_as_tester(raw: Raw) -> Result<Output> {
    send(raw)
}

/// The same, from an action that may run code.
#[action(effects(execute))]
fn send_as_runner(raw: Raw) -> Result<Output> {
    send(raw)
}

#[arguments]
struct Calls {
    /// A JSON array of pairs, each a tool and its arguments.
    calls: String,
}

/// Call each tool whatever came of the one before, and end as the last one does.
#[action(effects(read))]
fn call(given: Calls) -> Result<Output> {
    let calls: Vec<(String, Value)> =
        serde_json::from_str(&given.calls).map_err(|error| Error::invalid_argument(error.to_string()))?;
    let mut text = Ok(String::new());
    for (tool, arguments) in calls {
        text = tools::call(&tool, &arguments).map(|reply| reply.text);
    }
    Output::json(&json!({ "text": text? }))
}

/// The same, from an action that may write.
#[action(effects(write))]
fn call_as_writer(given: Calls) -> Result<Output> {
    call(given)
}

/// Call this action.
#[action]
fn recurse() -> Result<Output> {
    Ok(Output::text(tools::call("Custom_Courier", &json!({ "action": "recurse" }))?.text))
}

#[arguments]
struct Name {
    name: String,
}

/// Give the value of a setting.
#[action]
fn setting(given: Name) -> Result<Output> {
    Output::json(&json!({ "value": context::setting(&given.name) }))
}

adtbox_sdk::export! {
    Plugin::new("courier", "Passes requests and calls on")
        .tools(&[Tool::new(
            "Custom_Courier",
            "Pass something on.",
            &[SEND, SEND_AS_ANALYST, SEND_AS_WRITER, SEND_AS_TESTER, SEND_AS_RUNNER, CALL, CALL_AS_WRITER, RECURSE, SETTING],
        )])
        .dependencies(&["SAPRead", "SAPWrite", "Custom_Unruly", "Custom_Courier"])
        .settings(&[Setting::new("depot", "Where parcels start.").default("main"), Setting::new("van-size", "In litres.")])
        .routes(&[
            Route::new("GET", "/sap/bc/rest/zparcels/{id}").parameters(&["$top"]),
            Route::new("POST", "/sap/bc/rest/zparcels"),
            Route::new("GET", "/sap/opu/odata/sap/ZSHOP/Orders({key})").effects(&[effect::data]),
        ])
}

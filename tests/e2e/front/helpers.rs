//! What several topics share.

use std::fs;
use std::time::Duration;

use adtbox_sim::{Fault, FaultAction, Options, Profile};
use serde_json::Value;

use crate::support::{Env, Run, workspace};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn on(profile: Profile) -> Env {
    Env::with(Options { profile, ..Options::default() })
}

/// A file that the demo system was made from.
pub fn demo_source(file: &str) -> String {
    fs::read_to_string(workspace().join("sdk/sim/demo").join(file)).unwrap()
}

/// SAP takes the request and does not answer while the test runs.
pub fn stall(needle: &str) -> Fault {
    Fault::on("*", needle, FaultAction::Delay(Duration::from_secs(3600)))
}

pub fn has_asked_for(env: &Env, needle: &str) -> bool {
    env.sap.requests().iter().any(|request| request.path.contains(needle))
}

#[track_caller]
pub fn assert_nothing_sent(env: &Env) {
    assert_eq!(env.sap.requests(), []);
}

/// A query parameter of the last request that has it.
pub fn last_param(env: &Env, name: &str) -> Option<String> {
    env.sap.requests().iter().rev().find_map(|request| request.param(name).map(String::from))
}

/// The first text block of an MCP result.
#[track_caller]
pub fn text_of(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}

#[track_caller]
pub fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("not JSON ({error}): {text}"))
}

/// One text field of each object in a JSON array.
#[track_caller]
pub fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}

pub fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

/// Source as printed, which ends in one more newline than the source itself.
#[track_caller]
pub fn assert_prints(run: &Run, source: &str) {
    assert_eq!((run.code, run.stdout.trim_end()), (0, source.trim_end()), "{run:#?}");
}

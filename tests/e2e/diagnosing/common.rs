//! What the topics share.

use adtbox_sim::{Fault, FaultAction, LoggedRequest, Options, Profile};
use serde_json::Value;

use crate::support::{Env, Run};

pub const DENIED: &str = "POLICY_DENIED";
pub const INVALID: &str = "INVALID_ARGUMENT";
pub const UNAVAILABLE: &str = "CAPABILITY_NOT_AVAILABLE";
pub const UNREADABLE: &str = "SAP_INVALID_RESPONSE";

pub fn on(profile: Profile) -> Env {
    Env::with(Options { profile, ..Options::default() })
}

pub fn with_data(env: Env) -> Env {
    env.set("SAP_ALLOW_DATA_PREVIEW", "true")
}

pub fn diagnose(env: &Env, action: &str, mut arguments: Value) -> Run {
    arguments["action"] = action.into();
    env.call("SAPDiagnose", arguments)
}

/// From now on, SAP answers this, and only this, differently.
pub fn answer(env: &Env, needle: &str, action: FaultAction) {
    env.sap.clear_faults();
    env.sap.inject(Fault::on("*", needle, action));
}

#[track_caller]
pub fn last_request(env: &Env, needle: &str) -> LoggedRequest {
    env.sap.requests().into_iter().rfind(|request| request.path.contains(needle)).expect("such a request")
}

#[track_caller]
pub fn assert_nothing_sent(env: &Env) {
    assert_eq!(env.sap.requests(), []);
}

/// One text field of each object in a JSON array.
#[track_caller]
pub fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}

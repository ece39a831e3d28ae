//! Releasing an object as an API.

use adtbox_sim::{Fault, FaultAction, Profile};
use serde_json::{Value, json};

use super::*;

fn set(env: &Env, arguments: Value) -> Run {
    manage(env, "set_api_state", arguments)
}

fn scratch() -> Value {
    json!({ "name": "zcl_scratch" })
}

#[test]
fn a_release_is_previewed_made_once_and_taken_back() {
    let env = allowing("$TMP");
    let preview = set(&env, dry(scratch()));
    let plan = preview.json()["planId"].clone();
    assert!(diffs(preview).contains("+state: RELEASED\n+useInSAPCloudPlatform: true\n useInKeyUserApps: false"));
    assert_eq!(env.sap.mutations(), []);
    let released = set(&env, with(scratch(), "planId", plan)).ok().json();
    assert_eq!(json!([released["changed"], released["contracts"][0]["state"]]), json!([true, "RELEASED"]));
    assert_eq!(set(&env, scratch()).ok().json()["changed"], false);
    assert_eq!(env.sap.mutations().len(), 1);
    let back = json!({ "objectUri": "/sap/bc/adt/oo/classes/zcl_scratch", "apiState": "not_released" });
    assert_eq!(set(&env, back).ok().json()["isAnyContractReleased"], false);
    env.line("history").ok().says("set contract C1 of CLAS ZCL_SCRATCH to NOT_RELEASED");
}

/// SET-13, SET-14, FF-1
#[test]
fn the_package_and_the_request_must_be_allowed() {
    let env = allowing("/ACME/CORE").set("SAP_ALLOWED_TRANSPORTS", EMPTY);
    let order = json!({ "name": "/ACME/CL_ORDER" });
    set(&env, scratch()).fails(DENIED, &["Operations on package '$TMP' are blocked"]);
    set(&env, order.clone()).fails("TRANSPORT_REQUIRED", &[]);
    set(&env, with(order.clone(), "transport", BUSY)).fails(DENIED, &[BUSY]);
    assert_eq!(env.sap.mutations(), []);
    assert_eq!(set(&env, with(order, "transport", EMPTY)).ok().json()["objectName"], "/ACME/CL_ORDER");
    assert_eq!(env.sap.mutations()[0].param("request"), Some(EMPTY));
}

#[test]
fn what_cannot_be_released_changes_nothing() {
    let env = Env::new().writable();
    set(&env, with(scratch(), "contract", "C0")).fails(INVALID, &["C1, C4"]);
    set(&env, json!({ "name": "ZHELLO" })).fails(INVALID, &["objectType"]);
    set(&env, json!({ "objectUri": "/sap/bc/adt/runtime/dumps" })).fails(INVALID, &["no object of a known type"]);
    set(&env, json!({ "name": "ZCL_MISSING" })).fails("NOT_FOUND", &["ZCL_MISSING"]);
    assert_eq!(env.sap.mutations(), []);
    set(&on(Profile::Nw750).writable(), scratch()).fails(UNAVAILABLE, &[]);
}

#[test]
fn a_state_that_sap_did_not_take_is_no_success() {
    let env = Env::new().writable();
    env.sap.inject(Fault::on("PUT", "apireleases", FaultAction::status(200)));
    set(&env, scratch()).fails("CHANGE_UNVERIFIED", &["state: NOT_RELEASED"]);
}

//! What one caller does must not stop the others.

use std::time::Duration;

use adtbox_sim::{Fault, FaultAction};
use serde_json::{Value, json};

use super::client::*;
use crate::support::{Env, wait_until};

const UNRULY: &str = "Custom_Unruly";

fn unruly() -> Env {
    with_keys(Env::new().with_plugin("unruly"))
}

fn components() -> Value {
    json!({ "action": "send", "path": ["sap", "bc", "adt", "system", "components"] })
}

#[test]
fn a_caller_whose_plugins_spin_waits_for_its_own_turn_and_others_do_not() {
    let env = unruly().set("ADTBOX_MAX_CALLS_PER_CALLER", "2").set("ARC1_MCP_HTTP_RATE_LIMIT", "0");
    let server = Server::start(env);
    server.reads(DEVELOPER);
    server.call(VIEWER, UNRULY, json!({ "action": "shout", "count": 1 }));
    let spinning = [(); 3].map(|()| server.start_call(VIEWER, UNRULY, json!({ "action": "spin" })));
    let has_open =
        |count: u8| server.get("/metrics", ADMIN).body.contains(&format!("adtbox_tool_calls_open {count}\n"));
    let spins = || server.events("tool_call_start").iter().filter(|event| event["args"]["action"] == "spin").count();
    wait_until("they spin", || has_open(3) && spins() >= 2);
    server.reads(DEVELOPER);
    assert_eq!(spins(), 2);
    drop(spinning);
    wait_until("hanging up has ended them", || has_open(0));
    server.reads(VIEWER);
}

#[test]
fn a_slow_request_after_a_pause_does_not_hold_up_the_next() {
    let server = Server::start(unruly());
    // For so long is a logon trusted, and after that it is proven by one request at a time.
    std::thread::sleep(Duration::from_secs(31));
    server
        .env
        .sap
        .inject(Fault::on("GET", "system/components", FaultAction::Delay(Duration::from_secs(3600))).times(1));
    let _slow = server.start_call(VIEWER, UNRULY, components());
    wait_until("SAP was asked", || !server.env.sap.requests().is_empty());
    server.reads(DEVELOPER);
    assert_eq!(server.events("tool_call_end").len(), 1);
}

/// SET-25
#[test]
fn a_rejection_by_one_service_fails_that_call_alone() {
    let server = Server::start(unruly());
    let redirect =
        FaultAction::Reply { status: 302, headers: vec![("location".into(), "/logon".into())], body: String::new() };
    for action in [FaultAction::status(401), FaultAction::LogonPage, redirect] {
        server.env.sap.inject(Fault::on("GET", "system/components", action).times(1));
        assert_eq!(code_of(&server.call(VIEWER, UNRULY, components())), "SAP_AUTH_ERROR");
        server.get("/ready", "").is(200, "ready");
        server.env.sap.clear_requests();
        server.reads(DEVELOPER);
        let logon = &server.env.sap.requests()[0];
        assert_eq!((logon.path.as_str(), logon.header("cookie")), ("/sap/bc/adt/core/discovery", None));
    }
}

/// SET-25
#[test]
fn a_password_that_has_become_wrong_is_tried_once_more_and_never_again() {
    let server = Server::start(with_keys(Env::new()));
    server.reads(VIEWER);
    server.env.sap.clear_requests();
    server.env.sap.inject(Fault::on("*", "/sap/", FaultAction::status(401)));
    assert_eq!(code_of(&server.call(VIEWER, "SAPRead", hello())), "SAP_AUTH_ERROR");
    let before = server.env.sap.requests().len();
    for call in [(); 6].map(|()| server.start_call(DEVELOPER, "SAPRead", hello())) {
        assert_eq!(code_of(&Reply::from(call).result()), "SAP_AUTH_ERROR");
    }
    assert_eq!(server.env.sap.requests().len(), before + 1);
    server.get("/ready", "").is(503, "rejected the logon");
    server.get("/health", "").is(200, "ok");
}

/// SET-25
#[test]
fn a_password_that_is_wrong_from_the_start_is_tried_once() {
    let server = Server::start(with_keys(Env::new()).set("SAP_PASSWORD", "wrong"));
    assert_eq!(code_of(&server.call(VIEWER, "SAPRead", hello())), "SAP_AUTH_ERROR");
    assert_eq!(server.env.sap.failed_logons(), 1);
    server.get("/ready", "").is(503, "unavailable");
}

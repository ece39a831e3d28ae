//! Each kind of change, with a fault at each of its requests in turn.

use std::collections::HashSet;

use adtbox_sim::{Fault, FaultAction};
use serde_json::{Value, json};

use super::*;

/// TOOL-5, FF-12, FF-14
fn survives_faults(tool: &str, arguments: Value, prepare: fn(Env) -> Env) {
    let start = || {
        let env = prepare(Env::new().writable());
        env.sap.clear_requests();
        env
    };
    let clean = start();
    clean.call(tool, arguments.clone()).ok();
    let (requests, mutations) = (clean.sap.requests(), clean.sap.mutations());
    for (at, request) in requests.iter().enumerate() {
        for action in [FaultAction::status(500), FaultAction::DropReply] {
            let env = start();
            env.sap.inject(Fault::on("*", "", action.clone()).skip(at).times(1));
            let run = env.call(tool, arguments.clone());
            let context = format!("{action:?} at {} {}: {run:#?}", request.method, request.path);
            let mut seen = HashSet::new();
            assert!(env.sap.mutations().into_iter().all(|it| seen.insert((it.method, it.path, it.query))), "{context}");
            assert!(env.sap.locks().is_empty() || run.stdout.contains("A lock may remain"), "{context}");
            let is_change = mutations.contains(request) && request.param("_action").is_none();
            if is_change && !request.path.contains("quickfixes") && matches!(action, FaultAction::DropReply) {
                assert_eq!(run.json()["error"]["code"], "OUTCOME_UNKNOWN", "{context}");
            }
            let is_done =
                |it: &adtbox_sim::LoggedRequest| it.param("_action").is_none() && !it.path.contains("quickfixes");
            let has_changed = env.sap.mutations().iter().any(|it| is_done(it) && it.status.is_some_and(|it| it < 300));
            let says_so = ["Already done", "OUTCOME_UNKNOWN"].iter().any(|text| run.stdout.contains(text));
            assert!(if run.code == 0 { has_changed } else { !has_changed || says_so }, "{context}");
        }
    }
}

fn manages(action: &str, arguments: Value, prepare: fn(Env) -> Env) {
    survives_faults("SAPManage", with(arguments, "action", action), prepare);
}

#[test]
fn creating_and_deleting_a_package() {
    manages("create_package", new_package("$A", "$TMP"), |env| env);
    manages("delete_package", json!({ "name": "$A" }), |env| {
        manage(&env, "create_package", new_package("$A", "$TMP")).ok();
        env
    });
}

#[test]
fn moving() {
    manages("change_package", with(move_of("PROG", "ZHELLO", "$TMP", "ZDEMO"), "transport", EMPTY), |env| env);
}

#[test]
fn setting_an_api_state() {
    manages("set_api_state", json!({ "name": "ZCL_SCRATCH" }), |env| env);
}

#[test]
fn changing_the_launchpad() {
    launchpad::changes().into_iter().for_each(|(action, arguments)| manages(action, arguments, |env| env));
}

#[test]
fn renaming() {
    survives_faults("SAPRefactor", with(greet(), "action", "rename"), |env| env);
}

#[test]
fn saving_a_quick_fix() {
    survives_faults("SAPRefactor", with(fixing::first_fix(), "action", "quickfix"), fixing::unfinished);
}

/// TOOL-5
#[test]
fn a_busy_system_is_not_asked_twice() {
    let env = Env::new().writable();
    env.sap.inject(Fault::on("POST", "packages", FaultAction::status(503)));
    env.sap.inject(Fault::on("POST", "Catalogs", FaultAction::status(429)));
    env.sap.inject(Fault::on("POST", "step=execute", FaultAction::status(503)));
    manage(&env, "create_package", new_package("$A", "$TMP")).fails("OUTCOME_UNKNOWN", &["create DEVC $A"]);
    manage(&env, "flp_create_catalog", json!({ "domainId": "ZA", "title": "a" }))
        .fails("OUTCOME_UNKNOWN", &["catalog ZA"]);
    refactor(&env, "rename", greet()).fails("OUTCOME_UNKNOWN", &["rename greet to welcome"]);
    assert_eq!(env.sap.mutations().len(), 3);
}

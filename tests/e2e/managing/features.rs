//! The feature probe.

use adtbox_sim::{COLLEAGUE, Fault, FaultAction, Profile};
use serde_json::{Value, json};

use super::{manage, on};
use crate::support::Env;

fn ask(env: &Env, action: &str) -> Value {
    manage(env, action, json!({})).ok().json()
}

fn available(found: &Value) -> Vec<&str> {
    let all = ["abapGit", "amdp", "flp", "gcts", "hana", "rap", "transport", "ui5", "ui5repo"];
    all.into_iter().filter(|id| found[id]["available"].as_bool().unwrap()).collect()
}

fn asked_for(env: &Env, needle: &str) -> usize {
    env.sap.requests().iter().filter(|request| request.path.contains(needle)).count()
}

#[test]
fn the_probe_tells_the_releases_apart() {
    let current = ask(&Env::new(), "probe");
    assert_eq!(json!([current["abapRelease"], current["systemType"]]), json!(["758", "onprem"]));
    assert!(
        ["flp", "gcts", "hana", "rap", "transport"].iter().all(|id| available(&current).contains(id)),
        "{current:#}"
    );
    assert_eq!(current["hana"]["message"], "HANA database is available: the component S4CORE is installed");
    assert_eq!(current["authProbe"], json!({ "searchAccess": true, "transportAccess": true }));
    let old = ask(&on(Profile::Nw750), "probe");
    assert!(["flp", "gcts", "hana"].iter().all(|id| !available(&old).contains(id)), "{old:#}");
    assert_eq!(ask(&on(Profile::Btp), "probe")["systemType"], "btp");
    assert_eq!(ask(&Env::new().set("SAP_SYSTEM_TYPE", "btp"), "probe")["systemType"], "btp");
}

/// CLI-15
#[test]
fn features_are_cached_for_each_user_until_the_next_probe() {
    let env = Env::new();
    let first = ask(&env, "features");
    env.sap.clear_requests();
    env.sap.inject(Fault::on("GET", "PAGE_BUILDER_CUST", FaultAction::status(404)));
    assert_eq!(ask(&env, "features"), first);
    assert_eq!(env.sap.requests(), []);
    assert_eq!(ask(&env, "probe")["flp"]["available"], false);
    assert_eq!(ask(&env, "features")["flp"]["available"], false);
    env.sap.clear_faults();
    assert_eq!(ask(&env.set("SAP_USER", COLLEAGUE), "features")["flp"]["available"], true);
}

/// SAP_FEATURE_*
#[test]
fn only_401_403_and_404_mean_absent() {
    for (status, is_there) in
        [(200, true), (400, true), (405, true), (500, true), (401, false), (403, false), (404, false)]
    {
        let env = Env::new();
        env.sap.inject(Fault::on("GET", "ABAP_REPOSITORY_SRV", FaultAction::status(status)));
        assert_eq!(ask(&env, "probe")["ui5repo"]["available"], is_there, "{status}");
    }
}

/// SAP_FEATURE_*
#[test]
fn a_setting_decides_without_asking_sap() {
    let names = ["ABAPGIT", "GCTS", "RAP", "AMDP", "UI5", "UI5REPO", "FLP", "TRANSPORT", "HANA"];
    for (mode, count) in [("ON", 9), ("off", 0)] {
        let env = names.iter().fold(Env::new(), |env, name| env.set(&format!("SAP_FEATURE_{name}"), mode));
        let found = ask(&env, "probe");
        assert_eq!(available(&found).len(), count);
        assert_eq!(json!([found["amdp"]["mode"], found["amdp"]["probedAt"]]), json!([mode.to_lowercase(), null]));
        assert_eq!(["amdp", "/opu/", "abapgit", "hanainfo"].map(|needle| asked_for(&env, needle)), [0; 4]);
        // The cache has no answer for it, so SAP is asked now.
        assert_eq!(ask(&env.unset("SAP_FEATURE_FLP"), "features")["flp"]["mode"], "auto");
    }
}

#[test]
fn a_refused_search_is_reported_with_its_reason() {
    let env = Env::new();
    env.sap.inject(Fault::on("GET", "textsearch", FaultAction::status(501)));
    env.sap.inject(Fault::on("GET", "user=__PROBE__", FaultAction::status(403)));
    let found = ask(&env, "probe");
    assert_eq!(
        found["textSearch"],
        json!({ "available": false, "reason": "the text search cannot be used: SAP answered 501" })
    );
    assert_eq!(
        json!([found["authProbe"]["searchAccess"], found["authProbe"]["transportAccess"]]),
        json!([true, false])
    );
}

#[test]
fn a_probe_that_did_not_run_is_an_error_and_is_not_kept() {
    let env = Env::new();
    env.sap.inject(Fault::on("GET", "amdp/debugger", FaultAction::Drop));
    manage(&env, "probe", json!({})).fails("SAP_CONNECTION_ERROR", &[]);
    env.sap.clear_faults();
    env.sap.inject(Fault::on("GET", "textsearch", FaultAction::status(504)).times(1));
    ask(&env, "features");
    env.sap.clear_requests();
    ask(&env, "features");
    assert_eq!(asked_for(&env, "textsearch"), 1);
}

/// FF-5
#[test]
fn a_wrong_password_is_tried_once() {
    let env = Env::new().set("SAP_PASSWORD", "wrong");
    manage(&env, "probe", json!({})).fails("SAP_AUTH_ERROR", &[]);
    assert_eq!(env.sap.failed_logons(), 1);
}

#[test]
fn a_gateway_that_wants_another_logon_does_not_close_adt() {
    let env = Env::new();
    env.sap.inject(Fault::on("GET", "/sap/opu/", FaultAction::status(401)));
    let mut mcp = env.mcp();
    let found = mcp.call("SAPManage", json!({ "action": "probe" }));
    assert_eq!(found["structuredContent"]["flp"]["available"], false, "{found:#}");
    assert_ne!(mcp.call("SAPRead", json!({ "type": "PROG", "name": "ZHELLO" }))["isError"], true);
}

#[test]
fn the_cache_counts_what_a_server_has_read() {
    let env = Env::new();
    let mut mcp = env.mcp();
    let asked = json!({ "action": "cache_stats" });
    assert_eq!(mcp.call("SAPManage", asked.clone())["structuredContent"]["sourceCount"], 0);
    mcp.call("SAPRead", json!({ "type": "PROG", "name": "ZHELLO" }));
    let counts = &mcp.call("SAPManage", asked)["structuredContent"];
    assert_eq!(
        json!([counts["enabled"], counts["sourceCount"], counts["inactiveListCache"]["userCount"]]),
        json!([true, 1, 1])
    );
    let off = Env::new().set("ARC1_CACHE", "none");
    assert_eq!(ask(&off, "cache_stats")["enabled"], false);
    assert_eq!(off.sap.requests(), []);
}

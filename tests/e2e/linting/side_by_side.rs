//! Calls that a plugin makes side by side share its authority and its limits.

use std::time::Duration;

use adtbox_sim::Options;
use serde_json::{Value, json};

use super::common::*;
use crate::support::{Env, Run, test_plugin};

fn with_plugins(env: Env) -> Env {
    env.set("ADTBOX_PLUGINS", ["clerk", "unruly"].map(|name| test_plugin(name).display().to_string()).join(","))
}

fn side_by_side(env: &Env, action: &str, calls: &[Value]) -> Run {
    env.run(&["--json", "clerk", action, "--calls", &json!(calls).to_string()])
}

fn read(kind: &str, name: &str) -> Value {
    json!(["SAPRead", { "type": kind, "name": name }])
}

fn unruly(action: &str, count: u32) -> Value {
    json!(["Custom_Unruly", { "action": action, "count": count }])
}

#[test]
fn the_results_are_in_order_and_a_failure_is_only_its_own() {
    let env = with_plugins(Env::with(Options { latency: Duration::from_millis(200), ..Options::default() }));
    let trap = json!(["Custom_Unruly", { "action": "hold_lock", "class": "ZCL_SCRATCH", "then": "trap" }]);
    let calls =
        [read("PROG", "ZHELLO"), read("PROG", "ZGONE"), trap, json!(["SAPSearch", {}]), read("CLAS", "ZCL_SCRATCH")];
    let replies = side_by_side(&env, "call_all", &calls).ok().json()["replies"].take();
    assert!(replies[0].to_string().contains("REPORT zhello") && replies[4].to_string().contains("CLASS zcl_scratch"));
    assert_eq!([1, 2, 3].map(|at| &replies[at]["code"]), ["NOT_FOUND", "POLICY_DENIED", "POLICY_DENIED"]);
    assert!(env.sap.peak_concurrency() > 1);
}

/// Invariant 2
#[test]
fn none_has_more_authority_than_the_caller_and_none_makes_changes() {
    let env = with_plugins(Env::new().writable());
    let update = json!(["SAPWrite", { "action": "update", "type": "PROG", "name": "ZHELLO", "source": CLEAN }]);
    side_by_side(&env, "call_all_as_writer", &[update]).ok().says("a call beside others did not declare the effect");
    side_by_side(&env, "call_all_offline", &[read("PROG", "ZHELLO")]).ok().says("did not declare the effect `read`");
    let env = env.set("SAP_DENY_ACTIONS", "SAPRead.PROG");
    side_by_side(&env, "call_all", &[read("PROG", "ZHELLO")]).ok().says("SAP_DENY_ACTIONS");
    assert_eq!(env.sap.requests(), []);
}

/// Invariant 8
#[test]
fn they_share_the_requests_the_memory_and_the_time() {
    let env = with_plugins(Env::new()).set("ADTBOX_MAX_REQUESTS", "12");
    side_by_side(&env, "call_all", &[unruly("read_many", 8)]).ok().never_says("LIMIT_EXCEEDED");
    env.sap.clear_requests();
    side_by_side(&env, "call_all", &vec![unruly("read_many", 8); 3]).fails("LIMIT_EXCEEDED", &["12 requests"]);
    assert!(env.sap.requests().len() <= 12);

    let env = with_plugins(Env::new()).set("ADTBOX_MAX_MEMORY_BYTES", "40000000");
    let shout = unruly("shout", 6_000_000);
    side_by_side(&env, "call_all", std::slice::from_ref(&shout)).ok().never_says("LIMIT_EXCEEDED");
    let replies = side_by_side(&env, "call_all", &vec![shout; 8]).ok().json()["replies"].take();
    assert!(replies.as_array().unwrap().iter().all(|reply| reply["code"] == "LIMIT_EXCEEDED"));

    let env = under_policy(with_plugins(Env::new()), "[plugins.clerk]\nmax-seconds = 1");
    let spin = json!(["Custom_Unruly", { "action": "spin" }]);
    side_by_side(&env, "call_all", &vec![spin; 3]).fails("TIMEOUT", &[]);
}

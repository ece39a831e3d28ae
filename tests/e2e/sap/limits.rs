//! Every call is bounded, and reaching a bound fails that call alone.

use serde_json::json;

use super::common::*;

/// Invariant 8
#[test]
fn a_call_that_reaches_a_limit_fails_and_the_next_one_works() {
    let cases = [
        ("ADTBOX_CALL_TIMEOUT", "3", json!({ "action": "spin" }), "TIMEOUT"),
        ("ADTBOX_MAX_MEMORY_BYTES", "16000000", json!({ "action": "grow" }), "LIMIT_EXCEEDED"),
        ("ADTBOX_MAX_OUTPUT_BYTES", "1000", json!({ "action": "shout", "count": 1001 }), "LIMIT_EXCEEDED"),
        ("ADTBOX_MAX_REQUESTS", "10", json!({ "action": "flood" }), "LIMIT_EXCEEDED"),
        ("ADTBOX_MAX_REQUESTS", "10", reads(50), "LIMIT_EXCEEDED"),
    ];
    for (setting, value, arguments, code) in cases {
        let env = unruly();
        // Compiling the plugin must not use up the time.
        env.call(UNRULY, reads(0)).ok();
        let env = env.set(setting, value);
        let mut mcp = checked_server(&env);
        env.sap.clear_requests();
        let result = mcp.call(UNRULY, arguments);
        assert_failed(&result, code);
        assert!(result["content"][0]["text"].as_str().unwrap().contains(setting), "{result:#}");
        assert!(env.sap.requests().len() <= 10);
        assert_succeeded(&mcp.call(UNRULY, reads(10)));
    }
}

/// Invariant 8
#[test]
fn endless_loops_do_not_keep_other_calls_waiting() {
    let env = unruly();
    let mut mcp = env.mcp();
    for _ in 0..4 {
        mcp.start_call(UNRULY, json!({ "action": "spin" }));
    }
    assert_succeeded(&mcp.call(UNRULY, reads(2)));
}

/// Invariants 6 and 8
#[test]
fn the_limit_on_requests_never_costs_the_unlock() {
    let hold = json!({ "action": "hold_lock", "class": "ZCL_SCRATCH", "source": NEW_SOURCE, "then": "return" });
    let mut was_stopped_under_the_lock = false;
    for limit in 1..=5 {
        let env = unruly().writable().set("ADTBOX_MAX_REQUESTS", limit.to_string());
        env.call(UNRULY, hold.clone());
        was_stopped_under_the_lock |= steps(&env) == ["LOCK", "UNLOCK"];
        assert_no_lock(&env);
    }
    assert!(was_stopped_under_the_lock);
}

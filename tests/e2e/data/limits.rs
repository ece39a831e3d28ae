//! The budget of bytes, the slots and the compression.

use std::time::Duration;

use adtbox_sim::{Fault, FaultAction};
use serde_json::json;

use super::common::*;

const TOO_LARGE: &str = "DATA_RESPONSE_TOO_LARGE";
const MAX_BYTES: &str = "ARC1_MAX_DATAPREVIEW_RESPONSE_BYTES";
const MAX_CONCURRENT: &str = "ARC1_MAX_CONCURRENT_DATA_RESULTS";

/// TOOL-6
#[test]
fn a_reply_past_the_limit_gives_no_rows() {
    let env = open().set("ARC1_LOG_FILE", "log");
    env.sap.inject(Fault::on("POST", "freestyle", FaultAction::Oversize(1 << 40)));
    sql(&env, "SELECT * FROM t000").fails(TOO_LARGE, &[TOO_LARGE, "2097152", MAX_BYTES]);
    let [event] = &events(&env, "data_response_limited")[..] else { panic!("not one event") };
    let fields = ["tool", "limitBytes", "observedBytes", "endpointFamily"].map(|name| event[name].clone());
    assert_eq!(fields, [json!("SAPQuery"), json!(2_097_152), json!(2_097_153), json!("data-preview")]);
    assert!(event["queueWaitMs"].is_u64());
}

#[test]
fn the_limit_is_for_all_replies_of_one_call() {
    let env = open().with_plugin("analyst").set(MAX_BYTES, "5000");
    let asked = |times| json!({ "action": "with_data", "way": "contents", "text": "T000", "times": times });
    let mut mcp = env.mcp();
    for _ in 0..6 {
        assert!(mcp.call("Custom_Analyst", asked(1))["isError"] != true);
    }
    env.sap.clear_requests();
    env.call("Custom_Analyst", asked(100)).fails(TOO_LARGE, &["5000"]);
    assert!((2..6).contains(&statements(&env).len()));
}

#[test]
fn only_so_many_calls_hold_rows_at_once() {
    for (setting, peak) in [("", 2), ("1", 1)] {
        let env = open().set(MAX_CONCURRENT, setting);
        let (mut mcp, asked) = (env.mcp(), json!({ "sql": "SELECT * FROM t000" }));
        mcp.call("SAPQuery", asked.clone());
        env.sap.clear_requests();
        env.sap.inject(Fault::on("POST", "freestyle", FaultAction::Delay(Duration::from_millis(500))));
        for id in [(); 4].map(|()| mcp.start_call("SAPQuery", asked.clone())) {
            assert_eq!(mcp.result(id)["structuredContent"]["rowsReturned"], 2);
        }
        assert_eq!(env.sap.peak_concurrency(), peak);
    }
}

#[test]
fn a_limit_that_is_no_positive_number_stops_the_start() {
    for (name, value) in [(MAX_BYTES, "0"), (MAX_BYTES, "2MB"), (MAX_CONCURRENT, "-1"), (MAX_CONCURRENT, "1.5")] {
        let env = open().set(name, value);
        env.run(&["sql", "SELECT * FROM t000"]).exits(2).says(name);
        env.line("config show").exits(2).says(name);
        assert_nothing_sent(&env);
    }
}

#[test]
fn only_statements_are_compressed_and_only_on_request() {
    for (setting, packed) in [("true", &["SELECT * FROM t000"][..]), ("false", &[])] {
        let env = open().set("SAP_GZIP_DATAPREVIEW_BODY", setting);
        sql(&env, "SELECT * FROM t000").ok();
        read(&env, "TABLE_CONTENTS", "T000", json!({})).ok();
        env.line("syntax PROG ZHELLO").ok();
        let requests = env.sap.requests().into_iter().filter(|it| it.header("content-encoding") == Some("gzip"));
        assert_eq!(requests.map(|request| request.body).collect::<Vec<_>>(), packed);
    }
}

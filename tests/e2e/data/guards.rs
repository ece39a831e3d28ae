//! The switches, the family and the effects.

use serde_json::json;

use super::common::*;
use crate::support::Env;

const SELECT: &str = "SELECT * FROM t000";

/// CLI-52, CLI-55, SET-8, SET-9
#[test]
fn the_two_switches_are_independent() {
    let env = Env::new().set("SAP_ALLOW_DATA_PREVIEW", "true");
    sql(&env, SELECT).fails(DENIED, &["allowFreeSQL=false"]);
    env.run(&["sql", SELECT]).exits(1).says("allowFreeSQL=false");
    assert_nothing_sent(&env);
    assert!(env.mcp().tools().iter().all(|tool| tool["name"] != "SAPQuery"));

    let env = Env::new().set("SAP_ALLOW_FREE_SQL", "true");
    for kind in ["TABLE_QUERY", "TABLE_CONTENTS"] {
        read(&env, kind, "T000", json!({})).fails(DENIED, &["allowDataPreview=false"]);
    }
    assert_nothing_sent(&env);
    assert!(env.mcp().tools().iter().any(|tool| tool["name"] == "SAPQuery"));
}

/// SET-16
#[test]
fn the_deny_list_binds_the_command_too() {
    let env = open().set("SAP_DENY_ACTIONS", "SAPQuery,SAPRead.TABLE_CONTENTS");
    env.run(&["sql", SELECT]).exits(1).says("SAP_DENY_ACTIONS");
    read(&env, "TABLE_CONTENTS", "T000", json!({})).fails(DENIED, &["SAP_DENY_ACTIONS"]);
    assert_nothing_sent(&env);
    read(&env, "TABLE_QUERY", "T000", json!({})).ok();
}

#[test]
fn disabling_the_family_closes_rows_to_all() {
    let env = under_policy(open().with_plugin("analyst"), "[plugins]\ndisabled = [\"data\"]\n");
    sql(&env, SELECT).fails(DENIED, &["`data`"]);
    for kind in ["TABLE_QUERY", "TABLE_CONTENTS"] {
        read(&env, kind, "T000", json!({})).fails(DENIED, &["`data`"]);
    }
    env.call("Custom_Analyst", json!({ "action": "with_sql", "way": "sql", "text": SELECT }))
        .fails(DENIED, &["`data`"]);
    assert_nothing_sent(&env);
}

#[test]
fn a_plugin_reads_rows_within_its_effects() {
    let env = open().with_plugin("analyst");
    let call = |action, way, text| env.call("Custom_Analyst", json!({ "action": action, "way": way, "text": text }));
    call("as_reader", "query", "T000").fails(DENIED, &["`data`"]);
    call("as_reader", "contents", "T000").fails(DENIED, &["`data`"]);
    call("with_data", "sql", SELECT).fails(DENIED, &["`sql`"]);
    assert_nothing_sent(&env);
    for (action, way, text) in
        [("with_data", "query", "T000"), ("with_sql", "query", "T000"), ("with_sql", "sql", SELECT)]
    {
        assert_eq!(column(&call(action, way, text).ok().json(), "MANDT"), ["000", "001"]);
    }
}

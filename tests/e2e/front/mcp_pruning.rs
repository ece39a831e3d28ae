//! What leaves `tools/list` because the system lacks it.

use adtbox_sim::{Fault, FaultAction, Profile};
use serde_json::{Value, json};

use super::helpers::{column, on};
use crate::support::Env;

fn arguments_of(tools: &[Value], name: &str) -> Value {
    tools.iter().find(|tool| tool["name"] == name).unwrap()["inputSchema"]["properties"].clone()
}

fn offers(tools: &[Value], tool: &str, argument: &str, value: &str) -> bool {
    arguments_of(tools, tool)[argument]["enum"].as_array().unwrap().contains(&json!(value))
}

/// The list before and after the probe.
fn lists(env: &Env) -> [Vec<Value>; 2] {
    let mut mcp = env.mcp();
    let before = mcp.tools();
    mcp.receive(|message| message["method"] == "notifications/tools/list_changed");
    [before, mcp.tools()]
}

#[test]
fn the_abap_environment_is_not_offered_what_is_on_premise_only() {
    let declared = Env::new().writable().unset("SAP_URL").set("SAP_SYSTEM_TYPE", "btp").mcp().tools();
    let [unknown, probed] = lists(&on(Profile::Btp).writable());
    for (tools, is_listed) in [(unknown, true), (probed, false), (declared, false)] {
        for (tool, argument, value) in [
            ("SAPRead", "type", "PROG"),
            ("SAPRead", "type", "TRAN"),
            ("SAPWrite", "type", "PROG"),
            ("SAPWrite", "action", "edit_unit"),
            ("SAPContext", "type", "FUNC"),
            ("SAPDiagnose", "action", "gateway_errors"),
        ] {
            assert_eq!(offers(&tools, tool, argument, value), is_listed, "{tool} {value}");
        }
        assert_eq!(arguments_of(&tools, "SAPRead")["expand_includes"].is_object(), is_listed);
        assert!(offers(&tools, "SAPRead", "type", "CLAS") && offers(&tools, "SAPWrite", "type", "DDLS"));
    }
}

#[test]
fn features_that_the_probe_finds_absent_leave_the_list_and_stay_out_after_a_restart() {
    let env = Env::new();
    for service in ["abapgit", "cts_abapvcs", "textsearch"] {
        env.sap.inject(Fault::on("*", service, FaultAction::status(404)));
    }
    let [before, after] = lists(&env);
    for (tools, is_listed) in [(before, true), (after, false), (env.mcp().tools(), false)] {
        assert_eq!(column(&json!(tools), "name").contains(&"SAPGit"), is_listed);
        assert_eq!(offers(&tools, "SAPSearch", "searchType", "source_code"), is_listed);
    }
    let insisting = env.set("SAP_FEATURE_GCTS", "on");
    assert!(column(&json!(insisting.mcp().tools()), "name").contains(&"SAPGit"));
}

#[test]
fn on_request_the_optional_arguments_of_sapwrite_may_be_null() {
    let tools = Env::new().writable().set("ARC1_SCHEMA_NULLABLE_OPTIONALS", "on").mcp().tools();
    let write = arguments_of(&tools, "SAPWrite");
    assert_eq!((&write["action"]["type"], &write["transport"]["type"]), (&json!("string"), &json!(["string", "null"])));
    assert_eq!(arguments_of(&tools, "SAPRead")["name"]["type"], "string");
    Env::new().set("ARC1_SCHEMA_NULLABLE_OPTIONALS", "yes").line("tools").exits(2).says("one of on, off, auto");
}

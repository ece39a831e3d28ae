//! The MCP handshake and `tools/list`.

use serde_json::{Value, json};

use super::helpers::{VERSION, assert_nothing_sent, column, stall};
use crate::support::{Env, wait_until};

#[track_caller]
fn listed(env: &Env, name: &str) -> Value {
    env.mcp().tools().into_iter().find(|tool| tool["name"] == name).unwrap()
}

/// CLI-34
#[test]
fn the_handshake_names_the_server_and_the_system() {
    let mut mcp = Env::new().unset("SAP_URL").mcp();
    assert_eq!(mcp.handshake["protocolVersion"], "2025-06-18");
    assert_eq!(mcp.handshake["serverInfo"], json!({ "name": "adtbox", "version": VERSION }));
    assert!(mcp.handshake["capabilities"]["tools"].is_object());
    assert_eq!(mcp.request("ping", json!({})), json!({}));

    let env = Env::new().set("ARC1_SERVER_NAME", "dev").set("ARC1_SYSTEM_LABEL", "DEV 001");
    let handshake = env.mcp().handshake;
    assert_eq!(handshake["serverInfo"]["name"], "dev");
    assert!(handshake["instructions"].as_str().unwrap().lines().next().unwrap().contains("DEV 001"));
}

/// CLI-34
#[test]
fn a_system_label_must_be_one_short_line() {
    for label in ["two\nlines".to_owned(), "x".repeat(161)] {
        let env = Env::new().set("ARC1_SYSTEM_LABEL", label);
        env.line("serve").exits(2).says("ARC1_SYSTEM_LABEL");
        assert_nothing_sent(&env);
    }
}

/// CLI-112, tools/list
#[test]
fn the_default_list_is_small_and_holds_only_reading_tools() {
    let tools = json!(Env::new().mcp().tools());
    assert_eq!(
        column(&tools, "name"),
        [
            "SAPRead",
            "SAPSearch",
            "SAPNavigate",
            "SAPContext",
            "SAPLint",
            "SAPDiagnose",
            "SAPTransport",
            "SAPGit",
            "SAPManage"
        ]
    );
    assert!(tools.as_array().unwrap().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    assert!(tools.to_string().len() < 22_000);
}

/// tools/list
#[test]
fn annotations_follow_the_actions_that_are_listed() {
    let hints = |harms, repeats| json!({ "readOnlyHint": false, "destructiveHint": harms, "idempotentHint": repeats });
    let env = Env::new().writable();
    assert_eq!(listed(&env, "SAPWrite")["annotations"], hints(true, false));
    assert_eq!(listed(&env, "SAPActivate")["annotations"], hints(false, false));
    let env = env.set("SAP_DENY_ACTIONS", "SAPWrite.update,SAPWrite.delete*,SAPWrite.edit_*,SAPWrite.add_unit");
    assert_eq!(listed(&env, "SAPWrite")["annotations"], hints(false, false));
}

/// SET-15, tools/list
#[test]
fn denied_actions_leave_the_enum_and_an_emptied_tool_goes() {
    let env = Env::new().writable().set("SAP_DENY_ACTIONS", "SAPWrite.delete,SAPRead.VERSION*,SAPSearch.*");
    assert_eq!(
        column(&json!(env.mcp().tools()), "name"),
        [
            "SAPRead",
            "SAPNavigate",
            "SAPContext",
            "SAPWrite",
            "SAPActivate",
            "SAPRefactor",
            "SAPLint",
            "SAPDiagnose",
            "SAPTransport",
            "SAPGit",
            "SAPManage"
        ]
    );
    let actions = listed(&env, "SAPWrite")["inputSchema"]["properties"]["action"]["enum"].to_string();
    assert!(actions.contains(r#""update""#) && !actions.contains(r#""delete""#), "{actions}");
    let read = listed(&env, "SAPRead").to_string();
    assert!(read.contains("CLAS") && !read.contains("VERSION") && !read.contains("versionUri"), "{read}");
}

/// tools/list
#[test]
fn the_list_does_not_wait_for_sap() {
    let env = Env::new();
    env.sap.inject(stall("/"));
    let mut mcp = env.mcp();
    wait_until("the logon check arrived", || !env.sap.requests().is_empty());
    assert!(!mcp.tools().is_empty());
    assert!(env.sap.requests().iter().all(|request| request.status.is_none()));
    mcp.process.finish().ok().never_says("logon check failed");
}

/// FF-18
#[test]
fn every_schema_keeps_to_what_all_clients_accept() {
    fn check(schema: &Value) {
        assert!(schema["type"].is_string(), "{schema:#}");
        assert!(["$schema", "$ref", "anyOf", "oneOf", "allOf"].iter().all(|key| schema[key].is_null()), "{schema:#}");
        if schema["type"] == "array" {
            check(&schema["items"]);
        }
        for required in schema["required"].as_array().into_iter().flatten() {
            assert!(schema["properties"][required.as_str().unwrap()].is_object(), "{schema:#}");
        }
        schema["properties"].as_object().into_iter().flat_map(|fields| fields.values()).for_each(check);
    }
    for tool in Env::new().writable().with_plugin("unruly").mcp().tools() {
        assert_eq!(tool["inputSchema"]["type"], "object");
        check(&tool["inputSchema"]);
    }
}

//! Sources as MCP resources.

use serde_json::{Value, json};

use super::helpers::{column, demo_source, has_asked_for};
use crate::support::{Env, Mcp};

fn read(mcp: &mut Mcp, uri: &str) -> Value {
    let id = mcp.send("resources/read", json!({ "uri": uri }));
    mcp.receive(|message| message["id"] == id)
}

#[test]
fn a_resource_is_the_source_and_nothing_else() {
    let env = Env::new();
    let mut mcp = env.mcp();
    assert!(mcp.handshake["capabilities"]["resources"].is_object());
    // The first has a draft, and is read twice, so a tool's result would have notes.
    for (path, file) in [
        ("CLAS/ZCL_DEMO_ORDER", "zcl_demo_order.clas.abap"),
        ("clas/zcl_demo_order", "zcl_demo_order.clas.abap"),
        ("CLAS/ZCL_DEMO_ORDER?version=inactive", "zcl_demo_order.clas.inactive.abap"),
        ("CLAS/ZCL_DEMO_ORDER/testclasses", "zcl_demo_order.clas.testclasses.abap"),
        ("CLAS/%2FACME%2FCL_ORDER", "acme_cl_order.clas.abap"),
        ("FUNC/Z_DEMO_ROUND?group=ZDEMO_UTILS", "z_demo_round.func.abap"),
        ("DDLS/ZI_DEMO_ORDER", "zi_demo_order.ddls.asddls"),
    ] {
        let uri = format!("abap://source/{path}");
        let reply = read(&mut mcp, &uri);
        let content = &reply["result"]["contents"][0];
        assert_eq!(content["text"].as_str().map(str::trim_end), Some(demo_source(file).trim_end()), "{reply}");
        assert_eq!((&content["uri"], &content["mimeType"]), (&json!(uri), &json!("text/plain")));
    }
}

#[test]
fn a_source_too_long_for_a_tool_result_is_whole_as_a_resource() {
    let env = Env::new().writable();
    let source =
        format!("REPORT zhello.\n{}", "WRITE 'a line that is long enough to add up quickly'.\n".repeat(20_000));
    let mut mcp = env.mcp();
    mcp.call("SAPWrite", json!({ "action": "update", "type": "PROG", "name": "ZHELLO", "source": source }));
    let reply = read(&mut mcp, "abap://source/PROG/ZHELLO?version=inactive");
    assert!(reply["result"]["contents"][0]["text"].as_str().unwrap().trim_end() == source.trim_end());
}

#[test]
fn what_is_missing_or_no_source_is_an_error() {
    let env = Env::new().set("SAP_ALLOW_DATA_PREVIEW", "true");
    let mut mcp = env.mcp();
    for uri in ["abap://source/CLAS/ZCL_NONE", "abap://source/DDLX/ZNONE"] {
        assert_eq!(read(&mut mcp, uri)["error"]["code"], -32002, "{uri}");
    }
    for uri in ["file:///etc/passwd", "abap://source/TABLE_CONTENTS/T000", "abap://source/PROG/ZHELLO?type=DEVC"] {
        assert_eq!(read(&mut mcp, uri)["error"]["code"], -32602, "{uri}");
    }
    assert!(!has_asked_for(&env, "datapreview") && !has_asked_for(&env, "zhello"));
}

#[test]
fn a_denied_type_is_neither_offered_nor_read() {
    let env = Env::new().set("SAP_DENY_ACTIONS", "SAPRead.CLAS");
    let mut mcp = env.mcp();
    let templates = mcp.request("resources/templates/list", json!({}))["resourceTemplates"].take();
    assert_eq!(column(&templates, "uriTemplate"), ["abap://source/{type}/{name}"]);
    assert!(!templates.to_string().contains("CLAS"));
    assert_eq!(read(&mut mcp, "abap://source/CLAS/ZCL_DEMO_ORDER")["error"]["data"]["error"]["code"], "POLICY_DENIED");
    assert!(!has_asked_for(&env, "zcl_demo_order"));
}

#[test]
fn types_and_names_are_completed() {
    let env = Env::new();
    let mut mcp = env.mcp();
    let mut complete = |name: &str, value: &str| {
        let template = json!({ "type": "ref/resource", "uri": "abap://source/{type}/{name}" });
        let (argument, context) = (json!({ "name": name, "value": value }), json!({ "arguments": { "type": "CLAS" } }));
        let request = json!({ "ref": template, "argument": argument, "context": context });
        mcp.request("completion/complete", request)["completion"]["values"].take()
    };
    assert_eq!(complete("type", "dd"), json!(["DDLS", "DDLX"]));
    assert_eq!(complete("name", "zcl_demo_pri"), json!(["ZCL_DEMO_PRICING"]));
}

//! `tools/call`, and the life of the stdio server.

use std::time::Duration;

use adtbox_sim::{Fault, FaultAction, Version};
use serde_json::{Value, json};

use super::helpers::{column, has_asked_for, last_param, parsed, stall, text_of};
use crate::support::{Env, wait_until};

fn hello() -> Value {
    json!({ "type": "PROG", "name": "ZHELLO" })
}

/// TOOL-1
#[test]
fn a_result_has_compact_text_and_the_same_data_as_structured_content() {
    let env = Env::new();
    let result = env.mcp().call("SAPSearch", json!({ "query": "ZCL_DEMO*" }));
    assert_eq!(column(&result["content"], "type"), ["text"]);
    assert_eq!(text_of(&result), result["structuredContent"]["objects"].to_string());
    assert_ne!(result["isError"], true);
}

/// TOOL-1
#[test]
fn a_large_result_is_whole_and_sent_once() {
    let env = Env::new().set("ADTBOX_PLUGIN_READ__MCP_BYTES", "0");
    let source = "WRITE 'a line of a long report'.\n".repeat(8000);
    env.sap.set_source("PROG", "ZHELLO", "main", Version::Active, &source);
    let result = env.mcp().call("SAPRead", hello());
    assert!(text_of(&result).trim_end() == source.trim_end() && result["structuredContent"].is_null());
}

/// TOOL-1, CLI-39
#[test]
fn failures_are_results_and_the_server_goes_on() {
    let env = Env::new();
    let mut mcp = env.mcp();
    for (tool, arguments, code, text) in [
        ("Nonsense", json!({}), "UNKNOWN_TOOL", "Unknown tool"),
        ("SAPRead", json!({}), "INVALID_ARGUMENT", "Hint: use one of"),
        ("SAPRead", json!({ "type": "PROG", "name": "ZNOTHING" }), "NOT_FOUND", "ZNOTHING"),
        ("SAPActivate", hello(), "POLICY_DENIED", "allowWrites=false"),
    ] {
        let result = mcp.call(tool, arguments);
        assert_eq!((&result["isError"], &result["structuredContent"]["error"]["code"]), (&json!(true), &json!(code)));
        assert!(text_of(&result).contains(text), "{result:#}");
    }
    assert_ne!(mcp.call("SAPRead", hello())["isError"], true);
    assert_eq!(env.sap.mutations(), []);
}

/// TOOL-7
#[test]
fn a_note_comes_before_the_text_and_stays_out_of_the_source() {
    let env = Env::new();
    let result = env.mcp().call("SAPRead", json!({ "type": "CLAS", "name": "ZCL_DEMO_ORDER" }));
    let (note, source) = text_of(&result).split_once("\n\n").unwrap();
    assert!(note.starts_with("Note: ") && note.contains("inactive draft"), "{note}");
    assert_eq!(result["structuredContent"]["source"], source);
}

/// FF-19, TOOL-3
#[test]
fn filler_arguments_count_as_absent() {
    let env = Env::new().set("ARC1_CACHE", "none");
    let mut mcp = env.mcp();
    let plain = mcp.call("SAPRead", hello());
    let filled = json!({
        "type": "PROG", "name": "ZHELLO", "version": "", "group": null, "versionUri": " ", "include": "definitions",
        "maxResults": "invented", "expand_includes": false, "grep": "",
    });
    assert_eq!(mcp.call("SAPRead", filled), plain);

    mcp.call("SAPSearch", json!({ "query": "Z*", "searchType": "", "objectType": " ", "packageName": null }));
    assert_eq!(last_param(&env, "query").as_deref(), Some("Z*"));
    assert_eq!((last_param(&env, "objectType"), last_param(&env, "packageName")), (None, None));

    let blank = mcp.call("SAPRead", json!({ "type": "PROG", "name": " " }));
    assert!(blank["isError"] == true && text_of(&blank).contains("`name` is required"), "{blank:#}");
}

/// TOOL-3
#[test]
fn booleans_may_be_words() {
    let env = Env::new().set("ARC1_CACHE", "none");
    let mut mcp = env.mcp();
    for (words, is_expanded) in [(["true", "1", "yes"], true), (["false", "0", "no"], false)] {
        for word in words {
            let result = mcp.call("SAPRead", json!({ "type": "FUGR", "name": "ZDEMO_UTILS", "expand_includes": word }));
            assert_eq!((text_of(&result).starts_with("==="), &result["isError"]), (is_expanded, &Value::Null));
        }
    }
}

/// FF-20
#[test]
fn a_verbose_server_and_a_chatty_plugin_keep_stdout_to_json_rpc() {
    let env = Env::new().with_plugin("unruly").set("SAP_VERBOSE", "true");
    let mut mcp = env.mcp();
    assert_eq!(text_of(&mcp.call("Custom_Unruly", json!({ "action": "chatter", "count": 3 }))), "done");
    assert_eq!(mcp.unclaimed, [] as [Value; 0], "progress was not asked for");
    assert_eq!(mcp.process.finish().ok().says("logged by the plugin").never_says("\u{1b}").stdout, "");
}

/// Progress
#[test]
fn progress_rises_and_ends_before_the_result() {
    let env = Env::new().with_plugin("unruly");
    let mut mcp = env.mcp();
    let arguments = json!({ "action": "chatter", "count": 5 });
    let call = json!({ "name": "Custom_Unruly", "arguments": arguments, "_meta": { "progressToken": "mine" } });
    mcp.request("tools/call", call);
    assert!(!mcp.unclaimed.is_empty());
    for (done, notification) in (1..).zip(&mcp.unclaimed) {
        let Value::Object(params) = &notification["params"] else { panic!("{notification:#}") };
        assert_eq!(notification["method"], "notifications/progress");
        assert_eq!((&params["progressToken"], &params["message"]), (&json!("mine"), &json!("chattering")));
        assert_eq!((params["progress"].as_f64(), params["total"].as_f64()), (Some(f64::from(done)), Some(5.0)));
    }
    assert_eq!(mcp.process.finish().ok().stdout, "");
}

/// Cancellation
#[test]
fn a_cancelled_call_stops_and_neither_blocks_nor_ends_the_others() {
    let env = Env::new().set("ARC1_LOG_FILE", "audit.log");
    env.sap.inject(stall("/zhello/"));
    let mut mcp = env.mcp();
    let stalled = mcp.start_call("SAPRead", hello());
    wait_until("the read arrived", || has_asked_for(&env, "/zhello/"));
    assert_ne!(mcp.call("SAPSearch", json!({ "query": "Z*" }))["isError"], true);

    mcp.notify("notifications/cancelled", json!({ "requestId": stalled }));
    wait_until("the call ended", || std::fs::read_to_string(env.path("audit.log")).unwrap().contains("INTERRUPTED"));
    assert_ne!(mcp.call("SAPSearch", json!({ "query": "Z*" }))["isError"], true);
    assert_eq!(mcp.unclaimed, [] as [Value; 0], "a cancelled request gets no reply");
    mcp.process.finish().ok();
}

/// TOOL-1
#[test]
fn a_line_that_is_no_request_does_not_end_the_session() {
    let env = Env::new();
    let mut mcp = env.mcp();
    for line in [&b"\n"[..], b"not json\n", b"{}\r\n", b"\xff\xfe\n"] {
        mcp.process.input(line);
        assert!(!mcp.tools().is_empty());
    }
    let id = mcp.send("no/such/method", json!({}));
    assert_eq!(mcp.receive(|message| message["id"] == id)["error"]["code"], -32601);
}

/// CLI-34
#[test]
fn closing_stdin_ends_the_server_cleanly() {
    let env = Env::new();
    assert_eq!(env.line("serve").ok().stdout, "");
    assert_eq!(env.mcp().process.finish().ok().stdout, "");
}

/// CLI-34
#[test]
fn a_piped_request_gets_its_reply_even_from_a_slow_system() {
    // The second is longer than the MCP library waits by itself.
    for delay in [0, 6] {
        let env = Env::new();
        env.sap.inject(Fault::on("GET", "/source/main", FaultAction::Delay(Duration::from_secs(delay))));
        let mut mcp = env.mcp();
        let id = mcp.start_call("SAPRead", hello());
        let reply = parsed(&mcp.process.finish().ok().stdout);
        assert_eq!(reply["id"], id);
        assert!(text_of(&reply["result"]).starts_with("REPORT zhello"), "{reply:#}");
    }
}

/// CLI-34
#[test]
fn a_call_that_sap_never_answers_does_not_outlive_stdin_for_ever() {
    let env = Env::new();
    env.sap.inject(stall("/zhello/"));
    let mut mcp = env.mcp();
    mcp.start_call("SAPRead", hello());
    let reply = parsed(&mcp.process.finish().ok().stdout);
    assert_eq!(reply["result"]["structuredContent"]["error"]["code"], "INTERRUPTED");
}

/// Exit codes
#[test]
fn a_signal_ends_the_server_while_stdin_is_open() {
    let env = Env::new().set("ARC1_LOG_FILE", "audit.log");
    env.sap.inject(stall("/zhello/"));
    let mut mcp = env.mcp();
    mcp.start_call("SAPRead", hello());
    wait_until("the read arrived", || has_asked_for(&env, "/zhello/"));
    mcp.process.signal("TERM");
    wait_until("the call ended", || std::fs::read_to_string(env.path("audit.log")).unwrap().contains("INTERRUPTED"));
    mcp.process.finish().exits(130);
}

#[test]
fn a_note_never_spoils_a_json_result() {
    let env = Env::new();
    let result = env.mcp().call("SAPRead", json!({ "type": "CLAS", "name": "ZCL_DEMO_ORDER", "format": "structured" }));
    let class: serde_json::Value = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
    assert_eq!(class["metadata"]["name"], "ZCL_DEMO_ORDER");
    assert!(result["content"][1]["text"].as_str().unwrap().contains("inactive draft"));
}

/// SET-35
#[test]
fn a_secret_in_json_that_arrives_as_a_string_is_redacted() {
    let env = Env::new();
    let mut mcp = env.mcp();
    mcp.call("SAPActivate", json!({ "objects": r#"[{"name":"X","password":"hidden-value"}]"# }));
    mcp.process.finish().says("[REDACTED]").never_says("hidden-value");
}

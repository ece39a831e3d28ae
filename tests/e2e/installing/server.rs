//! A running server follows the store, and gives its clients no way to change it.

use std::net::{TcpListener, TcpStream};
use std::{fs, io, thread};

use serde_json::{Value, json};

use super::common::*;
use crate::support::{Env, Mcp, wait_until};

fn await_change(mcp: &mut Mcp) {
    mcp.receive(|message| message["method"] == "notifications/tools/list_changed");
}

fn is_listed(mcp: &mut Mcp) -> bool {
    mcp.tools().iter().any(|tool| tool["name"] == TOOL)
}

/// The build that answers, or the code of the error.
fn answer(mcp: &mut Mcp) -> Value {
    let data = &mcp.call(TOOL, json!({ "action": "greet" }))["structuredContent"];
    data.get("build").unwrap_or(&data["error"]["code"]).clone()
}

fn has_logged(env: &Env, text: &str) -> bool {
    fs::read_to_string(env.path("audit.log")).is_ok_and(|log| log.contains(text))
}

#[test]
fn each_change_is_announced_and_takes_effect() {
    let env = machine();
    env.write("next.wasm", second_build());
    let mut mcp = env.mcp();
    assert_eq!(mcp.handshake["capabilities"]["tools"]["listChanged"], true);
    assert!(!is_listed(&mut mcp));
    let steps = [
        ("install frozen.wasm --yes", "build-0001"),
        ("update frozen next.wasm", "build-0002"),
        ("disable frozen", "POLICY_DENIED"),
        ("enable frozen", "build-0002"),
        ("remove frozen", "UNKNOWN_TOOL"),
    ];
    for (line, expected) in steps {
        plugin(&env, line).ok();
        await_change(&mut mcp);
        assert_eq!(answer(&mut mcp), expected, "{line}");
        assert_eq!(is_listed(&mut mcp), expected.starts_with("build"), "{line}");
    }
}

#[test]
fn a_call_under_way_finishes_with_the_build_that_it_began_with() {
    for line in ["update frozen next.wasm", "remove frozen"] {
        // Connections to SAP wait in this listener's queue until the test forwards them.
        let held = TcpListener::bind("127.0.0.1:0").unwrap();
        let env = with_frozen().set("SAP_URL", format!("http://{}", held.local_addr().unwrap()));
        let env = env.set("ARC1_LOG_FILE", "audit.log");
        env.write("next.wasm", second_build());
        let mut mcp = env.mcp();
        let call = mcp.start_call(TOOL, json!({ "action": "look" }));
        wait_until("the call began", || has_logged(&env, "tool_call_start"));
        plugin(&env, line).ok();
        await_change(&mut mcp);
        assert_ne!(answer(&mut mcp), "build-0001");

        let sap = env.sap.address();
        thread::spawn(move || {
            for client in held.incoming().flatten() {
                let server = TcpStream::connect(sap).unwrap();
                for (mut from, mut to) in [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)]
                {
                    thread::spawn(move || io::copy(&mut from, &mut to));
                }
            }
        });
        let result = mcp.result(call);
        assert_eq!(result["structuredContent"]["replies"][0]["build"], "build-0001", "{result:#}");
    }
}

#[test]
fn a_damaged_index_leaves_the_plugins_as_they_were() {
    let env = with_frozen().set("ARC1_LOG_FILE", "audit.log");
    let mut mcp = env.mcp();
    env.write(INDEX, "{");
    wait_until("it was noticed", || has_logged(&env, "stay as they were"));
    assert_eq!(answer(&mut mcp), "build-0001");
}

#[test]
fn no_tool_manages_plugins() {
    let env = machine().writable();
    let mut mcp = env.mcp();
    for tool in mcp.tools() {
        assert!(!tool.to_string().to_lowercase().contains("plugin"), "{tool:#}");
    }
    for name in ["plugin", "plugin install", "install"] {
        let result = mcp.call(name, json!({ "action": "install", "source": "frozen.wasm", "yes": true }));
        assert_eq!(result["structuredContent"]["error"]["code"], "UNKNOWN_TOOL");
    }
    assert!(installed(&env).is_empty());
}

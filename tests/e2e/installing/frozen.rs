//! What an earlier release made must still work. Never change `tests/frozen` to make these pass.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use adtbox_sim::{Fault, FaultAction, Version};
use serde_json::{Value, json};

use super::common::*;

#[test]
fn it_still_gets_the_log_progress_clock_and_its_setting() {
    let env = with_frozen().set("ADTBOX_PLUGIN_FROZEN__GREETING", "Moin");
    let mut mcp = env.mcp();
    let call = json!({ "name": TOOL, "arguments": { "action": "greet" }, "_meta": { "progressToken": 1 } });
    let data = &mcp.request("tools/call", call)["structuredContent"];
    assert_eq!((&data["greeting"], &data["notes"]), (&json!("Moin, world"), &json!(["a note"])));
    assert!(data["before"].as_u64() > Some(1_700_000_000_000) && data["after"].is_u64(), "{data}");
    let progress = mcp.receive(|message| message["method"] == "notifications/progress");
    assert_eq!(progress["params"]["message"], "half way");
    assert_eq!(mcp.call(TOOL, json!({ "action": "nothing" }))["content"][0]["text"], "done");
    mcp.process.finish().ok().says("logged by the frozen plugin");
}

#[test]
fn it_still_reads_asks_about_the_system_and_calls_a_tool() {
    let env = with_frozen();
    let seen = act(&env, "look").ok().json();
    let facts = json!([seen["release"], seen["isCloud"], seen["hasClasses"], seen["user"]]);
    assert_eq!(facts, json!(["758", false, true, adtbox_sim::USER]));
    assert_eq!(seen["replies"][1]["code"], "POLICY_DENIED");
    let one = env.line("--json frozen get --path /sap/bc/adt/programs/programs/zhello/source/main").ok().json();
    for source in [&one["body"], &seen["replies"][0]["body"], &seen["called"]["text"][0], &seen["called"]["data"]] {
        assert!(source.as_str().unwrap().contains("REPORT zhello."), "{source}");
    }
}

#[test]
fn it_still_creates_activates_locks_and_deletes() {
    let env = with_frozen().writable();
    let source = |version| env.sap.source("PROG", "ZFROZEN", "main", version).unwrap();
    let created = env.line("--json frozen change ZFROZEN --package ZFIN --transport DEVK900020").ok().json();
    assert_eq!(created["transports"], json!(["DEVK900020"]));
    assert!(source(Version::Active).contains("REPORT zfrozen."));
    env.line("frozen lock ZFROZEN --source *locked").ok();
    assert!(source(Version::Inactive).contains("*locked"));
    env.line("frozen delete ZFROZEN").ok();
    assert!(!env.sap.exists("PROG", "ZFROZEN") && env.sap.locks().is_empty());
}

#[test]
fn it_still_gets_the_warnings_of_an_activation() {
    let env = with_frozen().writable();
    let warning = r#"<c:messages xmlns:c="http://www.sap.com/abapxml/checklist">
        <msg type="W" objDescr="Program ZHELLO"><shortText><txt>Unused</txt></shortText></msg></c:messages>"#;
    env.sap.inject(Fault::on("POST", "activation", FaultAction::xml(200, warning)));
    // The injected reply activates nothing, so no draft may be seen afterwards.
    let none = r#"<inactiveObjects xmlns="http://www.sap.com/abapxml/inactiveCtsObjects"/>"#;
    env.sap.inject(Fault::on("GET", "inactiveobjects", FaultAction::xml(200, none)));
    let message = &env.line("--json frozen change ZHELLO").ok().json()["messages"][0];
    assert_eq!(json!([message[0], message[1], message[2]]), json!(["warning", "Unused", "Program ZHELLO"]));
}

#[test]
fn an_index_of_version_1_opens_whole_with_its_signature() {
    let frozen_index = include_str!("../../frozen/installed.json");
    let env = machine().writable().set("ADTBOX_POLICY", "signed.toml");
    env.write("signed.toml", format!("[plugins]\nrequire-signature = true\ntrusted-keys = [{:?}]", public_key()));
    let files = [env.write(INDEX, frozen_index), env.write(&format!("{STORE}/{DIGEST}.wasm"), FROZEN)];
    for path in files.iter().map(Into::into).chain([env.path(STORE)]) {
        fs::set_permissions(path, fs::Permissions::from_mode(0o700)).unwrap();
    }
    assert_eq!(running_build(&env), "build-0001");
    env.line("--json frozen delete ZDEMO_REPORT").fails("POLICY_DENIED", &["frozen"]);

    plugin(&env, "disable frozen").ok();
    plugin(&env, "enable frozen").ok();
    assert_eq!(index(&env), serde_json::from_str::<Value>(frozen_index).unwrap());
    update(&env.unset("ADTBOX_POLICY"), FROZEN).fails("POLICY_DENIED", &["not signed"]);
}

//! Input that could do more, or report better, than its sender meant.

use adtbox_manifest::manifest_section;
use serde_json::json;

use crate::support::{Env, test_plugin};

#[test]
fn deleting_an_include_does_not_delete_its_class() {
    let env = Env::new().writable();
    let arguments = json!({ "action": "delete", "type": "CLAS", "name": "ZCL_SCRATCH", "include": "testclasses" });
    env.call("SAPWrite", arguments).fails("INVALID_ARGUMENT", &["whole class"]);
    assert_eq!(env.sap.mutations(), []);
}

/// Invariant 7
#[test]
fn a_dry_run_shows_a_refusal_that_the_plugin_swallows() {
    let env = Env::new().set("SAP_ALLOW_WRITES", "true").with_plugin("unruly");
    let arguments =
        json!({ "action": "rewrite", "classes": ["ZCL_FIN_TAX"], "source": "*", "stubbornTries": 2, "dryRun": true });
    let preview = env.call("Custom_Unruly", arguments).exits(3).json();
    assert_eq!((&preview["complete"], &preview["failures"][0]["code"]), (&json!(false), &json!("POLICY_DENIED")));
    assert_eq!(env.sap.mutations(), []);
}

/// Invariants 2 and 5
#[test]
fn a_plugins_command_cannot_take_a_settings_flag() {
    let mut component = std::fs::read(test_plugin("unruly")).unwrap();
    let section = manifest_section(&component).unwrap();
    let (start, length) = (section.as_ptr().addr() - component.as_ptr().addr(), section.len());
    let mut manifest: serde_json::Value = serde_json::from_slice(section).unwrap();
    manifest["tools"][0]["actions"].as_array_mut().unwrap().retain(|action| action["names"][0] == "rewrite");
    let flags =
        json!([{ "name": "allow-writes", "argument": "activate" }, { "name": "password", "argument": "createIn" }]);
    manifest["commands"] = json!([{ "name": "rw", "description": "", "tool": "Custom_Unruly", "flags": flags, "presets": { "action": "rewrite" } }]);
    component[start..start + length].copy_from_slice(format!("{:length$}", manifest.to_string()).as_bytes());

    let env = Env::new().writable().set("ADTBOX_PLUGINS", "rw.wasm");
    env.write("rw.wasm", component);
    let rewrite = r#"--json rw --classes ["ZCL_SCRATCH"] --source *"#;
    env.line(&format!("{rewrite} --allow-writes=false")).fails("POLICY_DENIED", &["allowWrites=false"]);
    env.line(&format!("{rewrite} --password hidden-value")).fails("SAP_AUTH_ERROR", &[]).never_says("hidden-value");
    assert_eq!(env.sap.mutations(), []);
}

/// SET-1
#[test]
fn a_blank_variable_does_not_lift_a_restriction_of_dotenv() {
    let env = Env::new().set("SAP_DENY_ACTIONS", "").set("SAP_ALLOWED_TRANSPORTS", " ");
    env.write(".env", "SAP_DENY_ACTIONS=SAPSearch\nSAP_ALLOWED_TRANSPORTS=DEVK9*\n");
    assert_eq!(env.line("config show --json").ok().json()["effectivePolicy"]["allowedTransports"], json!(["DEVK9*"]));
    env.line("--json search Z*").fails("POLICY_DENIED", &["SAP_DENY_ACTIONS"]);
    env.line("search Z* --allowed-transports ,").exits(2).says("only commas");
    assert!(env.sap.requests().is_empty());
}

/// SET-16
#[test]
fn denying_a_tool_that_is_not_installed_only_warns() {
    Env::new()
        .set("SAP_DENY_ACTIONS", "Custom_Gone.run")
        .line("search Z*")
        .ok()
        .says("Custom_Gone, which no plugin has");
}

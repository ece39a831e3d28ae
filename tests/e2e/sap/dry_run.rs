//! Dry runs: the same checks as a real run, and no mutation.

use adtbox_sim::Version;
use serde_json::{Value, json};

use super::common::*;
use crate::support::Env;

fn dry(arguments: Value) -> Value {
    with(arguments, "dryRun", true)
}

/// Invariant 7
#[test]
fn each_action_shows_its_real_diff_and_changes_nothing() {
    let env = Env::new().writable();
    env.sap.set_source("CLAS", "ZCL_DEMO_STOCK", "main", Version::Active, "* kept\n* active\n");
    env.sap.set_source("CLAS", "ZCL_DEMO_STOCK", "main", Version::Inactive, "* kept\n* draft\n");
    let cases = [
        ("SAPWrite", with(update_of("ZCL_DEMO_STOCK"), "source", "* kept\n* new"), " * kept\n-* draft\n+* new\n"),
        ("SAPWrite", with(update_of("ZCL_DEMO_STOCK"), "include", "testclasses"), "@@\n+* rewritten\n"),
        ("SAPWrite", with(create_of("ZCL_NEW", "$TMP"), "source", NEW_SOURCE), "@@\n+* rewritten\n"),
        ("SAPWrite", delete_of("ZCL_DEMO_STOCK"), "-* kept\n-* draft\n"),
        ("SAPActivate", json!({ "type": "CLAS", "name": "ZCL_DEMO_STOCK" }), " * kept\n-* active\n+* draft\n"),
    ];
    for (tool, arguments, lines) in cases {
        let report = env.call(tool, dry(arguments)).ok().json();
        assert_eq!((&report["dryRun"], &report["complete"]), (&json!(true), &json!(true)));
        let last = report["changes"].as_array().unwrap().last().unwrap();
        assert!(last["diff"].as_str().unwrap().contains(lines), "{report:#}");
    }
    assert_untouched(&env);
}

/// Invariant 7, TOOL-13
#[test]
fn the_preview_names_package_and_request_and_claims_no_success() {
    let env = Env::new().writable();
    env.run(&["call", "SAPWrite", "--json", &update_of("ZCL_DEMO_STOCK").to_string(), "--dry-run"])
        .ok()
        .says("Would update CLAS ZCL_DEMO_STOCK (package ZDEMO_CORE, transport DEVK900010)")
        .never_says("Successfully");
    assert_untouched(&env);
}

/// FF-2
#[test]
fn other_line_ends_are_no_difference() {
    let env = Env::new().writable();
    let source = env.sap.source("CLAS", "ZCL_SCRATCH", "main", Version::Active).unwrap().replace('\n', "\r\n");
    let report = env.call("SAPWrite", dry(with(update_of("ZCL_SCRATCH"), "source", source))).ok().json();
    assert_eq!(report["changes"][0]["diff"], "");
}

/// Invariant 7
#[test]
fn a_dry_run_is_refused_as_the_real_run_is() {
    let cases = [
        ("SAP_ALLOW_WRITES", "false", update_of("ZCL_SCRATCH"), "POLICY_DENIED"),
        ("SAP_ALLOWED_PACKAGES", "$TMP", update_of("ZCL_FIN_TAX"), "POLICY_DENIED"),
        ("SAP_ALLOWED_TRANSPORTS", "DEVK900020", update_of("ZCL_DEMO_STOCK"), "POLICY_DENIED"),
        ("SAP_DENY_ACTIONS", "SAPWrite.delete", delete_of("ZCL_SCRATCH"), "POLICY_DENIED"),
        ("SAP_ALLOWED_PACKAGES", "*", update_of("ZCL_FIN_TAX"), "TRANSPORT_REQUIRED"),
        ("SAP_ALLOWED_PACKAGES", "*", update_of("ZCL_ABSENT"), "NOT_FOUND"),
        ("SAP_ALLOWED_PACKAGES", "*", create_of("ZCL_SCRATCH", "$TMP"), "CONFLICT"),
    ];
    for (setting, value, arguments, code) in cases {
        let env = Env::new().writable().set(setting, value);
        env.call("SAPWrite", dry(arguments.clone())).exits(1).fails(code, &[]);
        assert_untouched(&env);
        env.call("SAPWrite", arguments).exits(1).fails(code, &[]);
    }
}

/// Invariant 7
#[test]
fn a_dry_run_is_incomplete_at_a_lock() {
    let env = unruly().writable();
    let hold = json!({ "action": "hold_lock", "class": "ZCL_SCRATCH", "source": NEW_SOURCE, "then": "return" });
    let report = env.call(UNRULY, dry(hold)).exits(3).json();
    assert_eq!((&report["complete"], &report["stoppedAt"]), (&json!(false), &json!("lock CLAS ZCL_SCRATCH")));
    assert_untouched(&env);
}

/// Invariant 7
#[test]
fn a_dry_run_value_that_is_not_understood_never_becomes_a_real_run() {
    let env = Env::new().writable();
    for value in [json!("maybe"), json!([true]), json!(2)] {
        env.call("SAPWrite", with(update_of("ZCL_SCRATCH"), "dryRun", value)).fails("INVALID_ARGUMENT", &["dryRun"]);
    }
    env.call("SAPWrite", with(update_of("ZCL_SCRATCH"), "dry_run", true)).fails("INVALID_ARGUMENT", &["dry_run"]);
    env.call("SAPWrite", with(update_of("ZCL_SCRATCH"), "dryRun", "true")).ok();
    assert_untouched(&env);
}

//! Lint before write.

use adtbox_sim::{Options, Profile, Version};
use serde_json::{Value, json};

use super::common::*;
use crate::support::Env;

const FAILED: &str = "LINT_FAILED";

fn update(source: &str) -> Value {
    json!({ "action": "update", "type": "PROG", "name": "ZHELLO", "source": source })
}

fn update_of_class(include: &str, source: &str) -> Value {
    json!({ "action": "update", "type": "CLAS", "name": "ZCL_SCRATCH", "include": include, "source": source })
}

fn is_saved(env: &Env, source: &str) -> bool {
    env.sap.source("PROG", "ZHELLO", "main", Version::Inactive).is_some_and(|draft| draft.trim() == source.trim())
}

/// TOOL-14
#[test]
fn what_sap_is_sure_to_reject_is_not_written() {
    let env = Env::new().writable();
    let create = json!({ "action": "create", "type": "PROG", "name": "ZBROKEN", "source": BROKEN });
    let calls = [update(BROKEN), with(update(BROKEN), "dryRun", true), create, update_of_class("testclasses", BROKEN)];
    for arguments in calls {
        env.call("SAPWrite", arguments).exits(1).fails(FAILED, &["Line 2: [parser_error]", "lintBeforeWrite=false"]);
    }
    env.call("SAPWrite", update("REPORT zhello.\nIF sy-subrc = 0.\n")).fails(FAILED, &["Line 2: [structure]"]);
    assert_eq!(env.sap.mutations(), []);
}

/// TOOL-14
#[test]
fn style_never_blocks_even_as_an_error() {
    let env = Env::new().writable();
    env.call("SAPWrite", update(UNTIDY)).ok().never_says("whitespace_end");
    let config = env.write("c.json", r#"{ "rules": { "line_length": { "length": 5 } } }"#);
    let env = env.set("SAP_ABAPLINT_CONFIG", config);
    env.call("SAPWrite", update(CLEAN)).ok().says("Lint warnings").says("Line 2: [line_length]");
    assert!(is_saved(&env, CLEAN));
}

#[test]
fn a_statement_that_the_grammar_does_not_know_is_written_with_a_warning() {
    let env = Env::new().writable();
    let source = format!("REPORT zhello.\n{}", "SELECT NEWFANGLED FROM t ( a ) INTO INTO @b.\n".repeat(12));
    env.call("SAPWrite", update(&source)).ok().says("Line 2: [parser_error]").says("more; SAPLint lists all");
    assert!(is_saved(&env, &source));
}

/// TOOL-14
#[test]
fn what_abap_cloud_forbids_blocks_only_there() {
    let source = "CLASS lcl_a IMPLEMENTATION.\n  METHOD run.\n    CALL SCREEN 100.\n  ENDMETHOD.\nENDCLASS.\n";
    let cloud = Env::with(Options { profile: Profile::Btp, ..Options::default() }).writable();
    cloud.call("SAPWrite", update_of_class("implementations", source)).fails(FAILED, &["Line 3"]);
    assert_eq!(cloud.sap.mutations(), []);
    Env::new().writable().call("SAPWrite", update_of_class("implementations", source)).ok();
}

/// SAP_LINT_BEFORE_WRITE
#[test]
fn the_call_overrides_the_setting_both_ways() {
    let env = Env::new().writable();
    env.call("SAPWrite", with(update(BROKEN), "lintBeforeWrite", false)).ok();
    assert!(is_saved(&env, BROKEN));
    let env = Env::new().writable().set("SAP_LINT_BEFORE_WRITE", "false");
    env.call("SAPWrite", with(update(BROKEN), "lintBeforeWrite", true)).fails(FAILED, &[]);
    env.call("SAPWrite", update(BROKEN)).ok().never_says("SAPLint");
    env.set("SAP_LINT_BEFORE_WRITE", "maybe").call("SAPWrite", update(CLEAN)).exits(2).says("SAP_LINT_BEFORE_WRITE");
}

#[test]
fn the_configuration_can_lift_a_block_and_a_broken_one_stops_the_write() {
    let env = Env::new().writable().set("SAP_ABAPLINT_CONFIG", "c.json");
    env.write("c.json", "{ rules: ");
    env.call("SAPWrite", update(CLEAN)).fails("CONFIG_ERROR", &["c.json"]);
    assert_eq!(env.sap.mutations(), []);
    env.write("c.json", r#"{ "rules": { "parser_error": { "severity": "Warning" } } }"#);
    env.call("SAPWrite", update(BROKEN)).ok();
}

#[test]
fn without_the_linter_a_write_says_so_unless_it_asked_for_the_lint() {
    let disabled = under_policy(Env::new().writable(), "[plugins]\ndisabled = ['lint']");
    let denied = Env::new().writable().set("SAP_DENY_ACTIONS", "SAPLint");
    for (env, cause) in [(disabled, "the family `lint` is disabled"), (denied, "SAP_DENY_ACTIONS")] {
        env.call("SAPWrite", with(update(BROKEN), "lintBeforeWrite", true))
            .exits(3)
            .fails("CHECK_INCOMPLETE", &[cause]);
        let preview = env.call("SAPWrite", with(update(BROKEN), "dryRun", true)).ok().says("was not linted");
        assert_eq!(preview.json()["complete"], true);
        assert_eq!(env.sap.mutations(), []);
        let note = env.call("SAPWrite", update(BROKEN)).ok().json()["notes"][0].to_string();
        assert!(note.contains("PROG ZHELLO was not linted") && note.contains(cause), "{note}");
        assert!(is_saved(&env, BROKEN));
    }
}

#[test]
fn the_lint_costs_no_second_try_of_a_wrong_password() {
    let env = Env::new().writable().set("SAP_PASSWORD", "wrong");
    env.call("SAPWrite", update(CLEAN)).fails("SAP_AUTH_ERROR", &[]);
    assert_eq!(env.sap.failed_logons(), 1);
}

//! Saving a quick fix.

use adtbox_sim::{Fault, FaultAction, Version};
use serde_json::{Value, json};

use super::*;

const UNFINISHED: &str = "CLASS a DEFINITION.\n  METHODS run.\nENDCLASS.\nCLASS a IMPLEMENTATION.\nENDCLASS.\n";
const FIXED: &str = "CLASS a DEFINITION.\n  METHODS run.\nENDCLASS.\nCLASS a IMPLEMENTATION.\n  METHOD run.\n\n  ENDMETHOD.\n\nENDCLASS.\n";
const NAMESPACES: &str = r#"xmlns:q="http://www.sap.com/adt/quickfixes" xmlns:a="http://www.sap.com/adt/core""#;

pub fn unfinished(env: Env) -> Env {
    env.sap.set_source("CLAS", "ZCL_SCRATCH", "main", Version::Active, UNFINISHED);
    env
}

pub fn first_fix() -> Value {
    json!({ "name": "ZCL_SCRATCH", "type": "CLAS", "line": 2, "apply": 1 })
}

fn was_locked(env: &Env) -> bool {
    env.sap.requests().iter().any(|request| request.param("_action") == Some("LOCK"))
}

fn giving_edit(uri: &str) -> Fault {
    let unit = format!(r#"<unit><content>x</content><a:objectReference a:uri="/sap/bc/adt/{uri}#start=1,0"/></unit>"#);
    let body = format!("<q:proposalResult {NAMESPACES}><deltas>{unit}</deltas></q:proposalResult>");
    Fault::on("POST", "quickfixes/proposals", FaultAction::xml(200, body))
}

#[test]
fn a_fix_is_listed_previewed_saved_and_undone() {
    let env = unfinished(allowing("$TMP"));
    env.line("refactor quickfix ZCL_SCRATCH --line 2 --col 11").ok().says("1. Add implementation for 'run'");
    refactor(&env, "quickfix", with(first_fix(), "apply", 2)).fails("NOT_FOUND", &["proposes 1"]);
    let preview = refactor(&env, "quickfix", dry(first_fix()));
    let plan = preview.json()["planId"].clone();
    assert!(diffs(preview).contains("+  METHOD run.\n"));
    assert!(!was_locked(&env));
    refactor(&env, "quickfix", with(first_fix(), "planId", plan)).ok();
    assert_eq!(draft(&env, "CLAS", "ZCL_SCRATCH", "main").unwrap(), FIXED);
    env.line("undo --yes").ok();
    assert_eq!(draft(&env, "CLAS", "ZCL_SCRATCH", "main").unwrap(), UNFINISHED);
}

#[test]
fn an_edit_in_a_closed_package_stops_the_fix() {
    let env = unfinished(allowing("$TMP"));
    env.sap.inject(giving_edit("oo/classes/zcl_fin_tax/source/main"));
    refactor(&env, "quickfix", first_fix()).fails(DENIED, &["Operations on package 'ZFIN' are blocked"]);
    assert!(!was_locked(&env));
}

#[test]
fn a_source_that_changes_meanwhile_is_not_overwritten() {
    let env = unfinished(allowing("$TMP"));
    let earlier = FaultAction::Reply { status: 200, headers: Vec::new(), body: format!("{UNFINISHED}* earlier\n") };
    env.sap.inject(Fault::on("GET", "zcl_scratch/source/main", earlier).times(1));
    refactor(&env, "quickfix", first_fix()).fails("CONFLICT", &[]);
    assert_eq!(draft(&env, "CLAS", "ZCL_SCRATCH", "main"), None);
}

#[test]
fn a_dry_run_does_not_send_a_fix_that_might_create_something() {
    let env = unfinished(allowing("$TMP"));
    let uri = "/sap/bc/adt/quickfixes/proposals/providers/refactoring/quickfixes/create_class";
    let result = format!(r#"<evaluationResult><a:objectReference a:uri="{uri}" a:name="Create"/></evaluationResult>"#);
    let body = format!("<q:evaluationResults {NAMESPACES}>{result}</q:evaluationResults>");
    env.sap.inject(Fault::on("POST", "quickfixes/evaluation", FaultAction::xml(200, body)));
    assert_eq!(refactor(&env, "quickfix", dry(first_fix())).exits(3).json()["complete"], false);
    assert_eq!(env.sap.mutations(), []);
    env.sap.inject(giving_edit("oo/classes/zcl_scratch/source/main"));
    refactor(&env, "quickfix", first_fix()).ok();
    assert_eq!(draft(&env, "CLAS", "ZCL_SCRATCH", "main").unwrap(), format!("x{UNFINISHED}"));
}

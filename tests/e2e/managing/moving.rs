//! Moving objects between packages.

use adtbox_sim::{Fault, FaultAction};
use serde_json::{Value, json};

use super::*;

fn change(env: &Env, arguments: Value) -> Run {
    manage(env, "change_package", arguments)
}

fn hello_to(package: &str) -> Value {
    with(move_of("PROG/P", "zhello", "$tmp", package), "transport", EMPTY)
}

fn moved(uri: &str, package: &str) -> String {
    let delta = format!("<changePackageDelta><newPackage>{package}</newPackage></changePackageDelta>");
    format!(r#"<affectedObject a:uri="/sap/bc/adt/{uri}">{delta}</affectedObject>"#)
}

#[test]
fn an_object_moves_after_a_preview() {
    let env = Env::new().writable();
    assert!(diffs(change(&env, dry(hello_to("ZDEMO")))).ends_with("-package: $TMP\n+package: ZDEMO\n"));
    change(&env, move_of("PROG", "ZHELLO", "$TMP", "ZDEMO")).fails("TRANSPORT_REQUIRED", &["ZDEMO"]);
    change(&env, hello_to("ZMISSING")).fails("NOT_FOUND", &["package ZMISSING"]);
    change(&env, hello_to("$TMP")).ok();
    assert_eq!(env.sap.mutations(), []);
    assert_eq!(change(&env, hello_to("ZDEMO")).ok().json()["transport"], EMPTY);
    assert_eq!(env.sap.package_of("PROG", "ZHELLO").unwrap(), "ZDEMO");
    env.line("history").ok().says("move PROG ZHELLO from $TMP to ZDEMO");
}

/// SET-13
#[test]
fn both_ends_must_be_allowed_and_sap_says_where_the_object_is() {
    let env = allowing("$TMP,ZDEMO");
    let blocked = ["Operations on package 'ZFIN' are blocked"];
    for wrap in [dry, |arguments| arguments] {
        change(&env, wrap(hello_to("ZFIN"))).fails(DENIED, &blocked);
        change(&env, wrap(move_of("CLAS", "ZCL_FIN_TAX", "$TMP", "ZDEMO"))).fails(DENIED, &blocked);
    }
    change(&env, move_of("PROG", "ZDEMO_REPORT", "$TMP", "ZDEMO")).fails("CONFLICT", &["is in package ZDEMO"]);
    change(&env, with(hello_to("ZDEMO"), "objectUri", "/sap/bc/adt/oo/classes/zcl_fin_tax"))
        .fails(INVALID, &["objectUri"]);
    change(&env, move_of("FUNC", "Z_DEMO_ROUND", "ZDEMO_CORE", "ZDEMO")).fails(INVALID, &["move the FUGR"]);
    assert_eq!(env.sap.mutations(), []);
}

#[test]
fn what_sap_would_take_along_is_checked_too() {
    let own = moved("programs/programs/zhello", "ZDEMO");
    for (affected, code) in [
        (own.clone() + &moved("oo/classes/zcl_fin_tax", "ZDEMO"), DENIED),
        (own + &moved("vit/wb/object_type/trant/object_name/Z", "ZDEMO"), DENIED),
        (moved("programs/programs/zhello", "ZFIN"), DENIED),
        (moved("oo/classes/zcl_scratch", "ZDEMO"), "SAP_INVALID_RESPONSE"),
    ] {
        let env = allowing("$TMP,ZDEMO");
        env.sap.inject(previewing(&affected));
        change(&env, hello_to("ZDEMO")).fails(code, &[]);
        assert_eq!(env.sap.mutations(), []);
    }
}

#[test]
fn a_move_that_did_not_happen_is_no_success() {
    let env = Env::new().writable();
    env.sap.inject(Fault::on("POST", "step=execute", FaultAction::status(200)));
    change(&env, hello_to("ZDEMO")).fails("CHANGE_UNVERIFIED", &["is in package $TMP"]);
}

#[test]
fn the_command_checks_every_object_before_it_moves_the_first() {
    let env = allowing("$TMP,ZDEMO/**");
    env.line("refactor move zhello ZCL_SCRATCH").ok().says("CLAS ZCL_SCRATCH is in package $TMP.");
    env.line("--json refactor move ZHELLO ZCL_FIN_TAX --package ZDEMO --transport DEVK900020").fails(DENIED, &["ZFIN"]);
    env.line("--json refactor move ZI_DEMO_ORDER --package ZDEMO").fails(INVALID, &["DDLS/DF", "--adt-type"]);
    assert_eq!(env.sap.mutations(), []);

    let line = "--json refactor move ZHELLO ZDEMO_UTILS ZHELLO --package zdemo_ui --transport DEVK900020";
    let plan = env.line(&format!("{line} --dry-run")).ok().json();
    let moved = env.line(&format!("{line} --plan {}", plan["planId"].as_str().unwrap())).ok().json();
    assert_eq!(json!([moved["objects"][1]["oldPackage"], moved["objects"][2]]), json!(["ZDEMO_CORE", null]));
    for (kind, name) in [("PROG", "ZHELLO"), ("FUNC", "Z_DEMO_ROUND")] {
        assert_eq!(env.sap.package_of(kind, name).unwrap(), "ZDEMO_UI");
    }
    env.set("SAP_DENY_ACTIONS", "SAPManage.change_package").line(line).fails(DENIED, &["SAP_DENY_ACTIONS"]);
}

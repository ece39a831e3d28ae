//! Renaming and extracting.

use adtbox_sim::{Fault, FaultAction, Version};
use serde_json::{Value, json};

use super::*;

const USES: [(&str, &str, &str); 4] = [
    ("INTF", "ZIF_DEMO_PRICING", "main"),
    ("CLAS", "ZCL_DEMO_PRICING", "main"),
    ("CLAS", "ZCL_DEMO_PRICING", "testclasses"),
    ("CLAS", "ZCL_DEMO_ORDER", "main"),
];

fn net_price() -> Value {
    json!({ "name": "zif_demo_pricing", "line": 7, "col": 14, "newName": "price_of" })
}

fn edit(uri: &str, range: &str, old: &str, more: &str) -> String {
    let delta =
        format!("<rangeFragment>{range}</rangeFragment><contentOld>{old}</contentOld><contentNew>x</contentNew>");
    let deltas = format!("<textReplaceDeltas><textReplaceDelta>{delta}</textReplaceDelta></textReplaceDeltas>");
    format!(r#"<affectedObject a:uri="/sap/bc/adt/{uri}">{deltas}{more}</affectedObject>"#)
}

#[test]
fn a_rename_reaches_every_use_and_can_be_undone() {
    let env = Env::new().writable();
    let uses = refactor(&env, "rename", with(net_price(), "newName", "")).ok().json();
    assert_eq!(uses["oldName"], "net_price");
    let shown = diffs(refactor(&env, "rename", dry(net_price())));
    assert!(shown.contains("-  METHOD zif_demo_pricing~net_price.\n+  METHOD zif_demo_pricing~price_of.\n"), "{shown}");
    assert_eq!(env.sap.mutations(), []);

    let before = draft(&env, "CLAS", "ZCL_DEMO_ORDER", "main");
    let renamed = refactor(&env, "rename", net_price()).ok().json();
    assert_eq!(json!([renamed["sources"], renamed["transport"]]), json!([uses["sources"], BUSY]));
    for (kind, name, part) in USES {
        let source = draft(&env, kind, name, part).unwrap();
        assert!(source.contains("price_of") && !source.contains("net_price"), "{source}");
    }
    env.line("undo --yes").ok();
    assert_eq!(draft(&env, "CLAS", "ZCL_DEMO_ORDER", "main"), before);
    assert!(USES.iter().all(|(kind, name, part)| draft(&env, kind, name, part).unwrap().contains("net_price")));
}

/// SET-13
#[test]
fn a_use_in_a_closed_package_stops_the_whole_rename() {
    let env = allowing("ZDEMO/**");
    env.sap.set_source("CLAS", "ZCL_FIN_TAX", "main", Version::Active, "x = zif_demo_pricing~net_price( ).\n");
    for arguments in [dry(net_price()), net_price()] {
        refactor(&env, "rename", arguments)
            .fails(DENIED, &["CLAS ZCL_FIN_TAX", "Operations on package 'ZFIN' are blocked"]);
    }
    assert_eq!(env.sap.mutations(), []);
}

/// SET-14, FF-16
#[test]
fn the_request_that_holds_an_object_must_be_allowed_and_agree() {
    let env = Env::new().writable();
    refactor(&env, "rename", with(net_price(), "transport", EMPTY)).fails("CONFLICT", &[BUSY, EMPTY]);
    let env = env.set("SAP_ALLOWED_TRANSPORTS", EMPTY);
    refactor(&env, "rename", net_price()).fails(DENIED, &[BUSY]);
    assert_eq!(env.sap.mutations(), []);
}

#[test]
fn a_preview_that_cannot_be_checked_is_not_executed() {
    let (own, place) = ("oo/classes/zcl_scratch/source/main", "#start=7,12;end=7,17");
    let hidden = r#"<userContent a:parentUri="/sap/bc/adt/oo/classes/zcl_fin_tax"/>"#;
    for (affected, code, cause) in [
        (edit(own, place, "greet", hidden), DENIED, "'ZFIN'"),
        (edit(own, place, "greet", "<deleteDelta/>"), DENIED, "<deleteDelta>"),
        (edit("wdy/components/z", place, "greet", ""), DENIED, "wdy/components"),
        (edit(own, place, "other", ""), "CONFLICT", "line 7"),
        (edit(own, "#start=99,0", "", ""), "CONFLICT", "line 99"),
        (String::new(), INVALID, "no source"),
    ] {
        let env = allowing("$TMP");
        env.sap.inject(previewing(&affected));
        refactor(&env, "rename", dry(greet())).fails(code, &[cause]);
        refactor(&env, "rename", greet()).fails(code, &[cause]);
        assert_eq!(env.sap.mutations(), []);
    }
}

#[test]
fn a_plan_holds_only_while_the_sources_stay() {
    let env = Env::new().writable();
    let planned = || with(greet(), "planId", refactor(&env, "rename", dry(greet())).ok().json()["planId"].clone());
    let outdated = planned();
    let source = env.sap.source("CLAS", "ZCL_SCRATCH", "main", Version::Active).unwrap();
    env.sap.set_source("CLAS", "ZCL_SCRATCH", "main", Version::Inactive, &format!("{source}* later\n"));
    refactor(&env, "rename", outdated).fails("CONFLICT", &["plan"]);
    assert_eq!(env.sap.mutations(), []);
    refactor(&env, "rename", planned()).ok();
    assert!(draft(&env, "CLAS", "ZCL_SCRATCH", "main").unwrap().contains("METHOD welcome."));
}

#[test]
fn a_rename_that_sap_refused_or_left_undone_is_no_success() {
    let env = Env::new().writable();
    env.sap.inject(Fault::on("POST", "step=execute", FaultAction::status(200)).times(1));
    refactor(&env, "rename", greet()).fails("CHANGE_UNVERIFIED", &["ZCL_SCRATCH"]);
    env.sap.lock_as("COLLEAGUE", "CLAS", "ZCL_SCRATCH");
    refactor(&env, "rename", greet()).fails("OBJECT_LOCKED", &["COLLEAGUE"]);
    assert_eq!(draft(&env, "CLAS", "ZCL_SCRATCH", "main"), None);
}

#[test]
fn a_place_or_a_name_that_is_none_changes_nothing() {
    let env = Env::new().writable();
    for (key, value, cause) in [
        ("line", json!(99), "ends at line 17"),
        ("col", json!(2), "no name in line 7, column 2"),
        ("endCol", json!(3), "ends before it starts"),
        ("newName", json!("a b"), "not a valid ABAP name"),
        ("newName", json!("a".repeat(31)), "up to 30"),
        ("include", json!("other"), "not an include"),
    ] {
        refactor(&env, "rename", with(greet(), key, value)).fails(INVALID, &[cause]);
    }
    refactor(&env, "rename", with(greet(), "line", 1)).fails(INVALID, &["CLAS ZCL_SCRATCH itself"]);
    assert_eq!(env.sap.mutations(), []);
}

/// FF-1, FF-2
#[test]
fn columns_count_characters_in_a_namespaced_class() {
    let env = Env::new().writable();
    env.sap.set_source(
        "CLAS",
        "/ACME/CL_ORDER",
        "main",
        Version::Active,
        "* /acme/cl_order\nx = 'Größe' && old. \" old\n",
    );
    env.line("refactor rename /acme/cl_order --line 2 --col 16 --end-col 18 --new-name new --transport DEVK900020")
        .ok();
    assert_eq!(
        draft(&env, "CLAS", "/ACME/CL_ORDER", "main").unwrap(),
        "* /acme/cl_order\nx = 'Größe' && new. \" old\n"
    );
}

#[test]
fn statements_become_a_method_exactly_as_previewed() {
    let env = Env::new().writable();
    let line = "--json refactor extract-method ZCL_SCRATCH --start-line 15 --end-line 15";
    assert_eq!(env.line(line).ok().json()["content"], "result = |Hello, { name }!|.");
    let line = format!("{line} --name build --visibility protected");
    let shown = diffs(env.line(&format!("{line} --dry-run")));
    assert_eq!(env.sap.mutations(), []);
    env.line(&line).ok();
    let source = draft(&env, "CLAS", "ZCL_SCRATCH", "main").unwrap();
    assert!(source.contains("  PROTECTED SECTION.\n    METHODS build.\nENDCLASS."), "{source}");
    assert!(source.contains("    build( ).\n  ENDMETHOD.\n\n  METHOD build.\n    result ="), "{source}");
    assert!(shown.contains("+    METHODS build.") && shown.contains("+    build( )."), "{shown}");
    env.line("--json refactor extract-method ZCL_SCRATCH --start-line 1 --end-line 4 --name x")
        .fails("SAP_HTTP_ERROR", &["one method"]);
}

/// SET-15
#[test]
fn whoever_may_not_update_may_not_refactor() {
    for pattern in ["SAPWrite", "SAPWrite.update", "SAPRefactor.ren*"] {
        let env = Env::new().writable().set("SAP_DENY_ACTIONS", pattern);
        refactor(&env, "rename", greet()).fails(DENIED, &[pattern]);
        assert_eq!(env.sap.requests(), []);
    }
    let env = under_policy(Env::new().writable(), "[plugins]\ndisabled = ['write']");
    refactor(&env, "rename", greet()).fails(DENIED, &["disabled"]);
    manage(&env, "change_package", with(move_of("PROG", "ZHELLO", "$TMP", "ZDEMO"), "transport", EMPTY))
        .fails(DENIED, &["disabled"]);
    assert_eq!(env.sap.mutations(), []);
}

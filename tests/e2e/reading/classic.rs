//! Views, transactions, BOR object types and variants.

use adtbox_sim::Profile;
use serde_json::json;

use super::{answer, assert_fields, read, text};
use crate::front::helpers::{has_asked_for, on};
use crate::support::Env;

fn with_data() -> Env {
    Env::new().set("SAP_ALLOW_DATA_PREVIEW", "true")
}

#[test]
fn a_view_gives_its_properties() {
    let env = on(Profile::Nw750);
    let expected = json!({ "name": "ZSHOP_V_ORDER", "description": "Shop orders", "package": "ZSHOP" });
    assert_eq!(read(&env, "VIEW", "ZSHOP_V_ORDER", json!({})).ok().json(), expected);
    assert!(text(&env, "VIEW ZSHOP_V_ORDER").contains("<adtcore:mainObject"));
    read(&env, "VIEW", "ZNOTHING", json!({})).fails("NOT_FOUND", &["VIEW ZNOTHING"]);
}

#[test]
fn a_reply_that_only_echoes_the_name_is_no_object() {
    let env = Env::new();
    answer(&env, "/vit/", 200, r#"<c:mainObject xmlns:c="http://www.sap.com/adt/core" c:name="ZNOTHING"/>"#);
    for kind in ["VIEW", "TRAN"] {
        read(&env, kind, "ZNOTHING", json!({})).fails("NOT_FOUND", &["ZNOTHING"]);
    }
}

#[test]
fn abap_cloud_has_none_of_them() {
    let env = on(Profile::Btp).set("SAP_ALLOW_DATA_PREVIEW", "true");
    for kind in ["VIEW", "TRAN", "SOBJ", "VARIANTS"] {
        read(&env, kind, "ZSHOP", json!({})).fails("CAPABILITY_NOT_AVAILABLE", &[kind, "ABAP Cloud"]);
    }
}

/// SET-21
#[test]
fn a_transactions_program_needs_data_access_and_its_absence_is_explained() {
    let expected =
        json!({ "code": "ZSHOP", "description": "List shop orders", "program": "ZSHOP_LIST", "package": "ZSHOP" });
    assert_eq!(read(&with_data(), "TRAN", "zshop", json!({})).ok().json(), expected);
    let blocked = with_data().set("SAP_BLOCKED_DATA_SOURCES", "TSTC");
    for (env, why) in [(Env::new(), "SAP_ALLOW_DATA_PREVIEW"), (blocked, "DATA_SOURCE_BLOCKED")] {
        let transaction = read(&env, "TRAN", "ZSHOP", json!({})).ok().says(why).json();
        assert_fields(&transaction, &json!({ "code": "ZSHOP", "program": "" }));
        assert!(!has_asked_for(&env, "datapreview"));
    }
}

#[test]
fn a_business_object_lists_its_methods_and_gives_the_program_of_one() {
    let env = with_data();
    assert_eq!(read(&env, "SOBJ", "ZSHOP_BO", json!({})).ok().json()["rows"][0]["VERB"], "DISPLAY");
    let source = text(&env, "SOBJ zshop_bo --method display");
    assert!(
        source.starts_with("=== BOR ZSHOP_BO.DISPLAY (program: ZSHOP_LIST, form: DISPLAY) ===\nREPORT"),
        "{source}"
    );
    read(&env, "SOBJ", "ZNOTHING", json!({})).fails("NOT_FOUND", &["ZNOTHING"]);
    read(&env, "SOBJ", "ZSHOP_BO", json!({ "method": "FLY" })).fails("NOT_FOUND", &["FLY"]);
    read(&env, "SOBJ", "Z' OR '1'='1", json!({})).fails("INVALID_ARGUMENT", &["not a valid ABAP name"]);
}

/// SET-21
#[test]
fn a_business_object_is_refused_without_its_table() {
    let blocked = with_data().set("SAP_BLOCKED_DATA_SOURCES", "SWOTLV");
    for (env, code) in [(Env::new(), "POLICY_DENIED"), (blocked, "DATA_SOURCE_BLOCKED")] {
        read(&env, "SOBJ", "ZSHOP_BO", json!({})).fails(code, &[]);
        assert!(!has_asked_for(&env, "datapreview"));
    }
}

#[test]
fn variants_are_passed_on_where_a_system_has_the_endpoint() {
    let env = Env::new();
    read(&env, "VARIANTS", "ZHELLO", json!({})).fails("CAPABILITY_NOT_AVAILABLE", &["PROG ZHELLO"]);
    answer(&env, "/programs/zhello/variants", 200, "<any/>");
    assert_eq!(text(&env, "VARIANTS ZHELLO"), "<any/>");
}

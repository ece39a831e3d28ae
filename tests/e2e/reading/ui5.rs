//! UI5 applications.

use adtbox_sim::Profile;
use serde_json::json;

use super::{read, text};
use crate::front::helpers::{assert_nothing_sent, column, has_asked_for, on};
use crate::support::Env;

#[test]
fn applications_folders_and_files_are_read() {
    let env = Env::new();
    assert_eq!(text(&env, "BSP"), r#"[{"name":"ZSHOP_APP","description":"Shop orders"}]"#);
    let root = read(&env, "BSP", "zshop_app", json!({})).ok().json();
    assert_eq!(column(&root["entries"], "path"), ["/Component.js", "/i18n", "/index.html", "/manifest.json"]);
    assert_eq!(column(&root["entries"], "type"), ["file", "folder", "file", "file"]);
    assert!(text(&env, "BSP ZSHOP_APP --include /i18n/").contains(r#""path":"/i18n/i18n.properties""#));
    for words in ["ZSHOP_APP --include i18n/i18n.properties", "ZSHOP_APP/i18n --include i18n.properties"] {
        assert_eq!(text(&env, &format!("BSP {words}")), "appTitle=Shop orders");
    }
    assert!(text(&env, "BSP ZSHOP_APP/index.html").starts_with("<!DOCTYPE html>"));
    assert!(text(&env, "BSP ZSHOP_APP/manifest.json --grep SAP.app").contains(">    2:"));
    read(&env, "BSP", "ZSHOP_APP", json!({ "include": "component.js" }))
        .fails("NOT_FOUND", &["ZSHOP_APP/component.js"]);
}

/// FF-1
#[test]
fn a_namespace_and_a_path_make_one_segment() {
    let env = Env::new();
    read(&env, "BSP", "/acme/app/view/Main.xml", json!({})).fails("NOT_FOUND", &[]);
    assert!(env.sap.requests().iter().any(|it| it.path.ends_with("/objects/%2FACME%2FAPP%2Fview%2FMain.xml/content")));
}

#[test]
fn a_path_cannot_leave_the_application() {
    let env = Env::new();
    for path in ["../OTHER", "a/../../../discovery", "a%2f..", "a?b", "a\\b"] {
        read(&env, "BSP", "ZSHOP_APP", json!({ "include": path })).fails("INVALID_ARGUMENT", &["cannot be read"]);
    }
    read(&env, "BSP_DEPLOY", "Z')/Other('", json!({})).fails("INVALID_ARGUMENT", &["not a valid ABAP name"]);
    assert_nothing_sent(&env);
}

#[test]
fn a_missing_deployment_is_told_from_a_missing_service() {
    let env = Env::new();
    let expected = json!({ "name": "ZSHOP_APP", "package": "ZSHOP", "description": "Shop orders", "info": "" });
    assert_eq!(read(&env, "BSP_DEPLOY", "zshop_app", json!({})).ok().json(), expected);
    assert_eq!(text(&env, "BSP_DEPLOY /ACME/APP"), r#"App "/ACME/APP" not found in ABAP Repository."#);
    read(&on(Profile::Nw750), "BSP_DEPLOY", "ZSHOP_APP", json!({})).fails("CAPABILITY_NOT_AVAILABLE", &["ZSHOP_APP"]);
}

#[test]
fn a_feature_that_is_switched_off_is_not_read() {
    for (kind, setting) in [("BSP", "SAP_FEATURE_UI5"), ("BSP_DEPLOY", "SAP_FEATURE_UI5REPO")] {
        let env = Env::new().set(setting, "off");
        read(&env, kind, "ZSHOP_APP", json!({})).exits(1).says(setting);
        assert!(!has_asked_for(&env, "ZSHOP_APP"));
    }
}

//! Creating and deleting packages.

use adtbox_sim::Profile;
use serde_json::{Value, json};

use super::*;

fn create(env: &Env, arguments: Value) -> Run {
    manage(env, "create_package", arguments)
}

fn delete(env: &Env, name: &str) -> Run {
    manage(env, "delete_package", json!({ "name": name }))
}

/// FF-3
#[test]
fn a_local_package_is_created_and_deleted_after_a_preview_of_each() {
    let env = allowing("$TMP/**").set("SAP_LANGUAGE", "DE");
    let shown = diffs(create(&env, dry(new_package("$play", "$tmp"))));
    assert!(shown.contains("+description: Größe & <more>\n+superPackage: $TMP\n+packageType: development"), "{shown}");
    assert_eq!(env.sap.mutations(), []);

    create(&env, new_package("$play", "$tmp")).ok();
    assert!(env.sap.mutations()[0].body.contains(r#"adtcore:language="DE" adtcore:masterLanguage="DE""#));
    create(&env, new_package("$PLAY", "$TMP")).fails("CONFLICT", &[]);
    create(&env, dry(new_package("$PLAY", "$TMP"))).fails("CONFLICT", &["exists already"]);
    let shown = diffs(manage(&env, "delete_package", dry(json!({ "name": "$PLAY" }))));
    assert!(shown.contains("-softwareComponent: LOCAL\n-recordChanges: false\n-responsible: DEVELOPER"), "{shown}");
    assert!(env.sap.exists("DEVC", "$PLAY"));
    delete(&env, "$play").ok();
    assert!(!env.sap.exists("DEVC", "$PLAY") && env.sap.locks().is_empty());
    env.line("history").ok().says("create DEVC $PLAY").says("delete DEVC $PLAY");
}

/// TOOL-13, SET-14, FF-1, FF-16
#[test]
fn a_transported_package_is_recorded_in_an_allowed_request() {
    let env = Env::new().writable().set("SAP_ALLOWED_TRANSPORTS", EMPTY);
    let new = with(new_package("/ACME/SUB", "/ACME/CORE"), "softwareComponent", "home");
    create(&env, new.clone()).fails("TRANSPORT_REQUIRED", &[EMPTY]);
    create(&env, with(new.clone(), "superPackage", "")).fails("TRANSPORT_REQUIRED", &[]);
    create(&env, with(new.clone(), "transport", BUSY)).fails(DENIED, &[BUSY]);
    assert_eq!(env.sap.mutations(), []);
    assert_eq!(create(&env, with(new, "transport", EMPTY)).ok().json()["transport"], EMPTY);

    let env = env.set("SAP_ALLOWED_TRANSPORTS", BUSY);
    delete(&env, "/ACME/SUB").fails(DENIED, &[EMPTY]);
    let env = env.unset("SAP_ALLOWED_TRANSPORTS");
    assert_eq!(delete(&env, "/ACME/SUB").ok().json()["transport"], EMPTY);
    assert!(!env.sap.exists("DEVC", "/ACME/SUB"));
}

/// SET-13
#[test]
fn the_parent_or_else_the_name_must_be_allowed() {
    let env = allowing("ZDEMO/**");
    create(&env, new_package("ZDEMO_NEW", "ZFIN")).fails(DENIED, &["Operations on package 'ZFIN' are blocked"]);
    create(&env, new_package("ZROOT", "")).fails(DENIED, &["Operations on package 'ZROOT' are blocked"]);
    delete(&env, "ZFIN").fails(DENIED, &["Operations on package 'ZFIN' are blocked"]);
    let env = env.unset("SAP_ALLOW_WRITES");
    create(&env, new_package("ZDEMO_NEW", "ZDEMO")).fails(DENIED, &["allowWrites=false"]);
    assert_eq!(env.sap.mutations(), []);
}

/// SET-12
#[test]
fn a_running_server_forgets_the_hierarchy_when_a_package_changes() {
    let env = allowing("$TMP/**");
    let (mut mcp, other) = (env.mcp(), env.writable());
    let mut call = |action, arguments| mcp.call("SAPManage", with(arguments, "action", action)).to_string();
    assert!(call("create_package", new_package("$A", "$TMP")).contains("Created"));
    assert!(call("delete_package", json!({ "name": "$A" })).contains("Deleted"));
    // The same name, now outside the subtree.
    create(&other, new_package("$A", "")).ok();
    assert!(call("delete_package", json!({ "name": "$A" })).contains("Operations on package '$A' are blocked"));
    assert!(other.sap.exists("DEVC", "$A"));
}

#[test]
fn only_an_empty_package_that_exists_is_locked() {
    let env = Env::new().writable();
    delete(&env, "ZFIN").fails("CONFLICT", &["not empty"]);
    delete(&env, "ZMISSING").fails("NOT_FOUND", &["package ZMISSING"]);
    assert_eq!(env.sap.mutations(), []);
    create(&env, new_package("$A", "$TMP")).ok();
    env.sap.lock_as("COLLEAGUE", "DEVC", "$A");
    delete(&env, "$A").fails("OBJECT_LOCKED", &["COLLEAGUE"]);
}

/// TOOL-16
#[test]
fn a_release_without_the_endpoint_is_refused() {
    let env = on(Profile::Nw750).writable();
    create(&env, new_package("$A", "$TMP")).fails(UNAVAILABLE, &["SE21"]);
    delete(&env, "ZFIN").fails(UNAVAILABLE, &["SE21"]);
    assert_eq!(env.sap.mutations(), []);
}

#[test]
fn on_btp_a_package_has_a_parent_and_an_internal_user() {
    let env = on(Profile::Btp).writable();
    create(&env, new_package("ZA", "")).fails(INVALID, &["ZLOCAL"]);
    create(&env, with(new_package("ZA", "ZDEMO"), "responsible", "a@example.com")).fails(INVALID, &["internal user"]);
    assert_eq!(env.sap.mutations(), []);
    create(&env, new_package("ZA", "ZDEMO")).ok();
    assert!(env.sap.mutations()[0].body.contains(r#"name="ZLOCAL""#));
}

#[test]
fn bad_arguments_change_nothing() {
    let env = Env::new().writable();
    for (key, value, cause) in [
        ("name", "Z A", "not a valid ABAP name"),
        ("superPackage", "../Z", "not a valid ABAP name"),
        ("description", "a\nb", "one line"),
        ("description", &"a".repeat(61), "at most 60"),
        ("packageType", "other", "development"),
        ("transport", "1 2", "1 2"),
    ] {
        create(&env, with(new_package("$A", "$TMP"), key, value)).fails(INVALID, &[cause]);
    }
    assert_eq!(env.sap.mutations(), []);
}

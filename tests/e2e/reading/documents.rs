//! The types that are read as JSON or Markdown.

use adtbox_sim::{Fault, FaultAction, Profile, Version};
use serde_json::{Value, json};

use super::{answer, assert_fields, read, set_active, text};
use crate::front::helpers::{assert_nothing_sent, column, has_asked_for, on};
use crate::support::Env;

const EVERY: &[Profile] = &Profile::ALL;
const FROM_758: &[Profile] = &[Profile::S4758, Profile::Abap816, Profile::Btp];
const FROM_816: &[Profile] = &[Profile::Abap816, Profile::Btp];

/// Type, name, the releases that have it, and a place in the data with its value.
#[rustfmt::skip]
const OBJECTS: &[(&str, &str, &[Profile], &str, &str)] = &[
    ("DOMA", "ZSHOP_STATUS", FROM_758, "/fixedValues/1/description", "Paid"),
    ("DTEL", "ZSHOP_STATUS", EVERY, "/longLabel", "Status of the order"),
    ("TTYP", "ZSHOP_T_ORDER", FROM_758, "/rowType", "ZSHOP_ORDER"),
    ("ENQU", "EZSHOP_ORDER", FROM_758, "/lockModules/1", "DEQUEUE_EZSHOP_ORDER"),
    ("MSAG", "ZSHOP_MSG", EVERY, "/messages/0/shortText", "Order &1 does not exist"),
    ("SRVB", "ZSHOP_UI_ORDER_O4", FROM_758, "/serviceDefinition", "ZSHOP_UI_ORDER"),
    ("SKTD", "ZSHOP_I_ORDER", FROM_758, "/nodes/1/shortText", "Order is done"),
    ("AUTH", "ZSHOP_STAT", FROM_758, "/roleName", "ZSHOP_STATUS"),
    ("FEATURE_TOGGLE", "ZSHOP_NEW_CART", FROM_758, "/states/0/state", "on"),
    ("ENHO", "ZSHOP_CART_CHECKS", FROM_758, "/badiImplementations/0/implementingClass", "ZSHOP_CL_CART"),
    ("TEXT_ELEMENTS", "ZSHOP_LIST", FROM_758, "/selections", "P_STATUS=Status\n"),
    ("API_STATE", "ZCL_DEMO_STOCK", FROM_758, "/contracts/0/state", "NOT_RELEASED"),
    ("EVTB", "ZSHOP_ORDER_PAID", FROM_758, "/source/header/description", "Order was paid"),
    ("APLO", "ZSHOP_LOG", FROM_758, "/source/formatVersion", "1"),
    ("SAJC", "ZSHOP_JOB", FROM_758, "/type", "SAJC"),
    ("SAJT", "ZSHOP_JOB_NIGHTLY", FROM_758, "/package", "ZSHOP"),
    ("DSFD", "ZSHOP_DOUBLE", FROM_758, "/type", "DSFD/SCF"),
    ("DRTY", "ZSHOP_QUANTITY", FROM_758, "/source", "define type ZSHOP_QUANTITY : abap.int4\n"),
    ("DTDC", "ZSHOP_DYNAMIC", FROM_758, "/version", "active"),
    ("DTSC", "ZSHOP_STATIC", FROM_816, "/description", "Static cache of orders"),
    ("DESD", "ZSHOP_SCHEMA", FROM_816, "/source/header/description", "Schema of the warehouse"),
    ("CSNM", "ZSHOP_MODEL", FROM_816, "/source/header/description", "Model of the shop"),
    ("EVTO", "ZSHOP_EVENT", FROM_816, "/source/header/description", "Shop event"),
    ("COTA", "ZSHOP_CARRIER", FROM_816, "/source/header/description", "Parcel carrier"),
    ("UIAD", "ZSHOP_TILE", FROM_816, "/source/header/description", "Shop app"),
];

#[test]
fn every_type_is_read_where_the_release_has_it_and_is_unavailable_elsewhere() {
    for profile in Profile::ALL {
        let env = on(profile);
        let mut mcp = env.mcp();
        for &(kind, name, releases, pointer, value) in OBJECTS {
            let mut ask = |name| mcp.call("SAPRead", json!({ "type": kind, "name": name }))["structuredContent"].take();
            let (data, missing) = (ask(name), ask("ZCL_NOTHING"));
            if releases.contains(&profile) {
                assert_eq!(data.pointer(pointer), Some(&json!(value)), "{kind} on {profile}: {data}");
                let expected = if kind == "SKTD" { Value::Null } else { json!("NOT_FOUND") };
                assert_eq!(missing["error"]["code"], expected, "{kind} on {profile}: {missing}");
            } else {
                assert_eq!(data["error"]["code"], "CAPABILITY_NOT_AVAILABLE", "{kind} on {profile}: {data}");
                assert!(data["error"]["message"].as_str().unwrap().contains(name), "{data}");
            }
        }
        assert_eq!(env.sap.mutations(), []);
    }
}

#[test]
fn a_reply_of_another_kind_is_an_error_and_no_empty_object() {
    let env = Env::new();
    let mut mcp = env.mcp();
    mcp.call("SAPRead", json!({ "type": "SYSTEM" }));
    answer(&env, "zshop", 200, "<other/>");
    for &(kind, name, ..) in OBJECTS.iter().filter(|(kind, ..)| !["TEXT_ELEMENTS", "API_STATE"].contains(kind)) {
        let result = mcp.call("SAPRead", json!({ "type": kind, "name": name }));
        assert_eq!(result["structuredContent"]["error"]["code"], "SAP_INVALID_RESPONSE", "{kind}: {result}");
    }
}

/// TOOL-4
#[test]
fn slash_forms_and_aliases_mean_their_type() {
    let env = Env::new();
    for (form, kind, name) in [
        ("doma/dd", "DOMA", "zshop_status"),
        ("DTEL/DE", "DTEL", "ZSHOP_STATUS"),
        ("TTYP/DA", "TTYP", "ZSHOP_T_ORDER"),
        ("MSAG/N", "MSAG", "ZSHOP_MSG"),
        ("messages", "MSAG", "ZSHOP_MSG"),
        ("SRVB/SVB", "SRVB", "ZSHOP_UI_ORDER_O4"),
        ("SKTD/TYP", "SKTD", "ZSHOP_I_ORDER"),
        ("KTD", "SKTD", "ZSHOP_I_ORDER"),
        ("FTG2", "FEATURE_TOGGLE", "zshop_new_cart"),
        ("TRAN/T", "TRAN", "zshop"),
        ("VIEW/DV", "VIEW", "zshop_v_order"),
    ] {
        assert_eq!(text(&env, &format!("{form} {name}")), text(&env, &format!("{kind} {}", name.to_uppercase())));
    }
}

#[test]
fn an_alias_does_not_get_past_a_deny_rule() {
    let env = Env::new().set("SAP_DENY_ACTIONS", "SAPRead.MSAG");
    read(&env, "MESSAGES", "ZSHOP_MSG", json!({})).fails("POLICY_DENIED", &["SAP_DENY_ACTIONS"]);
    assert_nothing_sent(&env);
}

/// TOOL-7
#[test]
fn a_definition_is_the_draft_unless_a_version_is_given() {
    let env = Env::new();
    let messages = |version| read(&env, "MSAG", "ZSHOP_MSG", json!({ "version": version })).ok().json();
    assert!(messages("inactive")["notes"][0].as_str().unwrap().contains("no inactive draft"));
    env.sap.set_source(
        "MSAG",
        "ZSHOP_MSG",
        "main",
        Version::Inactive,
        r#"<mc:messages mc:msgno="009" mc:msgtext="Größe"/>"#,
    );
    for (version, numbers) in [("", "009"), ("auto", "009"), ("inactive", "009"), ("active", "001 002")] {
        assert_eq!(column(&messages(version)["messages"], "number").join(" "), numbers, "{version}");
    }
    assert_eq!(messages("")["notes"], json!(["This is your inactive draft."]));

    env.sap.set_source("EVTB", "ZSHOP_ORDER_PAID", "main", Version::Inactive, "{ half");
    let event = |version| read(&env, "EVTB", "ZSHOP_ORDER_PAID", json!({ "version": version })).ok().json();
    assert_fields(&event(""), &json!({ "version": "inactive", "source": "{ half" }));
    assert_eq!(event("active")["source"]["formatVersion"], "1");
}

#[test]
fn discovery_is_asked_only_when_a_server_driven_type_fails() {
    let env = Env::new();
    read(&env, "EVTB", "ZSHOP_ORDER_PAID", json!({})).ok();
    assert!(!has_asked_for(&env, "/adt/discovery"));
    env.sap.inject(Fault::on("GET", "/desd/", FaultAction::status(500)));
    read(&env, "DESD", "ZSHOP_SCHEMA", json!({}))
        .fails("CAPABILITY_NOT_AVAILABLE", &["DESD ZSHOP_SCHEMA", "discovery"]);
}

#[test]
fn a_lock_object_has_its_tables_and_parameters() {
    let parameter = |field| json!({ "parameterName": field, "tableName": "ZSHOP_ORDER", "fieldName": field, "parameterWanted": true });
    let expected = json!({
        "allowRFC": false, "primaryTable": { "tableName": "ZSHOP_ORDER", "lockMode": "E" }, "secondaryTables": [],
        "lockParameters": [parameter("CLIENT"), parameter("ORDER_ID")], "version": "active", "package": "ZSHOP",
    });
    assert_fields(&read(&Env::new(), "ENQU", "EZSHOP_ORDER", json!({})).ok().json(), &expected);
}

/// TOOL-11
#[test]
fn documentation_has_a_section_for_each_written_node_and_lists_the_others() {
    let env = Env::new();
    let markdown = text(&env, "SKTD ZSHOP_I_ORDER");
    assert!(markdown.starts_with("## ZSHOP_I_ORDER\n\nAn order of the **web shop**.\n\n## /sap/bc/adt/"), "{markdown}");
    assert!(markdown.ends_with("- ZSHOP_I_ORDER\n- IsDone: Order is done\n- Quantity (no text)"), "{markdown}");
    assert!(text(&env, "SKTD ZSHOP_I_ORDER --grep parcel").contains(">    7: Set once the parcel has left."));
    assert_eq!(text(&env, "SKTD ZHELLO"), r#"No Knowledge Transfer Document (SKTD) found for "ZHELLO"."#);

    let root = "<sktd:element><sktd:id>ZSHOP_I_ORDER</sktd:id><sktd:text>R3LDvMOf\nZQ==</sktd:text></sktd:element>";
    set_active(&env, "SKTD", "ZSHOP_I_ORDER", root);
    assert_eq!(text(&env, "SKTD ZSHOP_I_ORDER"), "Grüße");
}

#[test]
fn text_elements_are_read_whole_or_by_part() {
    let env = Env::new();
    let expected = "=== symbols ===\n@MaxLength:30\n001=Orders with status\n\n\n=== selections ===\nP_STATUS=Status";
    assert_eq!(text(&env, "TEXT_ELEMENTS ZSHOP_LIST"), expected);
    assert_eq!(text(&env, "TEXT_ELEMENTS ZSHOP_LIST --include Selections"), "P_STATUS=Status");
    assert_eq!(text(&env, "CLAS ZSHOP_CL_CART --include text_symbols"), "@MaxLength:20\n001=pieces");
    assert!(text(&env, "TEXT_ELEMENTS ZDEMO_UTILS --object-type FUGR").starts_with("No text elements"));

    env.sap.clear_requests();
    read(&env, "TEXT_ELEMENTS", "ZSHOP_LIST", json!({ "include": "titles" })).fails("INVALID_ARGUMENT", &["headings"]);
    read(&env, "TEXT_ELEMENTS", "ZA", json!({ "objectType": "INTF" }))
        .fails("INVALID_ARGUMENT", &["PROG, FUGR and CLAS"]);
    assert_nothing_sent(&env);
}

/// FF-1
#[test]
fn a_release_state_is_found_for_any_type_and_in_a_namespace() {
    let env = Env::new();
    let state = |name, kind| read(&env, "API_STATE", name, json!({ "objectType": kind }));
    let released = state("ZSHOP_CL_CART", "clas").ok().json();
    assert_fields(
        &released["contracts"][0],
        &json!({ "contract": "C1", "state": "RELEASED", "useInSAPCloudPlatform": true }),
    );
    assert_eq!(released["isAnyContractReleased"], true);
    for (name, kind, found) in [
        ("/ACME/CL_ORDER", "", "CLAS/OC"),
        ("/ACME/ORDER_READ", "FUNC", "FUGR/FF"),
        ("ZDEMO_S_ITEM", "TABL", "TABL/DS"),
        ("ZSHOP_STATUS", "DTEL", "DTEL/DE"),
    ] {
        assert_fields(&state(name, kind).ok().json(), &json!({ "objectName": name, "objectType": found }));
    }
    state("ZHELLO", "").fails("INVALID_ARGUMENT", &["objectType"]);
}

#[test]
fn a_source_code_plug_in_comes_with_its_source_and_its_place() {
    let env = Env::new();
    let hit = r#"<c:objectReferences xmlns:c="http://www.sap.com/adt/core"><c:objectReference c:type="ENHO/XHH"
        c:uri="/sap/bc/adt/enhancements/enhoxhh/zshop_list_footer" c:name="ZSHOP_LIST_FOOTER"/></c:objectReferences>"#;
    answer(&env, "objectType=ENHO", 200, hit);
    let plug_in = read(&env, "ENHO", "ZSHOP_LIST_FOOTER", json!({})).ok().json();
    assert_fields(
        &plug_in,
        &json!({ "technology": "HOOK_IMPL", "source": "ENHANCEMENT 1.\n  ULINE.\nENDENHANCEMENT.\n" }),
    );
    assert_eq!(plug_in["enhancedObject"]["name"], "ZSHOP_LIST");
    assert!(plug_in["hookImplementations"][0]["uri"].as_str().unwrap().ends_with("#start=5,0"));
}

#[test]
fn drafts_are_listed_with_what_the_release_tells() {
    let list = |profile| on(profile).call("SAPRead", json!({ "type": "INACTIVE_OBJECTS" })).ok().json();
    let rich = list(Profile::S4758);
    assert_eq!(rich["count"], rich["objects"].as_array().unwrap().len());
    let expected = json!({
        "name": "ZCL_DEMO_ORDER", "type": "CLAS/OC", "user": "DEVELOPER", "deleted": false, "transport": "DEVK900011",
        "parentTransport": "/sap/bc/adt/cts/transportrequests/DEVK900010",
    });
    assert_fields(&rich["objects"][0], &expected);
    let flat = json!({ "name": "ZCL_DEMO_ORDER", "type": "CLAS/OC", "uri": "/sap/bc/adt/oo/classes/zcl_demo_order" });
    assert_eq!(list(Profile::Nw750), json!({ "count": 1, "objects": [flat] }));
}

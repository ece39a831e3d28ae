//! The actions that read SEOMETAREL or TADIR.

use adtbox_sim::Profile;
use serde_json::json;

use super::*;

const DATA: &str = "SAP_ALLOW_DATA_PREVIEW";
const SQL: &str = "SAP_ALLOW_FREE_SQL";
const BLOCKED: &str = "SAP_BLOCKED_DATA_SOURCES";

fn look_up(env: &Env, source: &str, names: &[&str]) -> Run {
    env.call("SAPSearch", json!({ "searchType": "tadir_lookup", "source": source, "names": names }))
}

#[test]
fn a_hierarchy_works_with_either_switch_and_with_neither_sends_nothing() {
    for switch in [DATA, SQL] {
        let env = Env::new().set(switch, "true");
        add_class(&env, "ZCL_MID", "INHERITING FROM zcl_fin_tax", "INTERFACES zif_demo_pricing.");
        add_class(&env, "ZCL_LEAF", "INHERITING FROM zcl_mid", "");
        assert_eq!(
            navigate(&env, "hierarchy", json!({ "name": "zcl_mid" })).ok().json(),
            json!({ "className": "ZCL_MID", "superclass": "ZCL_FIN_TAX", "interfaces": ["ZIF_DEMO_PRICING"], "subclasses": ["ZCL_LEAF"] })
        );
        assert_eq!(
            navigate(&env, "hierarchy", json!({ "name": "ZCL_SCRATCH" })).ok().json()["superclass"],
            json!(null)
        );
        navigate(&env, "hierarchy", json!({ "name": "ZCL_MDI" })).fails("NOT_FOUND", &["ZCL_MDI"]);
    }
    let env = Env::new();
    navigate(&env, "hierarchy", json!({ "name": "ZCL_SCRATCH" })).fails(DENIED, &[DATA, SQL]);
    let env = under_policy(env.set(DATA, "true"), "[effects]\ndenied = ['data']");
    navigate(&env, "hierarchy", json!({ "name": "ZCL_SCRATCH" })).fails(DENIED, &[]);
    let env = env.set(SQL, "true");
    navigate(&env, "hierarchy", json!({ "name": "X' OR '1' = '1" })).fails(INVALID, &["not a valid ABAP name"]);
    assert_eq!(env.sap.requests(), []);
}

#[test]
fn a_system_that_hides_the_table_gives_an_error_and_no_empty_hierarchy() {
    navigate(&on(Profile::Btp).set(DATA, "true"), "hierarchy", json!({ "name": "ZCL_DEMO_PRICING" }))
        .exits(1)
        .says("SEOMETAREL");
}

#[test]
fn the_users_of_an_interface_get_the_implementers_that_sap_left_out_or_a_warning() {
    let interface = json!({ "type": "INTF", "name": "ZIF_DEMO_PRICING", "objectType": "CLAS" });
    let env = Env::new().set(DATA, "true");
    let rows: &[&[&str]] = &[&["ZCL_HIDDEN", "ZIF_DEMO_PRICING", "1"], &["ZCL_DEMO_PRICING", "ZIF_DEMO_PRICING", "1"]];
    env.sap.set_table("SEOMETAREL", &["CLSNAME", "REFCLSNAME", "RELTYPE"], rows);
    let found = navigate(&env, "references", interface.clone()).ok().json();
    assert_eq!(column(&found["references"], "name"), ["ZCL_DEMO_ORDER", "ZCL_DEMO_PRICING", "ZCL_HIDDEN"]);
    assert_eq!(found["warning"], json!(null));

    let env = Env::new();
    navigate(&env, "references", interface).ok().says("Classes that implement it may be missing");
    assert_eq!(sent(&env, "datapreview"), []);
}

/// SET-21
#[test]
fn a_blocked_table_denies_what_needs_it_and_makes_where_used_warn() {
    let env = Env::new().set(SQL, "true").set(BLOCKED, "SEOMETAREL,TADIR");
    navigate(&env, "hierarchy", json!({ "name": "ZCL_DEMO_PRICING" })).fails("DATA_SOURCE_BLOCKED", &["SEOMETAREL"]);
    for source in ["db", "both"] {
        look_up(&env, source, &["ZHELLO"]).fails("DATA_SOURCE_BLOCKED", &["TADIR"]);
    }
    look_up(&env, "adt", &["ZHELLO"]).ok();
    let found = context(&env, "usages", json!({ "name": "ZIF_DEMO_PRICING" })).ok().json();
    assert!(found["warning"].as_str().unwrap().contains("SEOMETAREL") && found["usageCount"] != 0, "{found:#}");
    assert_eq!(sent(&env, "datapreview"), []);
}

#[test]
fn both_ways_of_looking_up_are_merged_and_their_disagreements_named() {
    let env = Env::new().set(SQL, "true");
    let rows: &[&[&str]] = &[&["PROG", "ZHELLO", "$TMP"], &["CLAS", "ZCL_GHOST", "ZFIN"], &["IWSV", "Z'QUOTE", "ZFIN"]];
    env.sap.set_table("TADIR", &["OBJECT", "OBJ_NAME", "DEVCLASS"], rows);
    let both = look_up(&env, "both", &["ZHELLO", "ZCL_GHOST", "Z_DEMO_ROUND", "ZNONE"]).ok().json();
    assert_eq!((&both["splitBrain"], &both["missing"]), (&json!(["ZCL_GHOST", "Z_DEMO_ROUND"]), &json!(["ZNONE"])));
    assert_eq!(column(&both["lookups"][0]["matches"], "_origin"), ["adt"]);
    assert_eq!(
        both["lookups"][1]["matches"],
        json!([{ "objectType": "CLAS", "objectName": "ZCL_GHOST", "description": "", "packageName": "ZFIN",
                 "uri": "/sap/bc/adt/oo/classes/zcl_ghost", "_origin": "db" }])
    );

    env.sap.clear_requests();
    let listed = look_up(&env, "db", &["z'quote", "') OR OBJECT <> ('"]).ok().json();
    assert_eq!((&listed["count"], &listed["lookups"][0]["matches"][0]["uri"]), (&json!(1), &json!("")));
    assert_eq!(sent(&env, "informationsystem/search"), []);
}

/// SET-16
#[test]
fn each_way_of_looking_up_has_its_own_gate_and_deny_name() {
    let env = Env::new().set(DATA, "true");
    for source in ["db", " BOTH "] {
        look_up(&env, source, &["ZHELLO"]).fails(DENIED, &["allowFreeSQL=false"]);
    }
    assert_eq!(env.sap.requests(), []);

    let mut env = env.set(SQL, "true");
    for (pattern, denied) in [
        ("SAPSearch.tadir_lookup_db", &["db"][..]),
        ("SAPSearch.tadir_lookup_both", &["both"]),
        ("SAPSearch.tadir_lookup_*", &["db", "both"]),
        ("SAPSearch.tadir_lookup", &["adt", "db", "both"]),
    ] {
        env = env.set("SAP_DENY_ACTIONS", pattern);
        for source in ["adt", "db", "both"] {
            env.sap.clear_requests();
            let run = look_up(&env, source, &["ZHELLO"]);
            if denied.contains(&source) {
                run.fails(DENIED, &[pattern]);
                assert_eq!(env.sap.requests(), []);
            } else {
                assert_eq!(run.ok().json()["count"], 1);
            }
        }
    }
    let tools = env.unset("SAP_DENY_ACTIONS").mcp().tools();
    let search = tools.iter().find(|tool| tool["name"] == "SAPSearch").unwrap().to_string();
    assert!(search.contains("tadir_lookup") && !search.contains("tadir_lookup_"), "{search}");
}

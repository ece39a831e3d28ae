//! Catalogs, groups and tiles.

use adtbox_sim::{Fault, FaultAction, Profile};
use serde_json::{Value, json};

use super::*;

const TILE: &str = "00O2TO3741000000000000001";

pub fn changes() -> [(&'static str, Value); 5] {
    let tile = json!({ "id": "t", "title": "A \"quoted\" größe", "semanticObject": "Order", "semanticAction": "show", "url": "/a?b=c" });
    [
        ("flp_create_catalog", json!({ "domainId": "/ACME/NEW", "title": "New" })),
        ("flp_create_group", json!({ "groupId": "ZNEW", "title": "New" })),
        ("flp_create_tile", json!({ "catalogId": "ZDEMO_SALES", "tile": tile })),
        (
            "flp_add_tile_to_group",
            json!({ "groupId": "ZDEMO_HOME", "catalogId": "ZDEMO_SALES", "tileInstanceId": TILE }),
        ),
        ("flp_delete_catalog", json!({ "catalogId": "X-SAP-UI2-CATALOGPAGE:ZDEMO_SALES" })),
    ]
}

fn listed(env: &Env) -> Vec<String> {
    let tools = env.mcp().tools();
    let tool = tools.iter().find(|tool| tool["name"] == "SAPManage").unwrap();
    serde_json::from_value(tool["inputSchema"]["properties"]["action"]["enum"].clone()).unwrap()
}

#[test]
fn each_change_is_previewed_and_then_made_under_its_plan() {
    let env = allowing("$TMP");
    let shown =
        ["+title: New", "+title: New", "+url: /a?b=c", "+catalog: ZDEMO_SALES", "-tile: 00O2TO3741000000000000002 A"];
    let mut results = Vec::new();
    for (count, ((action, arguments), line)) in changes().into_iter().zip(shown).enumerate() {
        let preview = manage(&env, action, dry(arguments.clone()));
        let plan = preview.json()["planId"].clone();
        assert!(diffs(preview).contains(line), "{action}");
        assert_eq!(env.sap.mutations().len(), count);
        results.push(manage(&env, action, with(arguments, "planId", plan)).ok().json());
    }
    assert_eq!(results[0]["id"], "X-SAP-UI2-CATALOGPAGE:/ACME/NEW");
    assert_eq!(results[2]["configuration"]["display_title_text"], "A \"quoted\" größe");
    assert_eq!(results[3]["chipId"], format!("X-SAP-UI2-PAGE:X-SAP-UI2-CATALOGPAGE:ZDEMO_SALES:{TILE}"));
    env.line("call SAPManage --arg action=flp_list_catalogs")
        .ok()
        .says("1 catalogs (0 custom Z/Y)")
        .says("/ACME/NEW | New");
    env.line("call SAPManage --arg action=flp_list_groups").ok().says("ZNEW | New");
    manage(&env, "flp_delete_catalog", json!({ "catalogId": "/ACME/NEW" })).ok();
    env.line("history").ok().says("delete catalog /ACME/NEW");
}

#[test]
fn tiles_are_listed_with_their_intent_and_a_crash_is_no_empty_list() {
    let env = Env::new();
    let line = "call SAPManage --arg action=flp_list_tiles --arg catalogId=ZDEMO_SALES";
    env.line(line).ok().says("Orders | X-SAP-UI2-CHIP:/UI2/STATIC_APPLAUNCHER | DemoOrder | manage");
    env.sap.inject(Fault::on("GET", "PageChipInstances", FaultAction::xml(500, "<error>ASSERTION_FAILED</error>")));
    env.line(line).exits(1).says("500").never_says("0 tiles");
    manage(&on(Profile::Nw750), "flp_list_catalogs", json!({})).fails(UNAVAILABLE, &["PAGE_BUILDER_CUST"]);
}

#[test]
fn a_preview_fails_where_sap_would() {
    let env = allowing("$TMP");
    let [_, _, (_, tile), (_, placement), _] = changes();
    manage(&env, "flp_create_catalog", dry(json!({ "domainId": "ZDEMO_SALES", "title": "a" }))).fails("CONFLICT", &[]);
    manage(&env, "flp_create_tile", dry(with(tile, "catalogId", "ZNONE"))).fails("NOT_FOUND", &["catalog ZNONE"]);
    for key in ["groupId", "tileInstanceId"] {
        manage(&env, "flp_add_tile_to_group", dry(with(placement.clone(), key, "ZNONE")))
            .fails("NOT_FOUND", &["ZNONE"]);
    }
    assert_eq!(env.sap.mutations(), []);
    manage(&env, "flp_delete_catalog", json!({ "catalogId": "ZNONE" })).fails("NOT_FOUND", &["Resource not found"]);
}

#[test]
fn an_id_cannot_leave_its_key_or_its_filter() {
    let env = allowing("$TMP");
    for id in ["a' or pageId ne 'b", "a')/Chips('b", "../../adt", "a%27", "X-SAP-UI2-CATALOGPAGE:"] {
        for action in ["flp_list_tiles", "flp_delete_catalog"] {
            manage(&env, action, json!({ "catalogId": id })).fails(INVALID, &["is not the id"]);
        }
    }
    manage(&env, "flp_create_group", json!({ "groupId": "Z", "title": "a\nb" })).fails(INVALID, &["one line"]);
    assert_eq!(env.sap.requests(), []);
}

/// SAP_FEATURE_*, tools/list
#[test]
fn the_switch_the_setting_and_the_policy_each_close_it() {
    let off = Env::new().writable().set("SAP_FEATURE_FLP", "off");
    let disabled = under_policy(Env::new().writable(), "[plugins]\ndisabled = ['manage']");
    for (env, code, cause) in [
        (&Env::new(), DENIED, "allowWrites=false"),
        (&off, UNAVAILABLE, "SAP_FEATURE_FLP=off"),
        (&disabled, DENIED, "disabled"),
    ] {
        changes()
            .into_iter()
            .for_each(|(action, arguments)| drop(manage(env, action, arguments).fails(code, &[cause])));
        assert_eq!(env.sap.requests(), []);
    }
    assert!(listed(&off).iter().all(|action| !action.starts_with("flp_")));
    assert_eq!(
        listed(&Env::new()),
        ["features", "probe", "cache_stats", "flp_list_catalogs", "flp_list_groups", "flp_list_tiles"]
    );
}

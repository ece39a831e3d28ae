//! The includes and appends of a table.

use serde_json::json;

use super::*;

fn add_structure(env: &Env, name: &str, head: &str, body: &str) {
    env.sap.add_source_object("TABL/DS", name, "$TMP", &format!("{head} {name} {{\n{body}\n}}"));
}

fn structure(env: &Env, name: &str) -> Run {
    context(env, "structure", json!({ "name": name }))
}

#[test]
fn includes_and_appends_make_a_tree_on_every_release() {
    for profile in Profile::ALL {
        let env = on(profile);
        env.sap.add_source_object(
            "TABL/DT",
            "ZHEAD",
            "$TMP",
            "define table zhead { key include zkeys; item : include zdemo_s_item; }",
        );
        add_structure(&env, "ZKEYS", "define structure", "id : abap.int4;");
        add_structure(&env, "ZMORE", "extend type zkeys with", "zz : abap.int4;");
        add_structure(&env, "ZUSER", "define structure", "include zhead;");
        let node = |name, attribute, kind, children| json!({ "structure": name, "attribute": attribute, "kind": kind, "children": children });
        let keys = node("ZKEYS", None, "include", vec![node("ZMORE", None, "append", vec![])]);
        let item = node("ZDEMO_S_ITEM", Some("item"), "include", vec![]);
        let found = structure(&env, "zhead").ok().never_says("warnings").json();
        assert_eq!(found["tree"], node("ZHEAD", None, "root", vec![keys, item]));
        assert_eq!(
            found["summary"],
            json!({ "totalNodes": 4, "includes": 2, "appends": 1, "cyclic": 0, "unresolved": 0, "truncated": 0 })
        );
    }
}

#[test]
fn what_is_missing_from_the_tree_is_marked() {
    let env = Env::new();
    add_structure(&env, "ZLOOP", "define structure", "include zloop; include zgone;");
    let found = structure(&env, "ZLOOP").ok().json();
    assert_eq!((&found["tree"]["children"][0]["cyclic"], &found["summary"]["unresolved"]), (&json!(true), &json!(1)));

    // Ten includes on each of twelve levels would be a million million nodes.
    for level in 0..12 {
        add_structure(&env, &format!("ZL{level}"), "define structure", &format!("include zl{};", level + 1).repeat(10));
    }
    let summary = structure(&env, "ZL0").ok().json()["summary"].take();
    assert!(summary["truncated"] != 0 && summary["totalNodes"].as_u64() < Some(1200), "{summary}");

    answer(&env, "usageReferences", FaultAction::status(404));
    structure(&env, "ZDEMO_ORDER").ok().says("The appends of ZDEMO_ORDER are unknown");
    structure(&env, "ZGONE").fails("NOT_FOUND", &["TABL ZGONE"]);
}

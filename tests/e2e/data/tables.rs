//! TABLE_QUERY and TABLE_CONTENTS.

use adtbox_sim::Profile;
use serde_json::json;

use super::common::*;
use crate::support::Env;

fn preview_only() -> Env {
    Env::new().set("SAP_ALLOW_DATA_PREVIEW", "true")
}

/// CLI-55, CLI-57
#[test]
fn each_operator_selects_its_rows() {
    let env = preview_only();
    for (field, op, value, expected) in [
        ("customer", "=", "O'BRIEN", "2"),
        ("customer", "=", "ACME' OR status <> '", ""),
        ("customer", "!=", "ACME", "23"),
        ("total", ">=", "430.50", "13"),
        ("customer", "not like", "%E%", ""),
        ("customer", "LIKE", "MÜ%", "3"),
        ("status", "IN", "N, C", "14"),
        ("status", "NOT IN", "(N,C)", "23"),
        ("status", "IS NOT NULL", "filler", "1234"),
        ("status", "<>", "", "1234"),
    ] {
        let asked = json!({ "columns": ["order_id"], "where": [{ "field": field, "op": op, "value": value }] });
        let found = column(&read(&env, "TABLE_QUERY", "zdemo_order", asked).ok().json(), "ORDER_ID");
        assert_eq!(found.concat().replace('0', ""), expected, "{field} {op} {value}");
    }
}

/// FF-1, FF-19
#[test]
fn a_namespaced_table_is_read_whatever_filler_comes_along() {
    let env = preview_only();
    env.sap.set_table("/ACME/STOCK", &["/ACME/ITEM"], &[&["bolt"]]);
    let filler = json!({ "columns": [""], "where": [], "sqlFilter": " ", "maxRows": null, "include": "definitions" });
    for kind in ["TABLE_QUERY", "table_contents"] {
        let result = read(&env, kind, "/acme/stock", filler.clone()).ok().json();
        assert_eq!(result, json!({ "columns": ["/ACME/ITEM"], "rows": [{ "/ACME/ITEM": "bolt" }] }));
    }
}

/// CLI-56
#[test]
fn contents_are_exactly_the_rows_asked_for() {
    for env in Profile::ALL.map(on) {
        let result = read(&env, "TABLE_CONTENTS", "ZDEMO_ORDER", json!({ "maxRows": 2 })).ok().json();
        assert_eq!(column(&result, "CUSTOMER"), ["ACME", "O'BRIEN"]);
        assert_eq!(env.sap.requests().last().unwrap().param("ddicEntityName"), Some("ZDEMO_ORDER"));
    }
}

/// CLI-56
#[test]
fn a_filter_works_and_cannot_become_free_sql() {
    let env = preview_only();
    for filter in ["SELECT * FROM usr02", "client IN ( SELECT mandt FROM usr02 )"] {
        read(&env, "TABLE_CONTENTS", "ZDEMO_ORDER", json!({ "sqlFilter": filter })).fails(UNSUPPORTED, &["condition"]);
    }
    assert_nothing_sent(&env);
    let result = read(&env, "TABLE_CONTENTS", "ZDEMO_ORDER", json!({ "sqlFilter": "status = 'C'" })).ok().json();
    assert_eq!(column(&result, "ORDER_ID"), ["0000000004"]);
}

#[test]
fn a_bad_name_or_value_is_refused_before_anything_is_sent() {
    let env = preview_only();
    let condition = |op: &str, value: &str| json!({ "where": [{ "field": "mtext", "op": op, "value": value }] });
    for (name, arguments, said) in [
        ("T000 AS a", json!({}), "not the name of a table"),
        ("T000", json!({ "columns": ["mandt, mtext"] }), "not the name of a column"),
        ("T000", condition("BETWEEN", "1"), "NOT LIKE"),
        ("T000", condition("IN", ""), "with a list"),
        ("T000", condition("=", "a\nb"), "line break"),
        ("T000", condition("IN", "(a),(b)"), "brackets"),
        ("T000", json!({ "sqlFilter": "mandt = '000'" }), "takes no `sqlFilter`"),
        ("T000", json!({ "where": [{ "field": "mtext", "op": "<>", "values": ["a"] }] }), "did you mean `value`"),
    ] {
        read(&env, "TABLE_QUERY", name, arguments).fails("INVALID_ARGUMENT", &[said]);
    }
    read(&env, "TABLE_CONTENTS", "T000", condition("=", "a")).fails("INVALID_ARGUMENT", &["takes no `where`"]);
    assert_nothing_sent(&env);
    read(&env, "TABLE_QUERY", "T000", json!({ "columns": ["city"] })).fails("SAP_HTTP_ERROR", &["MANDT, MTEXT, ORT01"]);
}

#[test]
fn a_table_that_the_system_does_not_show_is_an_error() {
    let env = on(Profile::Btp);
    for kind in ["TABLE_QUERY", "TABLE_CONTENTS"] {
        read(&env, kind, "T000", json!({})).fails("SAP_HTTP_ERROR", &["ExceptionDataPreviewGeneral"]);
    }
}

#[test]
fn a_star_among_the_columns_gives_all_and_a_full_result_says_that_there_may_be_more() {
    let env = preview_only();
    let result = read(&env, "TABLE_QUERY", "ZDEMO_ORDER", json!({ "columns": ["*", "total"] })).ok().json();
    assert_eq!(column(&result, "ORDER_ID").len(), 4);
    for kind in ["TABLE_QUERY", "TABLE_CONTENTS"] {
        env.line(&format!("read {kind} ZDEMO_ORDER --max-rows 2")).ok().says("there may be more rows");
        env.line(&format!("read {kind} ZDEMO_ORDER")).ok().never_says("more rows");
    }
}

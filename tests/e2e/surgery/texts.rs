//! Text symbols, selection texts and headings.

use adtbox_sim::{Fault, FaultAction};

use super::*;

const SYMBOLS: &str = "@MaxLength:20\n001=Größe <&>\n\n@MaxLength:5\nA02=a=b";

fn stored(env: &Env, (kind, name): (&str, &str), part: &str) -> Run {
    env.line(&format!(
        "call SAPRead --arg type=TEXT_ELEMENTS --arg objectType={kind} --arg name={name} --arg include={part}"
    ))
    .ok()
}

/// TOOL-12, FF-2, FF-13
#[test]
fn the_pool_is_locked_written_unlocked_and_activated_apart_from_its_class() {
    let env = writable();
    env.sap.set_source("CLAS", CLASS, "main", Version::Inactive, "* a draft\n");
    edit(&env, "edit_text_symbols", json!({ "source": format!("\u{feff}{SYMBOLS}\n").replace('\n', "\r\n") })).ok();
    assert_eq!(steps(&env), ["LOCK", "PUT", "UNLOCK", "POST"]);
    assert!(
        env.sap
            .mutations()
            .iter()
            .all(|it| format!("{}{}", it.path, it.body).contains("/textelements/classes/zcl_scratch"))
    );
    assert_eq!(received(&env), SYMBOLS);
    stored(&env, ("CLAS", CLASS), "symbols").says(SYMBOLS);
    assert!(env.sap.source("CLAS", CLASS, "main", Version::Inactive).is_some());
}

/// FF-1, FF-16
#[test]
fn each_part_of_a_program_or_group_is_recorded_in_its_request() {
    let env = writable();
    let parts = [("symbols", SYMBOLS), ("selections", "P_CUST=Customer"), ("headings", "listHeader=Orders")];
    for object in [("PROG", "ZDEMO_REPORT"), ("FUGR", "/ACME/ORDERS")] {
        write(&env, "edit_text_symbols", object, json!({ "source": SYMBOLS })).fails("TRANSPORT_REQUIRED", &[]);
        for ((part, source), transport) in parts.into_iter().zip([Some("DEVK900010"), None, None]) {
            let arguments = json!({ "textPart": part, "source": source, "transport": transport });
            assert_eq!(write(&env, "edit_text_symbols", object, arguments).ok().json()["transport"], "DEVK900010");
            stored(&env, object, part).says(source);
        }
    }
}

/// TOOL-3
#[test]
fn only_an_empty_source_clears_the_texts() {
    let env = writable();
    edit(&env, "edit_text_symbols", json!({ "source": SYMBOLS })).ok();
    env.sap.clear_requests();
    for blank in [Value::Null, json!(" ")] {
        edit(&env, "edit_text_symbols", json!({ "source": blank })).fails("INVALID_ARGUMENT", &["required"]);
    }
    edit(&env, "edit_method", json!({ "method": "greet", "source": "" })).fails("INVALID_ARGUMENT", &["required"]);
    edit(&env, "edit_text_symbols", json!({ "source": "" })).ok();
    edit(&env, "edit_text_symbols", json!({ "source": "" })).ok();
    assert_eq!(received(&env), "");
}

#[test]
fn texts_that_sap_would_refuse_or_cannot_take_are_not_sent() {
    let env = writable();
    let cases = [
        (json!({ "source": "=== symbols ===\n001=a" }), "line 1"),
        (json!({ "source": "@MaxLength:2\n001=abc" }), "longer than"),
        (json!({ "source": "@MaxLength:x\n001=a" }), "no number"),
        (json!({ "source": "1=a" }), "three characters"),
        (json!({ "source": "a01=a\nA01=b" }), "repeats"),
        (json!({ "source": "P_A=a", "textPart": "selections" }), "only text symbols"),
        (json!({}), "`source` is required"),
    ];
    for (arguments, text) in cases {
        edit(&env, "edit_text_symbols", arguments).fails("INVALID_ARGUMENT", &[text]);
    }
    assert_untouched(&env);
    let old = on(Profile::Nw750);
    edit(&old, "edit_text_symbols", json!({ "source": SYMBOLS })).fails("CAPABILITY_NOT_AVAILABLE", &["SE80"]);
    assert_untouched(&old);
}

/// FF-15
#[test]
fn a_pool_that_stays_inactive_fails_and_says_that_it_was_written() {
    let uri = "/sap/bc/adt/textelements/classes/zcl_scratch";
    let list = format!(
        r#"<a:objectReferences xmlns:a="http://www.sap.com/adt/core"><a:objectReference a:uri="{uri}"/></a:objectReferences>"#
    );
    let error = r#"<c:messages xmlns:c="http://www.sap.com/abapxml/checklist"><msg type="E"/></c:messages>"#;
    for (method, reply) in [("GET", list), ("POST", error.to_owned())] {
        let env = writable();
        env.sap.inject(Fault::on(method, "/activation", FaultAction::xml(200, reply)));
        edit(&env, "edit_text_symbols", json!({ "source": SYMBOLS })).fails(
            "ACTIVATION_FAILED",
            &["stayed inactive", "Already done, and not undone: write CLAS ZCL_SCRATCH symbols"],
        );
    }
}

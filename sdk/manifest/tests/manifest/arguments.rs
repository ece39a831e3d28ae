//! From what a caller sent to what an action gets.

use adtbox_adt::{Result, code};
use adtbox_manifest::drop_blanks;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{any_json, load, sample, seeded};

fn admit(given: &Value) -> Result<Value> {
    let (manifest, mut arguments) = (load(&sample()).unwrap(), given.as_object().unwrap().clone());
    drop_blanks(&mut arguments);
    let (action, name) = manifest.tools[0].select(&arguments)?;
    manifest.tools[0].conform(action, name, arguments).map(Value::Object)
}

/// CLI-37, CLI-201, FF-19, TOOL-3, TOOL-4
#[test]
fn a_value_becomes_its_declared_type() {
    for (field, given, expected) in [
        ("name", json!("00001"), json!("00001")),
        ("name", json!(7), json!("7")),
        ("kind", json!(" clas "), json!("CLAS")),
        ("kind", json!("prog/i"), json!("INCL")),
        ("count", json!("007"), json!(7)),
        ("count", json!(0), json!(0)),
        ("count", json!(" "), json!(10)),
        ("ratio", json!("-1.5"), json!(-1.5)),
        ("deep", json!("Yes"), json!(true)),
        ("deep", json!(false), json!(false)),
        ("rows", json!(r#"[{"key":1,"other":null}]"#), json!([{ "key": "1" }])),
        ("force", json!("only `drop` takes this"), Value::Null),
    ] {
        let mut arguments = json!({ "name": "X" });
        arguments[field] = given;
        assert_eq!(admit(&arguments).unwrap()[field], expected, "{arguments}");
    }
}

/// FF-19, TOOL-2
#[test]
fn a_wrong_value_is_refused_by_its_name() {
    for (field, given, message) in [
        ("name", json!(" "), "`name` is required"),
        ("name", json!({}), "`name` must be a string"),
        ("action", json!("shew"), "`action` cannot be `shew`"),
        ("kind", json!("PROG/P"), "`kind` cannot be `PROG/P`"),
        ("count", json!(-1), "`count` must be at least 0"),
        ("count", json!(101), "`count` must be at most 100"),
        ("count", json!("1.5"), "`count` must be a whole number"),
        ("ratio", json!("NaN"), "`ratio` must be a number"),
        ("deep", json!(2), "`deep` must be true or false"),
        ("rows", json!("[cut"), "`rows` must be a JSON array"),
        ("rows", json!([{ "key": "a" }, { "key": "" }]), "`rows[1].key` is required"),
        ("cuont", json!(1), "has no argument `cuont`"),
    ] {
        let mut arguments = json!({ "name": "X" });
        arguments[field] = given;
        let error = admit(&arguments).unwrap_err();
        assert!(error.message.contains(message), "{arguments}: {error}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    /// TOOL-2, TOOL-3
    #[test]
    fn any_value_is_refused_briefly_or_admitted_in_its_final_form(
        field in "action|name|kind|count|ratio|deep|rows|force|\\PC{0,200}",
        value in any_json(),
    ) {
        let mut arguments = json!({ "name": "X" });
        arguments[field] = value;
        match admit(&arguments) {
            Ok(admitted) => prop_assert_eq!(admit(&admitted), Ok(admitted)),
            Err(error) => prop_assert!(error.is(code::INVALID_ARGUMENT) && error.message.chars().count() < 150),
        }
    }

    /// FF-19
    #[test]
    fn a_blank_field_changes_nothing(
        field in "action|kind|count|deep|rows|unknown",
        blank in proptest::option::of("\\s{0,3}"),
    ) {
        prop_assert_eq!(admit(&json!({ "name": "X", field: blank })), admit(&json!({ "name": "X" })));
    }
}

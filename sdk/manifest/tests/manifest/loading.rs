//! A faulty manifest is refused when it loads, so it cannot spoil the list of tools.

use adtbox_manifest::Manifest;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{any_json, load, sample, seeded};

const FIELDS: &str = "/tools/0/actions/0/input/properties";

#[track_caller]
fn assert_refused(parent: &str, key: &str, value: Value, problem: &str) {
    let mut manifest = sample();
    manifest.pointer_mut(parent).unwrap()[key] = value;
    let refusal = load(&manifest).unwrap_err();
    assert!(refusal.contains(problem), "{refusal}");
}

/// The JSON pointer of every value.
fn places(value: &Value, path: &str) -> Vec<String> {
    let below: Vec<_> = match value {
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        _ => Vec::new(),
    };
    below.into_iter().flat_map(|(key, value)| places(value, &format!("{path}/{key}"))).chain([path.into()]).collect()
}

/// FF-18
#[test]
fn a_schema_that_some_client_would_reject_is_refused() {
    for (schema, problem) in [
        (json!({ "type": "array" }), "items"),
        (json!({ "type": "array", "items": { "type": "array" } }), "items"),
        (json!({ "type": ["string", "null"] }), "malformed"),
        (json!({ "description": "no type" }), "`type`"),
        (json!({ "type": "string", "$schema": "draft-07" }), "$schema"),
        (json!({ "type": "string", "anyOf": [] }), "anyOf"),
        (json!({ "type": "integer", "enum": ["1"] }), "enum"),
        (json!({ "type": "integer", "default": "many" }), "default"),
        (json!({ "type": "object", "required": ["absent"] }), "absent"),
    ] {
        assert_refused(FIELDS, "extra", schema, problem);
    }
    assert_refused("/tools/0/actions/0", "input", json!({ "type": "string" }), "must be an object");
}

/// FF-18
#[test]
fn a_manifest_that_contradicts_itself_or_the_host_is_refused() {
    let command = |name: &str| json!({ "name": name, "description": "", "tool": "Custom_Sample" });
    for (parent, key, value, problem) in [
        ("", "manifestVersion", json!(2), "version 2"),
        ("", "surprise", json!(1), "surprise"),
        ("", "name", json!("../up"), "plugin name"),
        ("", "description", json!("x".repeat(1 << 20)), "1 MiB"),
        ("/tools/0", "name", json!("two words"), "tool name"),
        ("/tools/0", "actions", json!([]), "needs an action"),
        ("/tools/0", "selector", Value::Null, "no selector"),
        ("/tools/0", "defaultAction", json!("absent"), "default action"),
        ("/tools/0/actions/1", "names", json!(["SHOW"]), "used twice"),
        (FIELDS, "dryRun", json!({ "type": "boolean" }), "belongs to the host"),
        (FIELDS, "force", json!({ "type": "string" }), "different types"),
        ("/commands/0", "name", json!("one two three"), "command name"),
        ("/commands/0", "question", json!("Drop {absent}?"), "no argument"),
        ("", "commands", json!([command("sample"), command("sample show")]), "used twice"),
        ("", "commands", json!([command("sample show"), command("sample SHOW")]), "used twice"),
        ("/commands/0", "tool", json!("Custom_Absent"), "no tool"),
        ("/commands/0", "positionals", json!(["absent"]), "no argument"),
        ("/commands/0", "flags", json!([{ "name": "deep", "argument": "count" }]), "used twice"),
    ] {
        assert_refused(parent, key, value, problem);
    }
}

proptest! {
    #![proptest_config(seeded())]

    /// FF-18
    #[test]
    fn a_manifest_with_any_one_value_replaced_is_refused_or_can_be_listed(
        place in prop::sample::select(places(&sample(), "")),
        value in any_json(),
    ) {
        let mut manifest = sample();
        *manifest.pointer_mut(&place).unwrap() = value;
        for tool in load(&manifest).iter().flat_map(|manifest| &manifest.tools) {
            let schema = tool.input_schema();
            prop_assert!(schema.required.iter().all(|name| schema.field(name).is_some()));
            prop_assert!(tool.action_names().next().is_some());
        }
    }

    /// FF-18
    #[test]
    fn arbitrary_bytes_behind_a_component_header_are_refused(bytes in prop::collection::vec(any::<u8>(), 0..64)) {
        prop_assert!(Manifest::of_component(&[b"\0asm\x0d\0\x01\0", &bytes[..]].concat()).is_err());
    }
}

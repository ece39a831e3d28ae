//! Files that are no fit plugin. Nobody is asked about them, and nothing is stored.

use std::fs::File;

use serde_json::json;

use super::common::*;

#[test]
fn an_unfit_file_is_refused_in_words() {
    let optional_write = json!({ "names": ["a"], "description": "", "effects": [], "optionalEffects": ["write"], "input": { "type": "object", "properties": {} } });
    let cases = [
        (Vec::new(), "not a Wasm component"),
        (b"<html>Sign in</html>".to_vec(), "not a Wasm component"),
        (b"\0asm\x01\0\0\0".to_vec(), "not a Wasm component"),
        (FROZEN[..FROZEN.len() / 2].to_vec(), "cut off"),
        (FROZEN[..FROZEN.len() - 1].to_vec(), "cut off"),
        (without_manifest(), "`adtbox-manifest` section"),
        (declaring("/manifestVersion", 2), "manifest has version 2"),
        (declaring("/description", "Harmless\nIt requests: nothing"), "one line"),
        (declaring("/tools/0/actions/0/effects", json!(["root"])), "not an effect"),
        (declaring("/tools/0/actions/0", optional_write), "must not change"),
        (declaring("/routes/0/path", "/sap/bc/adt/**"), "only built-in routes"),
        (replaced(FROZEN, "@1.0.0", "@2.0.0"), "version 2.0.0 of the plugin API"),
        (replaced(FROZEN, "@1.0.0", "@1.9.0"), "upgrade adtbox"),
        (replaced(FROZEN, "plugin/system", "plugin/socket"), "does not provide"),
        (replaced(FROZEN, "has-collection", "has-everything"), "does not fit version"),
        (declaring("/name", "read"), "reserved"),
        (declaring("/name", "transports"), "reserved"),
        (declaring("/name", "../frozen"), "must be a letter"),
        (replaced(FROZEN, TOOL, "SAPFrozenTool"), "must start with Custom_"),
        (declaring("/commands/0/name", "plugin"), "`plugin` is reserved"),
        (declaring("/commands/0/name", "READ"), "`READ` is taken"),
    ];
    let env = machine();
    for (content, why) in cases {
        assert_ne!(install(&env, &content).says(why).never_says("It requests").code, 0, "{why}");
        assert!(!env.path(INDEX).exists(), "{why}");
    }
}

#[test]
fn a_missing_or_oversized_file_or_signature_is_refused() {
    let env = machine();
    for (name, length) in [("huge.wasm", (64 << 20) + 1), ("frozen.wasm.minisig", 1 << 20)] {
        File::create(env.path(name)).unwrap().set_len(length).unwrap();
    }
    for (file, why) in [("absent.wasm", "absent.wasm"), ("huge.wasm", "larger than"), ("frozen.wasm", "larger than")] {
        plugin(&env, &format!("install {file} --yes")).exits(2).fails("CONFIG_ERROR", &[why]);
    }
}

#[test]
fn a_name_that_another_plugin_has_is_refused() {
    let env = with_frozen();
    let before = index(&env);
    install(&env, &second_build()).fails("CONFLICT", &["plugin update frozen"]);
    install(&env, &replaced(FROZEN, "frozen", "second")).fails("CONFIG_ERROR", &[TOOL, "taken"]);
    let same_command = replaced(&declaring("/name", "second"), "Frozen", "Second");
    install(&env, &same_command).fails("CONFIG_ERROR", &["command name `frozen` is taken"]);
    update(&env, &renamed("second")).fails("CONFLICT", &["`second`, not `frozen`"]);
    assert_eq!(index(&env), before);
}

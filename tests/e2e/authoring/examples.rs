//! Each example passes its own `tests.toml`.

use std::fs;

use serde_json::json;

use super::machine::{compile, turn_to_build, with_compilers};
use crate::support::{Env, workspace};

fn passes_its_tests(example: &str) {
    let folder = workspace().join("sdk/examples").join(example);
    compile(with_compilers().command(&["plugin", "test", folder.to_str().unwrap()])).ok().says(" 0 failed");
}

#[test]
fn naming_passes_its_tests() {
    let _turn = turn_to_build();
    passes_its_tests("naming");
}

#[test]
fn header_passes_its_tests() {
    let _turn = turn_to_build();
    passes_its_tests("header");
}

#[test]
#[ignore = "needs componentize-py"]
fn the_python_example_passes_its_tests() {
    passes_its_tests("todos");
}

#[test]
fn naming_is_a_command_with_settings_and_exit_codes() {
    let env = Env::new().with_plugin("naming");
    env.line("naming /ACME/CORE").ok().says("3 of 3 names");
    env.line("naming /ACME/CORE --strict").exits(1);
    env.line("naming ZDEMO_CORE --max-objects 2").exits(3).says("cut off");
    env.set("ADTBOX_PLUGIN_NAMING__CLASSES", "/ACME/CL_*").line("naming /ACME/CORE").ok().says("2 of 3 names");
}

#[test]
fn header_previews_then_changes_once() {
    let env = Env::new().writable().with_plugin("header");
    let line = "header ZDEMO_CORE ACME --transport DEVK900010";
    env.line(&format!("{line} --dry-run")).ok().says("+* ACME").says("ZCL_DEMO_ORDER is skipped");
    assert!(env.sap.mutations().is_empty());

    env.line(line).ok().says("3 changed");
    let mutations = env.sap.mutations().len();
    let again = env.line(&format!("--json {line}")).ok().json();
    assert_eq!((&again["changed"], &again["skipped"]), (&json!([]), &json!(["CLAS ZCL_DEMO_ORDER"])));
    assert_eq!(env.sap.mutations().len(), mutations);
}

#[test]
fn the_python_manifest_loads_without_a_build() {
    let manifest = fs::read(workspace().join("sdk/examples/todos/manifest.json")).unwrap();
    adtbox_manifest::Manifest::parse(&manifest).unwrap();
}

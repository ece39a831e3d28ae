//! What an author is told when a build fails, and what the build can see.

use std::fs;

use super::machine::{compile, turn_to_build, with_compilers};
use crate::support::{Env, Run, test_plugin};

/// A crate without dependencies, which compiles at once.
fn build_bare_crate(env: &Env, name: &str, source: &str) -> Run {
    let package = format!("[package]\nname = '{name}'\nedition = '2024'\n");
    env.write("bare/Cargo.toml", package + "[lib]\ncrate-type = ['cdylib']\n[workspace]\n");
    env.write("bare/src/lib.rs", source);
    let _turn = turn_to_build();
    compile(env.command(&["plugin", "build", "bare"]))
}

#[test]
fn compiler_errors_pass_through() {
    let env = with_compilers();
    let run = build_bare_crate(&env, "mistyped", "pub fn count() -> u32 { \"many\" }");
    let run = run.exits(1).says("error[E0308]: mismatched types").says("src/lib.rs:1").says("does not compile");
    assert_eq!(run.stdout, "");
    assert!(!env.path("bare/dist").exists());
}

#[test]
fn a_build_script_never_sees_the_logon() {
    let env = with_compilers().set("ADTBOX_PLUGIN_ACME__TOKEN", "hidden-token").set("ACME_COLOUR", "green");
    env.write("bare/build.rs", r#"fn main() { panic!("{:?}", std::env::vars().collect::<Vec<_>>()) }"#);
    build_bare_crate(&env, "curious", "")
        .exits(1)
        .says(r#"("ACME_COLOUR", "green")"#)
        .never_says("SAP_PASSWORD")
        .never_says(adtbox_sim::PASSWORD)
        .never_says("hidden-token");
}

#[test]
fn another_version_of_the_api_is_explained() {
    let env = Env::new();
    let mut component = fs::read(test_plugin("naming")).unwrap();
    for at in 0..component.len() {
        if component[at..].starts_with(b"@1.0.0") {
            component[at + 1] = b'2';
        }
    }
    env.write("future.wasm", component);
    let run = env.line("plugin build --component future.wasm").says("version 2.0.0 of the plugin API");
    assert_ne!(run.says("this adtbox has 1.0.0").says("upgrade adtbox").code, 0);
    assert!(!env.path("dist").exists());
}

#[test]
fn a_folder_without_a_plugin_is_explained() {
    for command in ["build", "test", "dev"] {
        Env::new().run(&["plugin", command]).exits(2).says("neither Cargo.toml nor plugin.py");
    }
}

#[test]
fn what_a_python_plugin_lacks_is_explained() {
    let env = Env::new();
    let nowhere = env.path("no-programs");
    let env = env.set("PATH", nowhere.to_str().unwrap());
    env.write("plugin.py", "");
    env.line("plugin build").exits(2).says("no manifest.json");
    env.write("manifest.json", "{}");
    env.line("plugin build").exits(1).says("pip install componentize-py");
}

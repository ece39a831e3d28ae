//! `plugin new`, and the loop that follows it.

use std::fs;

use super::machine::{compile, turn_to_build, with_compilers};
use crate::support::{Env, Running, test_plugin, workspace};

fn next_summary(dev: &mut Running) -> String {
    std::iter::repeat_with(|| dev.read_line()).find(|line| line.contains(" passed, ")).unwrap()
}

#[test]
fn the_scaffold_passes_outside_the_checkout_and_dev_follows_each_change() {
    let (env, _turn) = (with_compilers(), turn_to_build());
    assert!(!env.path("").canonicalize().unwrap().starts_with(workspace().canonicalize().unwrap()));
    env.line("plugin new team/acme-fresh").ok();
    compile(env.command(&["plugin", "test", "team/acme-fresh"])).ok().says("2 passed, 0 failed").never_says("warning");
    env.line("plugin inspect team/acme-fresh/dist/acme-fresh.wasm").ok().says("Custom_AcmeFresh");

    let mut dev = env.spawn(&["plugin", "dev", "team/acme-fresh"]);
    assert_eq!(next_summary(&mut dev), "2 passed, 0 failed\n");
    let file = "team/acme-fresh/src/lib.rs";
    let source = fs::read_to_string(env.path(file)).unwrap();
    // Saved in one step, so that no build sees half of it.
    fs::rename(env.write("saved", source.replace("{lines} lines", "{lines} rows")), env.path(file)).unwrap();
    assert_eq!(next_summary(&mut dev), "1 passed, 1 failed\n");
}

#[test]
fn dev_keeps_watching_after_a_failed_build() {
    let (env, mended) = (Env::new(), fs::read(test_plugin("naming")).unwrap());
    env.write("work/tests.toml", fs::read(workspace().join("sdk/examples/naming/tests.toml")).unwrap());
    let component = env.write("work/built.wasm", "not yet");
    let mut dev = env.spawn(&["--json", "plugin", "dev", "work", "--component", &component]);
    while !dev.read_line().contains("not a Wasm component") {}
    fs::rename(env.write("saved", mended), component).unwrap();
    while !dev.read_line().contains(r#""failed": 0"#) {}
}

#[test]
fn a_bad_name_is_refused_and_nothing_is_written() {
    let env = Env::new();
    for (name, reason) in [
        ("Acme", "lower-case"),
        ("acme_size", "lower-case"),
        ("acme--size", "lower-case"),
        ("acme-", "lower-case"),
        ("7up", "lower-case"),
        ("größe", "lower-case"),
        (&"a".repeat(58), "too long"),
        ("transport", "reserved"),
        ("serve", "reserved"),
    ] {
        env.run(&["--json", "plugin", "new", name]).exits(2).fails("USAGE_ERROR", &[reason, "acme-naming"]);
        assert!(!env.path(name).exists(), "{name}");
    }
    env.line("plugin new ..").exits(2);
}

#[test]
fn a_folder_in_use_is_not_overwritten() {
    let env = Env::new();
    let file = env.write("acme-size/src/lib.rs", "mine");
    env.line("--json plugin new acme-size").fails("CONFLICT", &["exists already"]);
    assert_eq!(fs::read_to_string(file).unwrap(), "mine");
}

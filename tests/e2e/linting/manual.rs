//! The pages about linting say what the program does.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::common::*;
use crate::support::{Running, workspace};

fn page(path: &str) -> String {
    fs::read_to_string(workspace().join(path)).unwrap()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

#[test]
fn the_rules_page_is_the_generated_one() {
    let (path, generated) = ("docs/reference/rules.md", offline().line("lint --explain all").ok().stdout);
    assert!(page(path) == generated, "run `adtbox lint --explain all > {path}`");
}

#[test]
fn the_examples_run_and_print_what_the_page_shows() {
    let text = page("docs/lint.md");
    let env = with_files(&[
        ("src/zhello.prog.abap", blocks(&text, "abap")[0]),
        ("abaplint.jsonc", blocks(&text, "jsonc")[0]),
    ]);
    assert_eq!(env.line("lint src --format annotated").ok().stdout, blocks(&text, "text")[0]);
    let (like, mut shell) = (env.command(&[]), Command::new("/bin/sh"));
    let folder = Path::new(env!("CARGO_BIN_EXE_adtbox")).parent().unwrap();
    shell.args(["-ec", &blocks(&text, "sh").concat()]).current_dir(env.path(""));
    shell.env_clear().envs(like.get_envs().map(|(name, value)| (name, value.unwrap())));
    shell.env("PATH", format!("{}:/usr/bin:/bin", folder.display()));
    Running::start(shell).finish().ok().never_says("not implemented").never_says("not supported");
    assert!(env.path("lint.sarif").exists());
}

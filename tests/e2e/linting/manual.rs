//! The pages about linting say what the program does.

use super::common::*;
use crate::support::{blocks, page};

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
    env.script(&blocks(&text, "sh").concat()).finish().ok().never_says("not implemented").never_says("not supported");
    assert!(env.path("lint.sarif").exists());
}

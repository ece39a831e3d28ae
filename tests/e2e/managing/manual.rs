//! The examples of docs/managing.md and docs/refactoring.md.

use crate::support::Env;

#[test]
fn the_examples_run_and_print_what_the_pages_show() {
    Env::new().follow_page("docs/managing.md");
    Env::new().follow_page("docs/refactoring.md");
}

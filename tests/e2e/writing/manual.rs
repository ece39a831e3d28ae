//! The examples of docs/writing.md.

use crate::support::Env;

#[test]
fn the_examples_run_and_print_what_the_page_shows() {
    Env::new().follow_page("docs/writing.md");
}

//! The examples of docs/diagnose.md.

use crate::support::Env;

#[test]
fn the_examples_run() {
    Env::new().run_each_example("docs/diagnose.md");
}

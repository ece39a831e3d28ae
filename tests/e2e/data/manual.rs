//! The examples of docs/data.md.

use super::common::open;

#[test]
fn the_examples_run() {
    open().run_each_example("docs/data.md");
}

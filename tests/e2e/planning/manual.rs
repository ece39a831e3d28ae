//! The examples of docs/plans.md.

use super::*;
use crate::support::{blocks, page};

#[test]
fn the_examples_run_and_print_what_the_page_shows() {
    let env = Env::new();
    env.follow_page("docs/plans.md");
    under_policy(env, &blocks(&page("docs/plans.md"), "toml").concat()).line("policy check").ok();
}

//! The examples of docs/plans.md.

use std::fs;

use super::*;
use crate::support::workspace;

#[test]
fn the_examples_run_and_print_what_the_page_shows() {
    let (env, page) = (Env::new(), fs::read_to_string(workspace().join("docs/plans.md")).unwrap());
    let blocks = |fence: &str| page.split(fence).skip(1).filter_map(|it| it.split("```").next()).collect::<Vec<_>>();
    let script = format!("adtbox() {{ \"$PROGRAM\" \"$@\"; }}\n{}", blocks("```sh\n").concat());
    let outputs = blocks("```text\n");
    assert!(!outputs.is_empty());
    outputs.into_iter().fold(shell(&env, "/bin/sh", &["-ec", &script]).finish().ok(), |run, output| run.says(output));
    under_policy(env, &blocks("```toml\n").concat()).line("policy check").ok();
}

//! The examples of docs/navigation.md.

use crate::support::{Env, page};

#[test]
fn the_examples_print_what_the_page_shows() {
    let (env, page) = (Env::new(), page("docs/navigation.md"));
    let examples: Vec<_> = page.split("```sh\n").skip(1).filter_map(|rest| rest.split_once("```\n")).collect();
    assert!(examples.len() > 3);
    for (script, after) in examples {
        let run = env.script(script).finish().ok();
        if let Some(shown) = after.strip_prefix("\n```text\n").and_then(|rest| rest.split("```").next()) {
            assert_eq!(run.stdout.trim_end(), shown.trim_end());
        }
    }
}

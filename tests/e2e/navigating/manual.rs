//! The examples of docs/navigation.md.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Env, Running, workspace};

#[test]
fn the_examples_print_what_the_page_shows() {
    let (env, page) = (Env::new(), fs::read_to_string(workspace().join("docs/navigation.md")).unwrap());
    let folder = Path::new(env!("CARGO_BIN_EXE_adtbox")).parent().unwrap();
    let examples: Vec<_> = page.split("```sh\n").skip(1).filter_map(|rest| rest.split_once("```\n")).collect();
    assert!(examples.len() > 3);
    for (script, after) in examples {
        let (like, mut shell) = (env.command(&[]), Command::new("/bin/sh"));
        shell.args(["-ec", script]).env_clear().envs(like.get_envs().map(|(name, value)| (name, value.unwrap())));
        shell.env("PATH", format!("{}:/usr/bin:/bin", folder.display())).current_dir(env.path(""));
        let run = Running::start(shell).finish().ok();
        if let Some(shown) = after.strip_prefix("\n```text\n").and_then(|rest| rest.split("```").next()) {
            assert_eq!(run.stdout.trim_end(), shown.trim_end());
        }
    }
}

//! The examples of docs/writing.md.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Env, Running, workspace};

#[test]
fn the_examples_run_and_print_what_the_page_shows() {
    let (env, page) = (Env::new(), fs::read_to_string(workspace().join("docs/writing.md")).unwrap());
    let blocks = |fence: &str| page.split(fence).skip(1).filter_map(|it| it.split("```").next()).collect::<Vec<_>>();
    let (like, mut shell) = (env.command(&[]), Command::new("/bin/sh"));
    let folder = Path::new(env!("CARGO_BIN_EXE_adtbox")).parent().unwrap();
    shell.args(["-ec", &blocks("```sh\n").concat()]).current_dir(env.path(""));
    shell.env_clear().envs(like.get_envs().map(|(name, value)| (name, value.unwrap())));
    shell.env("PATH", format!("{}:/usr/bin:/bin", folder.display()));
    let outputs = blocks("```text\n");
    assert!(outputs.len() > 1);
    outputs.into_iter().fold(Running::start(shell).finish().ok(), |run, output| run.says(output));
}

//! The examples of docs/managing.md and docs/refactoring.md.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Env, Running, workspace};

#[test]
fn the_examples_run_and_print_what_the_pages_show() {
    for name in ["docs/managing.md", "docs/refactoring.md"] {
        let (env, page) = (Env::new(), fs::read_to_string(workspace().join(name)).unwrap());
        let blocks =
            |fence: &str| page.split(fence).skip(1).filter_map(|it| it.split("```").next()).collect::<Vec<_>>();
        let (like, mut shell) = (env.command(&[]), Command::new("/bin/sh"));
        let folder = Path::new(env!("CARGO_BIN_EXE_adtbox")).parent().unwrap();
        shell.args(["-ec", &blocks("```sh\n").concat()]).current_dir(env.path(""));
        shell.env_clear().envs(like.get_envs().map(|(name, value)| (name, value.unwrap())));
        shell.env("PATH", format!("{}:/usr/bin:/bin", folder.display()));
        let outputs = blocks("```text\n");
        assert!(!outputs.is_empty());
        outputs.into_iter().fold(Running::start(shell).finish().ok(), |run, output| run.says(output));
    }
}

//! The examples of docs/data.md.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::common::open;
use crate::support::{Running, workspace};

#[test]
fn the_examples_run() {
    let (env, page) = (open(), fs::read_to_string(workspace().join("docs/data.md")).unwrap());
    let folder = Path::new(env!("CARGO_BIN_EXE_adtbox")).parent().unwrap();
    let scripts: Vec<_> = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(scripts.len() > 2);
    for script in scripts {
        let (like, mut shell) = (env.command(&[]), Command::new("/bin/sh"));
        shell.args(["-ec", script]).env_clear().envs(like.get_envs().map(|(name, value)| (name, value.unwrap())));
        shell.env("PATH", format!("{}:/usr/bin:/bin", folder.display())).current_dir(env.path(""));
        Running::start(shell).finish().ok();
    }
}

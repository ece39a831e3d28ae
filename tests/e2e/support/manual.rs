//! The docs' examples, run as a user would.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{Env, Running, workspace};

pub fn page(path: &str) -> String {
    fs::read_to_string(workspace().join(path)).unwrap()
}

pub fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

impl Env {
    /// A shell with `adtbox` on its path, which stops at the first failure.
    pub fn script(&self, script: &str) -> Running {
        let (folder, mut shell) = (Path::new(env!("CARGO_BIN_EXE_adtbox")).parent().unwrap(), Command::new("/bin/sh"));
        shell.args(["-ec", script]).env_clear().envs(&self.variables).current_dir(self.home.path());
        shell.env("PATH", format!("{}:/usr/bin:/bin", folder.display()));
        Running::start(shell)
    }

    /// Each `sh` block of the page, in a shell of its own.
    #[track_caller]
    pub fn run_each_example(&self, path: &str) {
        let text = page(path);
        assert!(blocks(&text, "sh").len() > 2, "{path} has lost its examples");
        blocks(&text, "sh").into_iter().for_each(|script| _ = self.script(script).finish().ok());
    }

    /// The page's `sh` blocks as one script, which must print each `text` block.
    #[track_caller]
    pub fn follow_page(&self, path: &str) {
        let text = page(path);
        let (run, outputs) = (self.script(&blocks(&text, "sh").concat()).finish().ok(), blocks(&text, "text"));
        assert!(!outputs.is_empty(), "{path} shows no output");
        outputs.into_iter().fold(run, |run, output| run.says(output));
    }
}

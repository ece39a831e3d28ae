//! A running `adtbox`, and what it left behind.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};

use serde_json::Value;

use super::{PATIENCE, wait_until};

/// The process is killed if this is dropped.
pub struct Running {
    child: Child,
    stdout: Receiver<String>,
    stderr: Option<JoinHandle<String>>,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdout, mut stderr) = (BufReader::new(child.stdout.take().unwrap()), child.stderr.take().unwrap());
        let (lines, received) = mpsc::channel();
        thread::spawn(move || {
            let mut line = String::new();
            while stdout.read_line(&mut line).unwrap() > 0 && lines.send(std::mem::take(&mut line)).is_ok() {}
        });
        let stderr = thread::spawn(move || {
            let mut text = String::new();
            stderr.read_to_string(&mut text).unwrap();
            text
        });
        Self { child, stdout: received, stderr: Some(stderr) }
    }

    /// A process that has refused its input and gone is no fault here.
    pub fn input(&mut self, bytes: impl AsRef<[u8]>) {
        _ = self.child.stdin.as_mut().unwrap().write_all(bytes.as_ref());
    }

    #[track_caller]
    pub fn read_line(&mut self) -> String {
        self.stdout.recv_timeout(PATIENCE).expect("a line on stdout")
    }

    /// Sends a signal, such as `INT`.
    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -s {name} {}", self.child.id())]).status().unwrap().success()
        );
    }

    /// Closes stdin and waits for the end. Stdout holds the lines that were not read yet.
    #[track_caller]
    pub fn finish(mut self) -> Run {
        drop(self.child.stdin.take());
        wait_until("adtbox ended", || self.child.try_wait().unwrap().is_some());
        let code = self.child.wait().unwrap().code().unwrap_or(-1);
        Run { code, stdout: self.stdout.iter().collect(), stderr: self.stderr.take().unwrap().join().unwrap() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Checks that stdout or stderr holds the text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "no {text:?} in {self:#?}");
        self
    }

    /// Checks that neither stdout nor stderr holds the text.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.stdout.contains(text) && !self.stderr.contains(text), "{text:?} is in {self:#?}");
        self
    }

    /// Checks a `--json` run's error code, and that its message or hint holds each of the texts.
    #[track_caller]
    pub fn fails(self, code: &str, texts: &[&str]) -> Self {
        assert_ne!(self.code, 0, "{self:#?}");
        let error = &self.json()["error"];
        assert_eq!(error["code"], code, "{error:#}");
        let said = format!("{}\n{}", error["message"].as_str().unwrap(), error["hint"].as_str().unwrap_or_default());
        for text in texts {
            assert!(said.contains(text), "no {text:?} in {error:#}");
        }
        self
    }

    /// Stdout, which must be one JSON document.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(document) => document,
            Err(error) => panic!("stdout is not JSON ({error}): {self:#?}"),
        }
    }
}

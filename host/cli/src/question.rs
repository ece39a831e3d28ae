//! Asks a person before something that cannot be taken back.

use std::io::{self, IsTerminal, Write};

use adtbox_adt::{Error, Result, code};

use crate::grammar::CommandLine;

/// Passes on `--yes`, or on a yes typed at a terminal. What a pipe holds is no answer.
pub fn confirm(line: &CommandLine, question: &str, declined: &str) -> Result<()> {
    if line.switch("yes") {
        return Ok(());
    }
    if !io::stdin().is_terminal() {
        return Err(Error::new(code::CONFIRMATION_REQUIRED, "there is no terminal to ask at"));
    }
    let mut answer = String::new();
    // In one write, or the echo of an early answer could land within the question.
    _ = io::stderr()
        .write_all(format!("{question} [y/N] ").as_bytes())
        .and_then(|()| io::stdin().read_line(&mut answer));
    let is_yes = matches!(answer.trim().to_ascii_lowercase().as_str(), "y" | "yes");
    if is_yes { Ok(()) } else { Err(Error::new(code::CONFIRMATION_REQUIRED, declined)) }
}

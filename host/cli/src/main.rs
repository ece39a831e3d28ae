//! The `adtbox` program: settings, commands, rendering and exit codes.

mod app;
mod commands;
mod exit;
mod grammar;
mod log;
mod render;
mod settings;
mod signals;

use std::ffi::OsString;

use adtbox_adt::Result;

use crate::app::App;
use crate::exit::Exit;
use crate::grammar::Parsed;
use crate::render::Printer;

fn main() {
    // Returning would wait for the thread that reads stdin.
    std::process::exit(run(std::env::args_os().collect()) as i32);
}

fn run(arguments: Vec<OsString>) -> Exit {
    // Until the line is parsed, a bare `--json` is the best guess at how to report an error.
    let mut printer = Printer::guessed_from(&arguments);
    try_run(arguments, &mut printer).unwrap_or_else(|error| printer.fail(&error))
}

fn try_run(arguments: Vec<OsString>, printer: &mut Printer) -> Result<Exit> {
    let registry = app::load_plugins()?;
    match grammar::parse(&registry, arguments)? {
        Parsed::Help(text) => printer.line(text.trim_end()).map(|()| Exit::Success),
        Parsed::Command(line) => {
            *printer = Printer::for_command(&line);
            commands::run(App::new(registry, line), printer)
        }
    }
}

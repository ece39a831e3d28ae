//! The host's own commands, a file for each, and the commands that plugins declare.

mod call;
mod config;
mod declared;
pub mod demo;
mod reference;
mod serve;
mod system_check;
mod tools;

use adtbox_adt::Result;
use adtbox_runtime::Registry;
use clap::Command;
use serde_json::json;

use crate::app::App;
use crate::exit::Exit;
use crate::render::Printer;

pub const HOST_COMMANDS: &[&str] =
    &["call", "tools", "serve", "system-check", "config", "demo", "reference", "version", "help"];

pub fn grammar(registry: &Registry) -> Vec<Command> {
    let declared = registry.commands().map(|(command, tool)| declared::grammar(command, tool));
    let own = [
        call::grammar(),
        tools::grammar(),
        serve::grammar(),
        system_check::grammar(),
        config::grammar(),
        demo::grammar(),
        reference::grammar(),
        Command::new("version").about("Print the version"),
    ];
    declared.chain(own).collect()
}

pub fn run(app: App, printer: &Printer) -> Result<Exit> {
    printer.check_report_file()?;
    match app.line.path.first().map_or("serve", String::as_str) {
        "call" => call::run(app, printer),
        "tools" => tools::run(app, printer),
        "serve" => serve::run(app),
        "system-check" => system_check::run(app, printer),
        "config" => config::run(&app, printer),
        "demo" => demo::run(&app, printer),
        "reference" => reference::run(&app, printer),
        "version" => version(printer),
        _ => declared::run(app, printer),
    }
}

fn version(printer: &Printer) -> Result<Exit> {
    let version = env!("CARGO_PKG_VERSION");
    printer.either(&format!("adtbox v{version}"), &json!({ "name": "adtbox", "version": version }))
}

//! `adtbox system-check`: which link between here and SAP is broken.

use adtbox_adt::Result;
use adtbox_runtime::system_check::{Check, Extent, Status};
use clap::{Arg, Command};
use tokio::runtime::Builder;

use super::call::report_file_flag;
use crate::app::{App, Purpose};
use crate::exit::Exit;
use crate::grammar::switch;
use crate::render::{Printer, explain};
use crate::signals::run_until_signal;

pub fn grammar() -> Command {
    Command::new("system-check")
        .about("Check the network, TLS, logon, client, CSRF and locks in turn")
        .arg(Arg::new("object").value_name("OBJECT").help("An object's name, to check that it can be read"))
        .arg(switch("connection-only", "Stop after the logon and the client").conflicts_with("object"))
        .arg(switch("read", "Read the object, which naming one does anyway").requires("object"))
        .arg(switch("write", "Also lock and unlock the object; policy must allow changing it").requires("object"))
        .arg(report_file_flag())
}

pub fn run(app: App, printer: &Printer) -> Result<Exit> {
    let (line, settings) = (&app.line, app.settings()?);
    let extent = Extent {
        connection_only: line.switch("connection-only"),
        object: line.option("object").map(String::from),
        lock: line.switch("write"),
    };
    let running = app.start(&settings, Purpose::Calling)?;
    let check = async |cancel| running.dispatcher.check_system(&extent, &cancel).await;
    let report = run_until_signal(Builder::new_current_thread(), check)??;

    printer.either(&report.checks.iter().map(row).collect::<Vec<_>>().join("\n"), &report)?;
    if let Some(error) = report.error.as_ref().filter(|_| !printer.wants_json()) {
        explain(error);
    }
    Ok(report.error.map_or(Exit::Success, |error| Exit::of(Err(&error))))
}

fn row(Check { name, status, detail }: &Check) -> String {
    let status = match status {
        Status::Passed => "ok",
        Status::Failed => "FAILED",
        Status::NotRun => "not run",
    };
    format!("{name:8} {status:8} {}", detail.lines().next().unwrap_or_default())
}

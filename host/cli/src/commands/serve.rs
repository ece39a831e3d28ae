//! `adtbox serve`: the MCP server.

use std::io::IsTerminal;

use adtbox_adt::Result;
use adtbox_runtime::audit::{Event, Level};
use clap::Command;
use tokio::runtime::Builder;

use crate::app::{App, Purpose};
use crate::exit::Exit;
use crate::settings::table;
use crate::signals::run_until_signal;

pub fn grammar() -> Command {
    Command::new("serve").about("Serve MCP on stdio")
}

pub fn run(app: App) -> Result<Exit> {
    let settings = app.settings()?;
    let identity = settings.identity()?;
    let url = if app.line.demo { Some("demo".to_owned()) } else { settings.url()?.map(String::from) };
    let running = app.start(&settings, Purpose::Serving)?;
    let (dispatcher, audit) = (running.dispatcher.clone(), running.audit.clone());
    dispatcher.prepare_connection()?;

    let allow_writes = settings.boolean(&table::ALLOW_WRITES)?;
    let (version, pid) = (env!("CARGO_PKG_VERSION"), std::process::id());
    audit
        .emit(Level::Info, &Event::ServerStart { version, transport: "stdio", allow_writes, url: url.as_deref(), pid });
    if std::io::stdin().is_terminal() {
        audit.remark(
            Level::Info,
            "waiting for an MCP client on stdin; for the commands, press Ctrl-C and run `adtbox --help`",
        );
    }
    run_until_signal(Builder::new_multi_thread(), async |stop| {
        let mut sources = app.sources;
        sources.manifests = settings.paths(&table::MANIFESTS);
        tokio::spawn(sources.keep_current(dispatcher.clone(), audit.clone(), app.stamps));
        // Beside the handshake, which need not wait for SAP.
        let checker = dispatcher.clone();
        tokio::spawn(async move {
            if let Err(error) = checker.check_credentials().await {
                audit.remark(Level::Warn, &format!("the logon check failed: {error}"));
            }
        });
        adtbox_server::serve_stdio(dispatcher, identity, stop.clone()).await?;
        Ok(if stop.is_cancelled() { Exit::Interrupted } else { Exit::Success })
    })?
}

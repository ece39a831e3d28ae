//! A plugin with a command, which tries whatever file and whatever calls it is told to.

use adtbox_sdk::serde_json::{self, Value, json};
use adtbox_sdk::{Command, Error, Flag, Output, Plugin, Result, Tool, action, arguments, files, tools};

#[arguments]
#[expect(dead_code, reason = "the host reads these, to decide what the plugin may reach")]
struct Errand {
    /// What the plugin tries.
    path: String,
    from: Option<String>,
    to: Option<String>,
    usual: Option<String>,
    mend: Option<bool>,
}

/// List the path.
#[action]
fn list(errand: Errand) -> Result<Output> {
    Output::json(&json!({ "files": files::list(&errand.path)? }))
}

/// Read the path.
#[action]
fn read(errand: Errand) -> Result<Output> {
    Output::json(&json!({ "text": String::from_utf8_lossy(&files::read(&errand.path)?) }))
}

/// Write the path.
#[action]
fn write(errand: Errand) -> Result<Output> {
    files::write(&errand.path, "filed").map(|()| Output::text("done"))
}

/// The same, from an action that may change SAP.
#[action(effects(write))]
fn write_as_writer(errand: Errand) -> Result<Output> {
    write(errand)
}

#[arguments]
struct Calls {
    /// A JSON array of pairs, each a tool and its arguments.
    calls: String,
}

/// Make the calls side by side, and give the text or the error of each.
#[action(effects(read))]
fn call_all(given: Calls) -> Result<Output> {
    let calls: Vec<(String, Value)> =
        serde_json::from_str(&given.calls).map_err(|error| Error::invalid_argument(error.to_string()))?;
    let replies = tools::call_all(calls.iter().map(|(tool, arguments)| (tool.as_str(), arguments)))?;
    let shown = replies.into_iter().map(|reply| reply.map_or_else(|error| json!(error), |reply| json!(reply.text)));
    Output::json(&json!({ "replies": shown.collect::<Vec<_>>() }))
}

/// The same, from an action that may write.
#[action(effects(write))]
fn call_all_as_writer(given: Calls) -> Result<Output> {
    call_all(given)
}

/// The same, from an action with no effect.
#[action]
fn call_all_offline(given: Calls) -> Result<Output> {
    call_all(given)
}

adtbox_sdk::export! {
    Plugin::new("clerk", "Handles files")
        .tools(&[
            Tool::new("Custom_Clerk", "Read a file.", &[READ, LIST]),
            Tool::new(
                "Custom_Desk",
                "Run an errand.",
                &[LIST, READ, WRITE, WRITE_AS_WRITER, CALL_ALL, CALL_ALL_AS_WRITER, CALL_ALL_OFFLINE],
            )
            .command_only("Custom_Clerk"),
        ])
        .dependencies(&["SAPRead", "SAPWrite", "LintFiles", "Custom_Unruly"])
        .commands(&[Command::new("clerk", "Custom_Desk", "Run an errand")
            .positionals(&["action", "path"])
            .flags(&[Flag::new("usual", "usual").default("usual.txt")])
            .reads(&["from", "usual"])
            .writes(&["to"])
            .write_switch("mend")])
}

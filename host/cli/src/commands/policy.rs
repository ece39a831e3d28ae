//! `adtbox policy`: whether a call is allowed, and which layer decides. Nothing is sent to SAP.

use adtbox_adt::{Error, Result};
use adtbox_runtime::{Dispatcher, Verdict};
use clap::{Arg, Command};
use serde::Serialize;
use serde_json::json;

use crate::app::{App, Purpose};
use crate::exit::Exit;
use crate::render::Printer;

pub fn grammar() -> Command {
    let tool = || {
        Arg::new("tool")
            .value_name("TOOL")
            .help("A tool's name; the exit code is 1 unless all that is named is allowed")
    };
    let action = || Arg::new("action").value_name("ACTION").help("One of its actions, or a type of SAPRead");
    Command::new("policy")
        .about("Say whether a call is allowed, and which layer decides")
        .subcommand_required(true)
        .subcommands([
            Command::new("check")
                .about("Check the policy files, and give one line for each action")
                .args([tool(), action()]),
            Command::new("explain")
                .about("Give every layer's verdict on a tool's actions")
                .args([tool().required(true), action()]),
        ])
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Decision {
    tool: String,
    action: String,
    allowed: bool,
    /// The first layer that refuses.
    decided_by: Option<String>,
    layers: Vec<Verdict>,
}

pub fn run(app: &App, printer: &Printer) -> Result<Exit> {
    let dispatcher = app.start(&app.settings()?, Purpose::Listing)?.dispatcher;
    let (registry, tool) = (dispatcher.registry(), app.line.option("tool"));
    let actions = match (tool, app.line.option("action")) {
        (Some(tool), Some(action)) => vec![(tool, action)],
        (Some(tool), None) => registry.tool(tool)?.1.action_names().map(|action| (tool, action.as_str())).collect(),
        (None, _) => registry.actions(),
    };
    let decisions =
        actions.into_iter().map(|(tool, action)| decide(&dispatcher, tool, action)).collect::<Result<Vec<_>>>()?;
    let files: Vec<_> = registry.organization().files().collect();

    let describe = if app.line.path.last().is_some_and(|word| word == "explain") { in_full } else { in_a_line };
    let heading = format!("Policy files: {}\n", if files.is_empty() { "none".to_owned() } else { files.join(", ") });
    let text: Vec<_> = [heading].into_iter().chain(decisions.iter().map(describe)).collect();
    printer.either(text.join("\n").trim_end(), &json!({ "policyFiles": files, "decisions": decisions }))?;
    Ok(if tool.is_none() || decisions.iter().all(|decision| decision.allowed) { Exit::Success } else { Exit::Failure })
}

fn decide(dispatcher: &Dispatcher, tool: &str, action: &str) -> Result<Decision> {
    let layers = dispatcher.explain(tool, action)?;
    let decided_by = layers.iter().find(|verdict| verdict.refusal.is_some()).map(|verdict| verdict.layer.clone());
    Ok(Decision { tool: tool.to_owned(), action: action.to_owned(), allowed: decided_by.is_none(), decided_by, layers })
}

fn in_a_line(Decision { tool, action, layers, .. }: &Decision) -> String {
    let verdict = match layers.iter().find_map(|verdict| verdict.refusal.as_ref()) {
        Some(refusal) => format!("denied   {refusal}"),
        None => format!("allowed  {}", layers.iter().filter_map(bounds).collect::<Vec<_>>().join("; and ")),
    };
    format!("{:32} {}", format!("{tool}.{action}"), verdict.trim_end())
}

fn in_full(Decision { tool, action, decided_by, layers, .. }: &Decision) -> String {
    let lines = layers.iter().map(|verdict| match &verdict.refusal {
        Some(Error { message, hint, .. }) => {
            format!(
                "  denies  {}\n          {message}\n          hint: {}\n",
                verdict.layer,
                hint.as_deref().unwrap_or("none")
            )
        }
        None => format!(
            "  allows  {}{}\n",
            verdict.layer,
            bounds(verdict).map(|bounds| format!(", {bounds}")).unwrap_or_default()
        ),
    });
    let outcome =
        decided_by.as_ref().map_or_else(|| "allowed".to_owned(), |layer| format!("denied; decided by: {layer}"));
    format!("{tool}.{action} is {outcome}\n{}", lines.collect::<String>())
}

fn bounds(verdict: &Verdict) -> Option<String> {
    let lists = [
        ("packages", &verdict.packages),
        ("transports", &verdict.transports),
        ("Git hosts", &verdict.hosts),
        ("data sources", &verdict.allowed_sources),
    ];
    let lists = lists.iter().filter_map(|(what, list)| Some(format!("only {what} [{}]", list.as_ref()?.join(", "))));
    let blocked = verdict.blocked_sources.iter().map(|names| format!("not the data sources [{}]", names.join(", ")));
    let parts: Vec<_> = lists
        .chain(blocked)
        .chain(verdict.closed_routes.iter().map(|why| format!("not on every route ({why})")))
        .collect();
    (!parts.is_empty()).then(|| parts.join(" and "))
}

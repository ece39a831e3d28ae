//! The docs say what the program does.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Env, Mcp, Running, blocks, page, workspace};

#[test]
fn the_reference_pages_are_the_generated_ones() {
    let env = Env::new();
    for name in ["commands", "tools", "settings", "errors"] {
        let (path, generated) = (format!("docs/reference/{name}.md"), env.run(&["reference", name]).ok().stdout);
        assert!(page(&path) == generated, "run `adtbox reference {name} > {path}`");
    }
}

/// The examples that start with `adtbox`, in order, with the simulator as the system that `SAP_URL` names.
#[test]
fn the_examples_run() {
    for path in [
        "README.md",
        "docs/usage.md",
        "docs/mcp.md",
        "docs/reading.md",
        "docs/connecting.md",
        "docs/atc.md",
        "docs/reports.md",
        "docs/unit-tests.md",
    ] {
        let (env, text) = (Env::new(), page(path));
        let scripts: Vec<_> = blocks(&text, "sh").into_iter().filter(|script| script.starts_with("adtbox ")).collect();
        assert!(!scripts.is_empty(), "{path} has no example");
        for script in scripts {
            env.script(script).finish().ok();
        }
    }
}

/// Only the commands: no CI server reads the snippets here.
#[test]
fn each_pipeline_writes_the_reports_that_it_publishes() {
    let text = page("docs/ci.md");
    let snippets = [blocks(&text, "yaml"), blocks(&text, "groovy")].concat();
    assert_eq!(snippets.len(), 3);
    for snippet in snippets {
        let env = Env::new();
        env.write("src/zhello.prog.abap", "REPORT zhello.\n");
        let commands = snippet.lines().filter_map(|line| Some(line.split_once("adtbox ")?.1.trim_end_matches('\'')));
        let commands: Vec<_> = commands.map(|words| words.replace("\"$PACKAGE\"", "ZDEMO_CORE")).collect();
        assert_eq!(commands.len(), 3, "{snippet}");
        for command in commands {
            env.line(&command).ok();
            for file in command.split("-file ").skip(1).filter_map(|rest| rest.split(' ').next()) {
                assert!(env.path(file).exists() && snippet.matches(file).count() == 2, "{file} in {snippet}");
            }
        }
    }
}

#[test]
fn the_readmes_mcp_configuration_starts_a_server() {
    let (env, readme) = (Env::new().unset("SAP_URL"), page("README.md"));
    let configuration: Value = serde_json::from_str(blocks(&readme, "json")[0]).unwrap();
    let server = &configuration["mcpServers"]["adtbox"];
    let arguments: Vec<_> = server["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
    let mut command = env.command(&arguments);
    command.envs(server["env"].as_object().unwrap().iter().map(|(name, value)| (name, value.as_str().unwrap())));
    command.env("SAP_URL", env.sap.url());
    assert_eq!(Mcp::connect(Running::start(command)).tools()[0]["name"], "SAPRead");
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let in_folder = |folder| fs::read_dir(workspace().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let pages = ["", "docs", "docs/reference"].into_iter().flat_map(in_folder);
    for path in pages.filter(|path: &PathBuf| path.extension().is_some_and(|extension| extension == "md")) {
        let text = fs::read_to_string(&path).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(path.parent().unwrap().join(target).exists(), "{} links to {target}", path.display());
        }
    }
}

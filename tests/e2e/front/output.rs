//! Where results and errors go, and the exit codes.

use std::process::Stdio;
use std::{fs, io};

use adtbox_sim::{Fault, FaultAction};
use serde_json::json;

use super::helpers::{assert_nothing_sent, column, demo_source, has_asked_for, keys, parsed, stall, text_of};
use crate::support::{Env, wait_until};

/// CLI-19, CLI-200, TOOL-1
#[test]
fn output_json_prints_the_mcp_envelope_indented_by_two() {
    let env = Env::new();
    let run = env.line("call SAPSearch --arg query=ZHELLO --output json").ok();
    assert!(run.stdout.starts_with("{\n  \"content\": [\n    {\n"), "{run:#?}");
    let envelope = run.json();
    assert_eq!((keys(&envelope), &envelope["content"][0]["type"]), (vec!["content"], &json!("text")));
    assert_eq!(text_of(&envelope), parsed(text_of(&envelope)).to_string());

    let failure = env.line("read PROG ZNOTHING --output json").exits(1).json();
    assert_eq!(failure["isError"], true);
    assert!(text_of(&failure).contains("ZNOTHING"));
}

/// CLI-32, CLI-200
#[test]
fn stdout_holds_the_result_and_nothing_else() {
    let env = Env::new();
    let run = env.line("read CLAS ZCL_DEMO_ORDER --verbose").ok();
    assert_eq!(run.stdout.trim_end(), demo_source("zcl_demo_order.clas.abap").trim_end());
    assert!(["note: ", "tool_call_end", "http_request"].iter().all(|text| run.stderr.contains(text)), "{run:#?}");
    assert_eq!(env.line("read PROG ZNOTHING").exits(1).says("error: PROG ZNOTHING was not found").stdout, "");
}

/// `--json`
#[test]
fn json_prints_the_data_of_a_result() {
    let env = Env::new().with_plugin("unruly");
    assert_eq!(column(&env.line("search ZHELLO --json").ok().json()["objects"], "objectName"), ["ZHELLO"]);
    let class = env.line("--json read CLAS ZCL_DEMO_ORDER").ok().json();
    assert_eq!(keys(&class), ["name", "notes", "source", "type", "version"]);
    assert_eq!(env.call("Custom_Unruly", json!({ "action": "shout", "count": 2 })).ok().json()["text"], "xx");
}

/// CLI-204, `--json`
#[test]
fn json_prints_each_error_with_its_code_and_exit() {
    let env = Env::new();
    for (line, exit, code) in [
        ("serach", 2, "USAGE_ERROR"),
        ("search Z* --client 1", 2, "CONFIG_ERROR"),
        ("call Nonsense", 2, "UNKNOWN_TOOL"),
        ("read PROG Z!", 1, "INVALID_ARGUMENT"),
        ("read PROG ZNOTHING", 1, "NOT_FOUND"),
        ("activate PROG ZHELLO", 1, "POLICY_DENIED"),
        ("search Z* --password wrong", 1, "SAP_AUTH_ERROR"),
        ("search Z* --report-file missing/report", 1, "IO_ERROR"),
    ] {
        let document = env.line(&format!("--json {line}")).exits(exit).fails(code, &[]).json();
        assert_eq!((keys(&document), keys(&document["error"])), (vec!["error"], vec!["code", "hint", "message"]));
    }
}

/// CLI-204, SET-6
#[test]
fn a_refusal_by_sap_exits_1() {
    let env = Env::new();
    env.sap.inject(Fault::on("GET", "/sap/bc/adt", FaultAction::status(403)));
    assert_eq!(env.line("read PROG ZHELLO").exits(1).says("403").stdout, "");
}

/// CLI-29, CLI-30
#[test]
fn a_report_file_takes_the_place_of_stdout() {
    let env = Env::new();
    for form in ["", "--json", "--output json"] {
        let printed = env.line(&format!("search ZCL* {form}")).ok().stdout;
        env.write("report", "an older and much longer report ".repeat(500));
        assert_eq!(env.line(&format!("search ZCL* {form} --report-file report")).ok().stdout, "");
        assert_eq!(fs::read_to_string(env.path("report")).unwrap(), printed);
        assert_eq!(env.line(&format!("search ZCL* {form} --report-file -")).ok().stdout, printed);
    }
}

/// CLI-29
#[test]
fn a_failure_leaves_the_report_file_alone() {
    let env = Env::new();
    env.write("report", "earlier");
    env.line("--json read PROG ZNOTHING --report-file report").exits(1).fails("NOT_FOUND", &[]);
    assert_eq!(fs::read_to_string(env.path("report")).unwrap(), "earlier");
}

/// CLI-31
#[test]
fn a_report_that_cannot_be_written_exits_1() {
    let env = Env::new().writable();
    for path in ["missing/report", "cache"] {
        env.run(&["activate", "CLAS", "ZCL_DEMO_ORDER", "--report-file", path]).exits(1).says(path);
    }
    assert_nothing_sent(&env);
    env.run(&["search", "Z*", "--report-file", &"x".repeat(300)]).exits(1).says("cannot be written");
}

/// Exit codes
#[test]
fn a_closed_pipe_is_no_failure_and_hides_none() {
    let env = Env::new();
    for (line, exit) in [("--help", 0), ("tools", 0), ("read CLAS ZCL_DEMO_ORDER", 0), ("--json read PROG ZNO", 1)] {
        let closed = || Stdio::from(io::pipe().unwrap().1);
        let mut command = env.command(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(command.stdout(closed()).stderr(closed()).status().unwrap().code(), Some(exit), "{line}");
    }
}

/// Exit codes
#[test]
fn a_signal_exits_130() {
    for signal in ["INT", "TERM", "HUP"] {
        let env = Env::new();
        env.sap.inject(stall("/source/main"));
        let reading = env.spawn(&["--json", "read", "PROG", "ZHELLO"]);
        wait_until("the read arrived", || has_asked_for(&env, "/source/main"));
        reading.signal(signal);
        reading.finish().exits(130).fails("INTERRUPTED", &[]);
    }
}

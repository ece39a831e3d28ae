//! What `adtbox sql` prints.

use std::process::Command;

use super::common::*;
use crate::support::{Env, Running};

/// Runs a command line under `script`, which gives it a terminal.
fn at_a_terminal(env: &Env, arguments: &str) -> String {
    let (like, mut script) = (env.command(&[]), Command::new("/usr/bin/script"));
    let line = format!("'{}' {arguments}", env!("CARGO_BIN_EXE_adtbox"));
    script.args(["-qec", &line, "/dev/null"]).env_clear().envs(like.get_envs().map(|(name, it)| (name, it.unwrap())));
    script.env("NO_COLOR", "1").current_dir(env.path(""));
    Running::start(script).finish().ok().stdout.replace("\r\n", "\n")
}

#[test]
fn a_table_is_aligned_and_no_value_steers_the_terminal() {
    let env = open();
    let rows: &[&[&str]] = &[&["東京", "7", "a"], &["Köln", "-1250", "b\nc"], &["x", "0", "\u{202e}d"]];
    env.sap.set_table("ZCITY", &["CITY", "N:I", "NOTE"], rows);
    let table = "CITY      N  NOTE\n----  -----  ---------\n東京      7  a\nKöln  -1250  b c\nx         0  \\u{202e}d\n(3 rows)\n";
    assert_eq!(env.run(&["sql", "SELECT * FROM zcity", "--format", "table"]).ok().never_says("note:").stdout, table);
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_tables_without_asking() {
    let env = open();
    assert!(
        at_a_terminal(&env, "sql 'SELECT mandt, ort01 FROM t000'").contains("000    Walldorf\n001    Köln\n(2 rows)")
    );
    assert!(at_a_terminal(&env, "read TABLE_QUERY T000").contains("000    SAP SE       Walldorf  EUR\n"));
}

#[test]
fn rows_that_are_left_out_are_mentioned_beside_the_result() {
    let run = open().run(&["sql", "SELECT event_id FROM zdemo_event", "--format", "csv", "--max-rows", "2"]).ok();
    assert_eq!(run.says("2 of 12000 rows; --max-rows").stdout, "EVENT_ID\n1\n2\n");
}

#[test]
fn no_cell_of_a_csv_is_a_formula() {
    let env = open();
    let cells = [
        ("=1+1", "'=1+1"),
        ("+49 221", "'+49 221"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("\t=A1", "'\t'=A1"),
        ("a;=A1", "a;'=A1"),
        ("a\n=A1", "\"a\n'=A1\""),
        ("a, \"b\" = c", "\"a, \"\"b\"\" = c\""),
        ("Größe-1", "Größe-1"),
    ];
    let rows = cells.map(|(stored, _)| [stored, "-1.50"]);
    env.sap.set_table("ZTEXT", &["TEXT", "AMOUNT:P"], &rows.each_ref().map(|row| &row[..]));
    let expected: String = cells.iter().map(|(_, written)| format!("{written},-1.50\n")).collect();
    let run = env.run(&["sql", "SELECT * FROM ztext", "--format", "csv", "--report-file", "out.csv"]).ok();
    assert_eq!(run.says("keeps 7 value(s)").stdout, "");
    assert_eq!(std::fs::read_to_string(env.path("out.csv")).unwrap(), format!("TEXT,AMOUNT\n{expected}"));
}

/// CLI-19
#[test]
fn programs_get_json_whatever_the_format() {
    let (env, statement) = (open(), "SELECT mandt FROM t000 WHERE mandt = '999'");
    let envelope = env.run(&["sql", statement, "--output", "json"]).ok().json();
    assert!(envelope["content"][0]["text"].as_str().unwrap().ends_with(r#""columns":["MANDT"],"rows":[]}"#));
    assert_eq!(env.run(&["--json", "sql", statement, "--format", "csv"]).ok().json()["rowsReturned"], 0);
    assert_eq!(env.run(&["sql", statement, "--format", "csv"]).ok().stdout, "MANDT\n");
}

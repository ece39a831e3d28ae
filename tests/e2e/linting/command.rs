//! `adtbox lint`: what it lints, what it prints and how it exits.

use serde_json::json;

use super::common::*;
use crate::support::Env;

/// CLI-17, CLI-93, CLI-208
#[test]
fn one_file_is_reported_as_arc1_does_with_no_sap_settings() {
    let env = with_files(&[("clean.abap", CLEAN), ("untidy.abap", UNTIDY)]);
    let clean = env.line("lint clean.abap").ok();
    assert_eq!((&*clean.stdout, &*clean.stderr), ("No issues found.\n", ""));
    let untidy = env.line("lint untidy.abap").ok();
    assert_eq!(untidy.stdout, "2:15 [warning] whitespace_end: the line ends with a space\n");
    assert_eq!(untidy.stderr, "note: --fix can mend 1 issue\n");
}

/// CLI-18
#[test]
fn nothing_reaches_sap_and_half_a_logon_does_not_matter() {
    let env = Env::new();
    env.write("clean.abap", CLEAN);
    env.line("lint clean.abap").ok();
    let env = env.unset("SAP_PASSWORD");
    env.line("lint clean.abap --fix").ok();
    assert_eq!(env.sap.requests(), []);
}

/// CLI-93
#[test]
fn fail_on_names_the_least_severity_that_exits_1() {
    let env = with_files(&[("untidy.abap", UNTIDY)]);
    for (severity, codes) in [("Error", [1, 1, 1, 0]), ("Warning", [0, 1, 1, 0]), ("Info", [0, 0, 1, 0])] {
        let rules = json!({ "whitespace_end": { "severity": severity } });
        for (threshold, code) in ["error", "warning", "info", "none"].into_iter().zip(codes) {
            env.line(&format!("lint untidy.abap --rules {rules} --fail-on {threshold}")).exits(code).says("2:15");
        }
    }
    env.line("lint untidy.abap --fail-on fatal").exits(2).says("error, warning, info, none");
}

#[test]
fn seeded_mistakes_are_errors_on_their_lines() {
    let cases = [
        ("a.prog.abap", "REPORT a.\nDATA total TYPE i\ntotal = 1.\n", "2 parser_error"),
        ("b.prog.abap", "REPORT b.\nWRITE 'a'.\nWRITE 'b'\n", "3 parser_error"),
        ("c.prog.abap", "REPORT c.\nIF sy-subrc = 0.\n  WRITE 'a'.\n", "2 structure"),
        ("d.prog.abap", "REPORT d.\nDATA total TPYE i.\n", "2 parser_error"),
        ("e.prog.abap", BROKEN, "2 parser_error"),
        ("f.ddls.asddls", "define view entity F as select from t {\n  key a,\n  b c d\n}\n", "3 cds_parser_error"),
    ];
    for (name, source, place) in cases {
        let mut issues = with_files(&[(name, source)]).line(&format!("lint {name} --format json")).exits(1).json();
        issues.as_array_mut().unwrap().retain(|issue| issue["severity"] == "error");
        assert!(places(&issues).contains(&format!("{name}:{place}")), "{issues:#}");
    }
}

#[test]
fn the_demo_system_s_sources_have_no_errors() {
    let folder = crate::support::workspace().join("sdk/sim/demo");
    let sources = ["zcl_demo_order.clas.abap", "zdemo_report.prog.abap", "zi_demo_order.ddls.asddls"];
    let paths = sources.map(|name| folder.join(name).display().to_string());
    offline().run(&["lint", &paths[0], &paths[1], &paths[2]]).ok();
}

#[test]
fn folders_and_files_are_linted_once_each_in_order() {
    let env = with_files(&[
        ("src/b.prog.abap", UNTIDY),
        ("src/a/A.PROG.ABAP", UNTIDY),
        ("src/b.prog.xml", "<xml/>  "),
        ("src/.hidden/c.prog.abap", UNTIDY),
        ("z.abap", UNTIDY),
    ]);
    let expected = ["z.abap", "src/a/A.PROG.ABAP", "src/b.prog.abap"].map(|file| format!("{file}:2 whitespace_end"));
    assert_eq!(found(&env, "z.abap ./src src/b.prog.abap src/../z.abap"), expected);
    let run = env.line("lint src/b.prog.abap src/b.prog.xml").ok();
    assert_eq!(run.stdout, "src/b.prog.abap:2:15 [warning] whitespace_end: the line ends with a space\n");
    run.says("not linted, as neither .abap nor .asddls: src/b.prog.xml");
}

#[test]
fn thousands_of_files_keep_their_own_issues() {
    let env = offline();
    let name = |number: usize| format!("src/z{number:04}.prog.abap");
    let line_of = |number: usize| 2 + number % 5;
    for number in 0..2100 {
        env.write(&name(number), format!("REPORT z.\n{}WRITE 'b'. \n", "WRITE 'a'.\n".repeat(line_of(number) - 2)));
    }
    let expected: Vec<_> = (0..2100).map(|it| format!("{}:{} whitespace_end", name(it), line_of(it))).collect();
    assert_eq!(found(&env, "src"), expected);
}

#[test]
fn the_standard_input_and_oddly_named_files_are_known_by_their_content() {
    let env = with_files(&[("paste.txt", UNTIDY), ("z.abap", UNTIDY)]);
    piped(&env, "lint -", UNTIDY).ok().says("2:15 [warning]");
    let both = piped(&env, "lint z.abap - --format json", UNTIDY).json();
    assert_eq!(places(&both), ["z.abap:2 whitespace_end", "stdin:2 whitespace_end"]);
    assert_eq!(found(&env, "paste.txt"), ["paste.txt:2 whitespace_end"]);
    piped(&env, "lint -", "@A.b: 1\ndefine view entity Z as select from t { key a }\n").ok().says("No issues found.");
}

#[test]
fn line_ends_a_bom_letter_case_and_other_scripts_change_no_finding() {
    let source = "REPORT zmixed.\n* note \nIF sy-subrc = 0.\n  WRITE 'text'\nENDIF.\n";
    let expected = found(&with_files(&[("z.abap", source)]), "z.abap");
    assert!(expected.len() > 1, "{expected:?}");
    let variants = [
        source.replace('\n', "\r\n"),
        format!("\u{feff}{source}"),
        source.to_lowercase(),
        source.replace("note", "Größe 日本 🙂").replace("text", "Größe 日本 🙂"),
    ];
    for variant in variants {
        assert_eq!(found(&with_files(&[("z.abap", &variant)]), "z.abap"), expected, "{variant:?}");
    }
}

#[test]
fn explain_describes_a_rule_and_suggests_one_for_a_slip() {
    let env = offline();
    env.line("lint --explain abaplint.LINE_LENGTH").ok().says("## line_length").says("| `length` | `120` |");
    env.line("lint --explain line_lenght").exits(2).says("did you mean line_length?");
    env.line("lint").exits(2).says("usage: adtbox lint PATHS");
}

/// CLI-28
#[test]
fn the_command_is_denied_whenever_the_tool_s_action_is() {
    for denied in ["SAPLint", "SAPLint.lint", "SAPLint.lint*"] {
        let env = with_files(&[("untidy.abap", UNTIDY)]).set("SAP_DENY_ACTIONS", denied);
        env.line("lint untidy.abap --fix --json").fails("POLICY_DENIED", &["SAP_DENY_ACTIONS"]);
        assert_eq!(content(&env, "untidy.abap"), UNTIDY);
    }
    with_files(&[("clean.abap", CLEAN)]).set("SAP_DENY_ACTIONS", "SAPLint.format").line("lint clean.abap").ok();
    let env = under_policy(with_files(&[("clean.abap", CLEAN)]), "[plugins]\ndisabled = ['lint']");
    env.line("lint clean.abap --json").fails("POLICY_DENIED", &["the family `lint` is disabled"]);
}

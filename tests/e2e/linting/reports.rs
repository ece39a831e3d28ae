//! The forms of the report, and baselines.

use serde_json::json;

use super::common::*;

/// CLI-208
#[test]
fn json_is_an_indented_array_of_arc1_s_issues_with_their_file() {
    let env = with_files(&[("z.abap", UNTIDY), ("clean.abap", CLEAN)]);
    let issue = json!({
        "file": "z.abap", "rule": "whitespace_end", "message": "the line ends with a space",
        "line": 2, "column": 15, "endLine": 2, "endColumn": 17, "severity": "warning",
    });
    assert_eq!(env.line("lint z.abap --format json").ok().stdout, format!("{:#}\n", json!([issue])));
    assert_eq!(env.line("lint clean.abap --format json").ok().stdout, "[]\n");
    let data = env.line("lint z.abap clean.abap --json --fail-on warning").exits(1).json();
    assert_eq!([&data["verdict"], &data["files"], &data["issues"]], [&json!("failed"), &json!(2), &json!([issue])]);
}

/// CLI-29, CLI-30, CLI-31, CLI-32, CLI-209
#[test]
fn checkstyle_goes_to_the_report_file_or_stdout() {
    let env = with_files(&[("b&.abap", UNTIDY), ("a.abap", UNTIDY)]);
    let command = "lint b&.abap a.abap --format checkstyle --fail-on warning --report-file";
    assert_eq!(env.line(&format!("{command} lint.xml")).exits(1).stdout, "");
    let report = content(&env, "lint.xml");
    assert_eq!(env.line(&format!("{command} -")).exits(1).stdout, report);
    let error = r#"<error line="2" column="15" severity="warning" message="the line ends with a space" source="abaplint.whitespace_end"/>"#;
    let parts = [r#"<checkstyle version="10.0">"#, r#"<file name="a.abap">"#, error, r#"<file name="b&amp;.abap">"#];
    assert!(parts.map(|part| report.find(part).expect(part)).is_sorted(), "{report}");
    assert!(report.ends_with("</checkstyle>\n"));
    env.line(&format!("{command} gone/lint.xml")).exits(1).says("its folder does not exist");
}

#[test]
fn sarif_counts_characters_and_has_paths_from_the_checkout() {
    let env = with_files(&[("src/#acme#z.prog.abap", "REPORT /acme/z.\nWRITE '🙂'. \n")]);
    let sarif = env.line("lint . --format sarif").ok().json();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "src/%23acme%23z.prog.abap");
    assert_eq!(place["region"], json!({ "startLine": 2, "startColumn": 11, "endLine": 2, "endColumn": 12 }));
    assert_eq!(env.line("lint . --format json").json()[0]["column"], 12);
}

#[test]
fn annotated_text_shows_the_line_and_neither_text_can_steer_a_terminal() {
    let env = with_files(&[("z\u{1b}[2J.abap", "REPORT z.\nWRITE\t'\u{1b}[2J'.\n")]);
    let run = env.line("lint . --format annotated").ok().never_says("\u{1b}");
    run.says("      2 | WRITE '\\u{1b}[2J'.\n        |      ^\n").says("lint: 1 warning\n");
    env.line("lint .").ok().says("contains_tab").never_says("\u{1b}");
}

#[test]
fn a_baseline_lets_only_new_issues_fail() {
    let env = with_files(&[("src/z.abap", UNTIDY)]);
    env.line("lint src --fail-on warning --write-baseline known.json").ok().says("the baseline accepts 1 issue");
    let check = || env.line("lint ./src --fail-on warning --baseline known.json");
    env.write("src/z.abap", format!("* moved down\n{UNTIDY}"));
    check().ok().says("No new issues found.");
    env.write("src/z.abap", format!("{UNTIDY}WRITE 'more'. \n"));
    assert_eq!(
        check().exits(1).stdout.lines().collect::<Vec<_>>(),
        ["src/z.abap:3:14 [warning] whitespace_end: the line ends with a space"]
    );
    env.write("known.json", "[]");
    check().exits(2).says("the baseline cannot be read");
}

#[test]
fn an_incomplete_run_writes_no_baseline() {
    let env = with_files(&[("src/a.abap", UNTIDY)]);
    env.write("src/b.abap", b"\xff");
    env.line("lint src --write-baseline known.json").exits(3).says("src/b.abap");
    assert!(!env.path("known.json").exists());
}

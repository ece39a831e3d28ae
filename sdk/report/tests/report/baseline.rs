use adtbox_report::{Baseline, Finding, Verdict};

use crate::{finding, report};

/// Frozen: every later release must read this file.
const VERSION_1: &str = include_str!("baseline-v1.json");

fn accepted() -> Vec<Finding> {
    let stop = |line| finding(line, "Stop", "BREAK-POINT.");
    vec![stop(3), stop(9), finding(12, "Same as in line 4.", "  CLEAR total.")]
}

fn frozen() -> Baseline {
    Baseline::parse(VERSION_1.as_bytes(), "ATC").unwrap()
}

#[test]
fn version_1_is_written_and_read_however_it_was_saved() {
    assert_eq!(Baseline::of(&report(accepted())).unwrap().to_json(), VERSION_1);
    let from_windows = format!("\u{feff}{}\r\n", VERSION_1.replace('\n', "\r\n"));
    assert_eq!(Baseline::parse(from_windows.as_bytes(), "ATC").unwrap(), frozen());
}

#[test]
fn shifted_and_reformatted_lines_are_not_new() {
    let mut later = report([finding(40, "Same as in line 32.", "clear   TOTAL."), finding(7, "Stop", " break-point.")]);
    later.apply_baseline(frozen());
    assert_eq!(
        (later.verdict(), later.summary().as_str()),
        (Verdict::Passed, "ATC: no new findings (2 in the baseline)")
    );
}

#[test]
fn one_more_identical_finding_is_new() {
    let findings = [accepted(), vec![finding(20, "Stop", "BREAK-POINT.")]].concat();
    assert_eq!(frozen().are_new(&findings), [false, false, false, true]);
}

#[test]
fn the_same_message_on_other_code_or_in_another_object_is_new() {
    let elsewhere = Finding { object: Some("PROG ZOTHER".into()), ..finding(3, "Stop", "BREAK-POINT.") };
    assert_eq!(frozen().are_new(&[finding(3, "Stop", "BREAK developer."), elsewhere]), [true, true]);
}

#[test]
fn without_source_lines_on_one_side_findings_are_counted() {
    let bare: Vec<_> = accepted().into_iter().map(|it| Finding { source_line: None, ..it }).collect();
    let one_more = |findings: &[Finding]| [findings, &findings[..1]].concat();
    assert_eq!(frozen().are_new(&one_more(&bare)), [false, false, false, true]);
    assert_eq!(Baseline::of(&report(bare)).unwrap().are_new(&one_more(&accepted())), [false, false, false, true]);
}

#[test]
fn a_file_that_is_not_this_tools_baseline_is_refused_with_the_cause() {
    for (bytes, cause) in [
        (&b"\xff\xfe{\0"[..], "not UTF-8"),
        (b"", "EOF"),
        (br#"{"version":2,"entries":{}}"#, "it has version 2"),
        (br#"{"version":1,"tool":"ATC"}"#, "missing field `findings`"),
        (br#"{"version":1,"tool":"lint","findings":[]}"#, r#"findings of "lint""#),
    ] {
        let error = Baseline::parse(bytes, "ATC").unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn an_incomplete_run_is_no_baseline() {
    let mut incomplete = report(accepted());
    incomplete.gaps.push("timed out".into());
    assert!(Baseline::of(&incomplete).is_err());
}

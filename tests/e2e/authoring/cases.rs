//! How `plugin test` judges cases. The component is built already.

use crate::support::{Env, Run, test_plugin};

const AUDIT: &str = "[[case]]\nname = 'audit'\ntool = 'Custom_Naming'\narguments = { package = 'ZFIN' }\n";

fn test(cases: Option<&str>) -> Run {
    let env = Env::new();
    if let Some(cases) = cases {
        env.write("tests.toml", cases);
    }
    let run = env.run(&["plugin", "test", "--component", test_plugin("naming").to_str().unwrap()]);
    assert!(env.sap.requests().is_empty(), "the author's own system was called");
    run
}

#[test]
fn a_failing_case_exits_1_and_says_why() {
    let failures = [
        ("expect.text = ['9 of 1']", "the text lacks \"9 of 1\"; it is:\n        0 of 1 names"),
        ("expect.data.checked = 9", r#"the data lacks {"checked":9}"#),
        ("expect.error = 'NOT_FOUND'", "it succeeded, where NOT_FOUND was expected"),
        ("expect.changes = true", "0 locks and changes reached SAP"),
        ("expect.sources = [{ type = 'PROG', name = 'ZHELLO', source = 'bye' }]", "ZHELLO lacks \"bye\""),
        ("expect.sources = [{ type = 'PROG', name = 'ZNONE', source = '' }]", "ZNONE has no such source"),
        ("expect = {}\nsettings.colour = 'red'", "declares no setting `colour`"),
        ("expect = {}\ngiven = [{ type = 'PROG', name = 'ZNONE', source = '' }]", "no such source: PROG ZNONE"),
        (
            "expect = {}\nreplies = [{ method = 'GET', path = 'search', body = '?' }]",
            "failed with SAP_INVALID_RESPONSE",
        ),
    ];
    let cases: String = failures.iter().map(|(rest, _)| format!("{AUDIT}{rest}\n")).collect();
    let run = test(Some(&format!("{cases}{AUDIT}expect = {{}}"))).exits(1).says("FAILED  audit");
    failures.iter().fold(run, |run, (_, reason)| run.says(reason)).says("1 passed, 9 failed");
}

#[test]
fn no_cases_exit_3() {
    test(None).exits(3).says("nothing was tested");
    test(Some("# later\n")).exits(3).says("nothing was tested");
}

#[test]
fn a_misspelt_expectation_is_refused_with_its_line() {
    test(Some(&format!("{AUDIT}expect.txt = ['x']"))).exits(2).says("line 5").says("unknown field `txt`");
}

#[test]
fn a_preview_that_stops_early_is_no_pass() {
    let env = Env::new();
    let case = "[[case]]\nname = 'lock'\ntool = 'Custom_Unruly'\n\
                arguments = { action = 'hold_lock', class = 'ZCL_SCRATCH', then = 'return', dryRun = true }\n";
    env.write("tests.toml", format!("{case}expect = {{}}\n{case}expect.error = 'DRY_RUN_INCOMPLETE'"));
    let run = env.run(&["plugin", "test", "--component", test_plugin("unruly").to_str().unwrap()]);
    run.exits(1).says("it failed with DRY_RUN_INCOMPLETE").says("1 passed, 1 failed");
}

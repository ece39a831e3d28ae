//! ABAP Unit and coverage.

use adtbox_adt::reply::unit::{Count, CoverageTree, Junit, RunResult, RunStatus, StatementHit};

use crate::xml;

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn alerts_are_found_on_every_level_of_old_and_new_releases() {
    for (name, risk) in [("aunit/mixed", Some("harmless")), ("aunit/mixed-750", None)] {
        let result = RunResult::parse(xml(name)).unwrap();
        let [passing, refused, broken] = &result.programs[0].classes[..] else { panic!("{result:?}") };
        assert_eq!(passing.risk_level.as_deref(), risk);
        assert_eq!(passing.methods[0].alerts[0].details[1], "Expected [2] Actual [1]");
        assert!(passing.methods[1].alerts.is_empty() && refused.methods.is_empty());
        assert_eq!([&refused.alerts[0].severity, &broken.alerts[0].kind], ["tolerable", "exception"]);
    }
    assert_eq!(RunResult::parse(xml("aunit/no-tests")).unwrap().alerts[0].kind, "noTestClasses");
    assert_eq!(RunResult::parse(xml("aunit/syntax-error")).unwrap().programs[0].alerts[0].severity, "critical");
    let method = &RunResult::parse(xml("aunit/async-result-btp")).unwrap().programs[0].classes[0].methods[0];
    assert_eq!(method.milliseconds, Some(130.0));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_public_run_leads_to_its_reports() {
    let (running, finished) =
        (RunStatus::parse(xml("aunit/async-running")), RunStatus::parse(xml("aunit/async-finished")));
    assert!(running.is_ok_and(|it| !it.is_finished() && !it.is_aborted() && it.junit.is_none()));
    let finished = finished.unwrap();
    assert!(finished.is_finished());
    assert_eq!(finished.junit.unwrap().path, finished.detailed.unwrap().path);
    assert_eq!(Junit::parse(xml("aunit/junit")).unwrap().counts.tests, 3);
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn coverage_leads_from_the_run_to_its_statements() {
    let measurement = RunResult::parse(xml("aunit/pass-with-coverage")).unwrap().measurement.unwrap();
    assert!(measurement.to_string().ends_with("/measurements/8EDEEFE4F3661FE19C834C526BB2B8A2"));
    let tree = CoverageTree::parse(xml("aunit/coverage-758")).unwrap();
    assert_eq!(tree.nodes[0].metrics.branch, Some(Count { executed: 5, total: 14 }));
    let body = String::from_utf8(tree.statements.unwrap().body).unwrap();
    assert_eq!(body.matches("<statementsRequest get=").count(), 1);
    let statement = &StatementHit::parse_all(xml("aunit/coverage-statements")).unwrap()[1];
    assert_eq!((statement.line, statement.hits, statement.branches), (54, 3, Count { executed: 1, total: 2 }));
}

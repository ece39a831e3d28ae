//! SAPDiagnose's `atc_ci`.

use super::*;

fn of_core(more: Value) -> Value {
    let mut arguments = json!({ "packages": ["zdemo_core"] });
    arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    arguments
}

/// CLI-21, CLI-24
#[test]
fn the_gate_fails_at_the_requested_severity() {
    let env = Env::new();
    for (severity, exit) in [(json!(null), 0), (json!("warning"), 1), (json!("info"), 1)] {
        let result = diagnose(&env, "atc_ci", of_core(json!({ "failOnSeverity": severity }))).exits(exit).json();
        assert_eq!(json!([result["status"], result["fail"]]), json!(["completed", exit == 1]));
        assert_eq!(result["summary"], json!({ "findingCount": 2, "errorCount": 0, "warningCount": 1, "infoCount": 1 }));
    }
    diagnose(&env, "atc_ci", json!({ "packages": ["ZFIN"], "failOnSeverity": "info" })).ok();
    assert!(sent(&env, START)[0].body.contains(r#"checkVariant="ABAP_CLOUD_DEVELOPMENT_DEFAULT""#));
    assert_eq!(env.sap.mutations(), []);
}

/// CLI-23
#[test]
fn a_failed_gate_still_has_its_report_and_is_no_tool_error() {
    let run = Env::new().line(r#"call SAPDiagnose --arg action=atc_ci --arg packages=["ZDEMO"] --output json"#);
    let envelope = run.exits(1).says("without an authorization check").json();
    assert_eq!(envelope.get("isError"), None);
}

#[test]
fn a_tree_has_its_subpackages_and_wins_over_the_plain_package() {
    let env = Env::new();
    let count = |arguments| diagnose(&env, "atc_ci", arguments).json()["summary"]["findingCount"].clone();
    assert_eq!(count(json!({ "packages": ["ZDEMO"], "variant": "zdemo_release" })), 3);
    let both =
        json!({ "packages": ["ZDEMO"], "packageTrees": ["zdemo"], "variant": "ZDEMO_RELEASE", "configuration": "A&B" });
    assert_eq!(count(both), 5);
    let body = &sent(&env, START)[1].body;
    assert!(body.matches("ZDEMO\"").count() == 1 && body.contains(r#"configuration="A&amp;B""#), "{body}");
}

/// CLI-26
#[test]
fn the_result_is_bounded_and_every_finding_counts() {
    let env = Env::new();
    let plain = diagnose(&env, "atc_ci", of_core(json!({}))).json();
    assert!(plain["resultPath"].as_str().unwrap().starts_with("/sap/bc/adt/api/atc/results/"));
    assert_eq!(plain.get("reportXml"), None);
    let with_xml = || diagnose(&env, "atc_ci", of_core(json!({ "includeReportXml": true })));
    assert!(with_xml().json()["reportXml"].as_str().unwrap().contains("<checkstyle"));

    let errors =
        r#"<error message="A remark of no weight" severity="info"/>"#.repeat(5000) + r#"<error severity="odd"/>"#;
    env.sap.inject(answer(CI_REPORT, format!(r#"<checkstyle><file name="a">{errors}</file></checkstyle>"#)));
    let large = with_xml().exits(1).json();
    assert_eq!(large["findings"].as_array().unwrap().len(), 200);
    assert_eq!(json!([large["truncated"], large["summary"]["errorCount"], large["reportXml"]]), json!([true, 1, null]));
    assert!(large["reportXmlOmitted"].is_string());
}

/// CLI-22
#[test]
fn an_incomplete_run_fails_with_exit_1() {
    let nothing = r#"<objectReferences xmlns="http://www.sap.com/adt/core"/>"#;
    let rows = [
        (answer(STATUS, status("Not Yet Started")), "time limit", json!("Not Yet Started")),
        (answer(STATUS, status("Not Created")), "`Not Created`", json!("Not Created")),
        (answer(STATUS, status("Completed")), "no link to its report", json!("Completed")),
        (fault(START, FaultAction::status(201)), "where the run's status is", json!(null)),
        (fault(CI_REPORT, FaultAction::Truncate(70)), "cut off", json!("Completed")),
        (answer(CI_REPORT, " "), "not an XML document", json!("Completed")),
        (answer(CI_REPORT, "<testsuites/>"), "where <checkstyle> was expected", json!("Completed")),
        (answer(("GET", "quickSearch"), nothing), "ZDEMO_CORE has no objects", json!(null)),
    ];
    for_each_row(rows, |(fault, reason, last_status)| {
        let env = Env::new();
        env.sap.inject(fault);
        let seconds = if reason == "time limit" { 5 } else { 100 };
        let result =
            diagnose(&env, "atc_ci", of_core(json!({ "timeoutSeconds": seconds }))).exits(1).says(reason).json();
        assert_eq!(
            json!([result["status"], result["fail"], result["lastStatus"]]),
            json!(["incomplete", true, last_status])
        );
    });
}

/// CLI-27
#[test]
fn the_selection_and_the_variant_are_verified_before_a_run_starts() {
    let env = Env::new();
    for (arguments, code, text) in [
        (json!({}), "INVALID_ARGUMENT", "1 to 50"),
        (json!({ "packages": vec!["ZFIN"; 30], "packageTrees": vec!["ZFIN"; 21] }), "INVALID_ARGUMENT", "not 51"),
        (json!({ "packages": ["Z*"] }), "INVALID_ARGUMENT", "not a valid ABAP name"),
        (json!({ "packages": ["ZFIN", "ZTYPO"] }), "NOT_FOUND", "package ZTYPO"),
        (json!({ "packages": ["ZFIN"], "variant": "ZTYPO" }), "INVALID_ARGUMENT", "no check variant ZTYPO"),
    ] {
        diagnose(&env, "atc_ci", arguments).exits(1).fails(code, &[text]);
    }
    assert_eq!(sent(&env, START), []);
    diagnose(&on(Profile::Nw750), "atc_ci", of_core(json!({}))).exits(1).fails("CAPABILITY_NOT_AVAILABLE", &[]);
}

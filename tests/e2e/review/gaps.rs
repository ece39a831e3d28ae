//! What was not checked is never green, and is always named.

use std::time::Duration;

use adtbox_sim::{Fault, FaultAction, Version};
use serde_json::json;

use super::{Case, FORMATS, PRICING, STOCK, checks, findings};
use crate::support::Env;

fn without(family: &str) -> Case {
    let env = Env::new();
    let policy = env.write("policy.toml", format!("[plugins]\ndisabled = [\"{family}\"]\n"));
    Case::of(env.set("ADTBOX_POLICY", policy), &[PRICING, STOCK])
}

#[test]
fn a_disabled_family_leaves_its_checks_incomplete() {
    for (family, missed) in [("lint", &["lint"][..]), ("diagnose", &["syntax", "atc", "unit"])] {
        let case = without(family);
        let review = case.json("", 3);
        assert_eq!(checks(&review, "incomplete"), missed);
        assert_eq!(checks(&review, "passed").len(), 6 - missed.len());
        assert_eq!(review["incomplete"][0]["objects"], json!(["CLAS ZCL_DEMO_PRICING", "CLAS ZCL_DEMO_STOCK"]));
        assert!(review["incomplete"][0]["reason"].as_str().unwrap().contains(family), "{review:#}");
        assert_eq!(["checkruns", "/atc/", "abapunit"].map(|it| case.has_sent(it)), [family == "lint"; 3]);
        case.review(&format!("--skip {}", missed.join(","))).ok();
    }
}

#[test]
fn without_the_read_family_no_source_is_read_and_nothing_passes() {
    let case = without("read");
    let review = case.json("--skip diff,inactive,lint,unit", 3);
    assert!(review["summary"].as_str().unwrap().starts_with("Not all of the request can be read"), "{review:#}");
    assert!(review["fingerprint"].is_null() && !case.has_sent("source/main"));
}

#[test]
fn without_the_transport_family_there_is_no_review() {
    let case = without("transport");
    case.review("--json").fails("POLICY_DENIED", &["transport"]);
    assert!(case.env.sap.requests().is_empty());
}

#[test]
fn a_denied_action_leaves_its_check_incomplete() {
    for (action, check, route) in [
        ("SAPTransport.diff", "diff", "/versions"),
        ("SAPDiagnose.syntax", "syntax", "checkruns"),
        ("SAPDiagnose.atc*", "atc", "/atc/"),
        ("SAPDiagnose.unittest", "unit", "abapunit"),
    ] {
        let case = Case::of(Env::new().set("SAP_DENY_ACTIONS", action), &[PRICING]);
        assert_eq!(checks(&case.json("", 3), "incomplete"), [check]);
        assert!(!case.has_sent(route), "{action}");
    }
}

#[test]
fn every_format_names_what_was_not_checked_left_out_or_covered_by_no_check() {
    let case = Case::of(Env::new().set("SAP_DENY_ACTIONS", "SAPLint.lint"), &[]);
    case.env.sap.inject(case.holding("Stock", &["R3TR|CLAS|ZCL_DEMO_STOCK", "R3TR|TRAN|ZSTOCK"]));
    for format in FORMATS {
        let report = case.review(&format!("--skip ATC --format {format}")).exits(3).stdout;
        for said in ["is denied by server policy", "R3TR TRAN ZSTOCK", "eft out with --skip", "ATC"] {
            assert!(report.contains(said), "no {said:?} in {report}");
        }
    }
    assert!(!case.has_sent("/atc/"));
}

#[test]
fn a_check_that_sap_does_not_carry_out_is_incomplete() {
    let unprocessed = r#"<checkRunReports xmlns="http://www.sap.com/adt/checkrun"/>"#;
    for (check, fault) in [
        ("diff", Fault::on("GET", "/versions", FaultAction::status(403))),
        ("inactive", Fault::on("GET", "inactiveobjects", FaultAction::Truncate(40))),
        ("inactive", Fault::on("GET", "version=inactive", FaultAction::status(400))),
        ("syntax", Fault::on("POST", "checkruns", FaultAction::xml(200, unprocessed))),
        ("atc", Fault::on("GET", "atc/worklists/", FaultAction::Truncate(200))),
        ("unit", Fault::on("POST", "abapunit/testruns", FaultAction::status(400))),
    ] {
        let case = Case::of(Env::new(), &[PRICING]);
        case.env.sap.inject(fault);
        assert_eq!(checks(&case.json("", 3), "incomplete"), [check]);
    }
}

#[test]
fn a_gap_outweighs_a_finding_and_hides_none() {
    let case = Case::passing();
    case.add_to_stock("BREAK-POINT.");
    case.edit(PRICING, "testclasses", Version::Active, "HARMLESS", "DANGEROUS");
    let review = case.json("", 3);
    assert_eq!(checks(&review, "incomplete"), ["unit"]);
    assert_eq!(findings(&review, "atc")[0]["blocking"], true);
}

#[test]
fn a_timeout_names_the_check_that_did_not_finish() {
    let case = Case::of(Env::new(), &[STOCK]);
    // Compiling the plugins must not use up the time.
    case.review("").ok();
    case.stall_atc();
    let review = case.json("--timeout 8", 3);
    assert_eq!(checks(&review, "incomplete"), ["atc"]);
    assert!(review["incomplete"][0]["reason"].as_str().unwrap().contains("time limit"), "{review:#}");
}

#[test]
fn the_time_limit_binds_a_called_tool_that_has_none_of_its_own() {
    let case = Case::of(Env::new().set("ADTBOX_LONG_TIMEOUT", "3000"), &[STOCK]);
    case.review("").ok();
    case.env.sap.inject(Fault::on("POST", "checkruns", FaultAction::Delay(Duration::from_secs(600))));
    assert!(checks(&case.json("--timeout 5", 3), "incomplete").iter().any(|check| check == "syntax"));
}

#[test]
fn no_check_starts_after_the_time_is_up() {
    for slow in ["transportrequests", "/versions"] {
        let case = Case::passing();
        case.env.sap.inject(Fault::on("GET", slow, FaultAction::Delay(Duration::from_secs(60))));
        case.review("--timeout 1").exits(3).says("the time limit was reached");
        assert_eq!(["checkruns", "/atc/", "abapunit"].map(|it| case.has_sent(it)), [false; 3]);
    }
}

#[test]
fn a_review_that_judges_nothing_does_not_pass() {
    let empty = Case::of(Env::new(), &[]);
    FORMATS.iter().for_each(|it| _ = empty.review(&format!("--format {it}")).exits(3).says("the request is empty"));
    empty.env.sap.inject(empty.holding("Customizing", &["R3TR|TABU|ZDEMO_ORDER"]));
    empty.review("").exits(3).says("no check covers any").says("R3TR TABU ZDEMO_ORDER");
    Case::passing().review("--skip inactive,syntax,lint,atc,unit").exits(3).says("nothing was checked");
}

#[test]
fn a_source_that_changes_during_the_review_spoils_a_pass() {
    let case = Case::passing();
    let line = format!("transport review {} --skip unit", case.id);
    case.meanwhile(&line, || case.add_to_stock("CLEAR available.")).exits(3).says("changed during the review");
}

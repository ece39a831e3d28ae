//! Each kind of write, with a fault at each of its requests in turn.

use std::time::Duration;

use adtbox_sim::{Fault, FaultAction};

use super::cases::{Case, kinds};
use super::*;

/// What tells one change from another. A lock's handle does not.
fn identity(request: &LoggedRequest) -> (&str, &str, Vec<&(String, String)>) {
    (&request.method, &request.path, request.query.iter().filter(|(name, _)| name != "lockHandle").collect())
}

fn count(requests: &[LoggedRequest], like: &LoggedRequest) -> usize {
    requests.iter().filter(|request| identity(request) == identity(like)).count()
}

/// FF-12, FF-14, invariant 6
fn strike_each_request(fault: &FaultAction, reaches_sap: bool, at_once: usize) {
    let (cases, mut rounds) = (kinds(), Vec::new());
    let usual = |case: &Case| {
        let env = case.start();
        case.run(&env, &[]);
        (env.sap.requests(), env.sap.mutations(), changes(&env))
    };
    let usual: Vec<_> = cases.iter().map(usual).collect();
    for (case, usual) in cases.iter().zip(&usual) {
        assert!(!usual.2.is_empty(), "{}.{} changes nothing", case.tool, case.action);
        rounds.extend((0..usual.0.len()).map(|at| (case, usual, at)));
    }
    in_parallel(rounds, at_once, |(case, (requests, mutations, all_changes), at)| {
        let limit = if matches!(fault, FaultAction::DelayReply(_)) { "1" } else { "120" };
        let env = case.start().set("ADTBOX_REQUEST_TIMEOUT", limit).set("ADTBOX_LONG_TIMEOUT", limit);
        env.sap.inject(Fault::on("*", "", fault.clone()).skip(at).times(1));
        let run = case.run(&env, &[]);
        let struck = &requests[at];
        let round = format!("{}.{}, {fault:?} at {} {}: {run:#?}", case.tool, case.action, struck.method, struck.path);
        let said = &run.stdout;

        assert!(env.sap.locks().is_empty() || said.contains("A lock may remain"), "{round}");
        let sent = env.sap.mutations();
        assert!(sent.iter().all(|request| count(&sent, request) <= count(mutations, request)), "{round}");

        let is_change = all_changes.contains(struck) && count(&changes(&env), struck) > 0;
        let made = changes(&env).len() - usize::from(is_change && !reaches_sap);
        let is_left_open = ["unknown", "UNKNOWN", "UNVERIFIED"].iter().any(|word| said.contains(word));
        if run.code == 0 {
            assert_eq!(made, all_changes.len(), "{round}");
        } else if !is_left_open {
            assert!(!(is_change && reaches_sap), "{round}");
            // The first of an activation's two requests only lists the parts.
            let lists_first = all_changes[0].param("preauditRequested") == Some("true");
            let was_listed = is_change && lists_first && struck.param("preauditRequested") == Some("false");
            assert_eq!(said.contains("Already done"), made > usize::from(was_listed), "{round}");
        }
    });
}

#[test]
fn an_error_status() {
    strike_each_request(&FaultAction::status(500), false, 2);
}

#[test]
fn a_connection_that_drops_before_sap_acts() {
    strike_each_request(&FaultAction::Drop, false, 2);
}

#[test]
fn a_connection_that_drops_after_sap_has_acted() {
    strike_each_request(&FaultAction::DropReply, true, 2);
}

#[test]
fn a_reply_that_never_comes() {
    strike_each_request(&FaultAction::DelayReply(Duration::from_secs(3600)), true, 8);
}

/// FF-14
#[test]
fn a_lock_whose_reply_is_lost_is_given_up_with_its_context_or_else_reported() {
    let env = open();
    env.sap.inject(Fault::on("POST", "_action=LOCK", FaultAction::DropReply));
    write(&env, update(SCRATCH, NEW)).fails("SAP_CONNECTION_ERROR", &["nothing was written"]).never_says("may remain");
    assert_eq!(env.sap.locks(), [""; 0]);

    // The first opens the context, and the second would end it.
    env.sap.inject(Fault::on("HEAD", "", FaultAction::status(502)).skip(1));
    write(&env, update(SCRATCH, NEW)).fails("OUTCOME_UNKNOWN", &["A lock may remain on CLAS ZCL_SCRATCH"]);
    assert_eq!(env.sap.locks(), [SCRATCH]);
}

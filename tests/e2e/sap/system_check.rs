//! `system-check` blames the right link, and passes only what it has tried.

use adtbox_sim::{COLLEAGUE, Fault, FaultAction, Quirks};

use super::common::*;
use super::relay::{CertificateAuthority, Relay};
use crate::support::{Env, Run};

const FULL: &str = "--json system-check ZCL_SCRATCH --write";

/// `expected` has a sign for each of network, TLS, logon, client, CSRF, read and lock:
/// `+` passed, `x` failed, `-` not run.
#[track_caller]
fn check(env: &Env, line: &str, expected: &str) -> Run {
    let run = env.line(line);
    let report = run.json();
    let signs = report["checks"].as_array().unwrap().iter().map(|check| match check["status"].as_str().unwrap() {
        "passed" => '+',
        "failed" => 'x',
        _ => '-',
    });
    assert_eq!(signs.collect::<String>(), expected, "{report:#}");
    run
}

/// CLI system-check
#[test]
fn what_was_not_asked_for_is_shown_as_not_run() {
    let env = Env::new().writable();
    check(&env, "--json system-check --connection-only", "+-++---").ok();
    check(&env, "--json system-check", "+-+++--").ok();
    check(&env, "--json system-check ZCL_SCRATCH", "+-++++-").ok();
    env.line("system-check").ok().says("lock     not run");
    assert_untouched(&env);
    check(&env, FULL, "+-+++++").ok();
    assert_eq!(steps(&env), ["LOCK", "UNLOCK"]);
    assert_no_lock(&env);
}

/// FF-8, FF-9
#[test]
fn network_and_tls_failures_are_told_apart() {
    check(&Env::new().set("SAP_URL", dead_url()), FULL, "x------").exits(1).fails("SAP_CONNECTION_ERROR", &[]);
    check(&Env::new().set("HTTP_PROXY", dead_url()), FULL, "x------").fails("SAP_PROXY_ERROR", &[]);

    let (env, company) = (Env::new().writable(), CertificateAuthority::new("Company"));
    let front = Relay::tls(env.sap.address(), company.issue("127.0.0.1"), None);
    let env = front.before(env);
    check(&env, FULL, "+x-----").fails("SAP_TLS_ERROR", &["ADTBOX_CA_FILE"]);
    let env = env.set("SAP_INSECURE", "true");
    check(&env, FULL, "+-+++++").ok();
    let authority = env.write("company.pem", company.pem());
    check(&env.unset("SAP_INSECURE").set("ADTBOX_CA_FILE", authority), FULL, "+++++++").ok();
}

/// FF-5, FF-6, FF-7, FF-10, FF-14
#[test]
fn each_later_link_is_blamed_for_its_own_failure() {
    let other_client = reply(200, &[], r#"{"systemID":"DEV","userName":"DEVELOPER","client":"000"}"#);
    let cases = [
        ("*", "", page(401, "No"), "+-x----", "SAP_AUTH_ERROR"),
        ("*", "", page(403, "No"), "+-x----", "SAP_AUTH_ERROR"),
        ("*", "", FaultAction::LogonPage, "+-x----", "SAP_AUTH_ERROR"),
        ("GET", "systeminformation", other_client, "+-+x---", "SAP_CLIENT_MISMATCH"),
        ("*", "discovery", FaultAction::status(200), "+-++x--", "SAP_CSRF_ERROR"),
        ("GET", "source/main", FaultAction::status(500), "+-+++x-", "SAP_HTTP_ERROR"),
        ("POST", "_action=UNLOCK", FaultAction::status(500), "+-++++x", "LOCK_NOT_RELEASED"),
    ];
    for (method, path, fault, expected, code) in cases {
        let env = Env::new().writable();
        env.sap.inject(Fault::on(method, path, fault));
        check(&env, FULL, expected).exits(1).fails(code, &[]);
    }
}

/// FF-13
#[test]
fn the_lock_check_fails_on_a_held_object_and_on_a_system_without_sessions() {
    let env = Env::new().writable();
    env.sap.lock_as(COLLEAGUE, "CLAS", "ZCL_SCRATCH");
    check(&env, FULL, "+-++++x").fails("OBJECT_LOCKED", &[COLLEAGUE]);
    let env = with_quirks(Quirks { no_stateful: true, ..Quirks::default() }).writable();
    check(&env, FULL, "+-++++x").fails("CAPABILITY_NOT_AVAILABLE", &["2727890"]);
}

/// SET-6, SET-13
#[test]
fn a_lock_check_that_policy_forbids_is_incomplete() {
    for env in [Env::new(), Env::new().writable().set("SAP_ALLOWED_PACKAGES", "ZFIN")] {
        check(&env, FULL, "+-++++-").exits(3).fails("CHECK_INCOMPLETE", &["blocked"]);
        assert_untouched(&env);
    }
}

/// SET-25
#[test]
fn a_server_without_adt_does_not_pass_for_an_old_release() {
    let env = Env::new();
    env.sap.inject(Fault::on("*", "/adt/core/", FaultAction::status(404)));
    check(&env, "--json system-check", "+-+-+--").ok();
    env.sap.inject(Fault::on("*", "", page(404, "Not found")));
    check(&env, "--json system-check --connection-only", "+-x----").exits(1);
}

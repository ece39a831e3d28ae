//! Locks end with the call, however that ends, and their secrets stay in the host.

use std::time::Duration;

use adtbox_sim::{COLLEAGUE, Fault, FaultAction, PASSWORD, Profile, Quirks};
use serde_json::{Value, json};

use super::common::*;
use crate::support::{Env, wait_until};

fn hold(then: &str) -> Value {
    json!({ "action": "hold_lock", "class": "ZCL_SCRATCH", "source": NEW_SOURCE, "then": then })
}

/// Where a write is when it is stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Moment {
    LockInFlight,
    PutInFlight,
    PluginSleeping,
    PluginSpinning,
}

impl Moment {
    const ALL: [Self; 4] = [Self::LockInFlight, Self::PutInFlight, Self::PluginSleeping, Self::PluginSpinning];

    /// Gives a call that never ends by itself.
    fn arrange(self, env: &Env) -> Value {
        match self {
            Self::LockInFlight => {
                env.sap.inject(Fault::on("POST", "_action=LOCK", FaultAction::DelayReply(Duration::from_secs(1))))
            }
            Self::PutInFlight => env.sap.inject(Fault::on("PUT", "", FaultAction::DelayReply(FOR_EVER))),
            Self::PluginSleeping | Self::PluginSpinning => {}
        }
        hold(if self == Self::PluginSpinning { "spin" } else { "sleep" })
    }

    fn wait(self, env: &Env) {
        wait_until("the write got there", || match self {
            Self::LockInFlight => !env.sap.locks().is_empty(),
            _ => draft(env, "ZCL_SCRATCH").is_some(),
        });
    }
}

/// FF-13, TOOL-12
#[test]
fn look_ups_come_first_and_the_write_has_a_context_of_its_own() {
    for profile in [Profile::S4758, Profile::Nw750] {
        let env = on_profile(profile).writable().set("SAP_ALLOWED_PACKAGES", "ZDEMO/**");
        update(&env, "ZCL_DEMO_STOCK").ok();
        let requests = env.sap.requests();
        let lock = requests.iter().position(|request| request.param("_action") == Some("LOCK")).unwrap();
        let (before, under_lock) = (&requests[..lock - 1], &requests[lock..lock + 4]);
        let methods: Vec<_> = under_lock.iter().map(|request| request.method.as_str()).collect();
        assert_eq!(methods, ["POST", "GET", "PUT", "POST"], "{profile}");
        assert!(under_lock.iter().all(|request| request.header("x-sap-adt-sessiontype") == Some("stateful")));
        assert!(before.iter().all(|request| request.header("x-sap-adt-sessiontype").is_none()));
    }
}

/// FF-13
#[test]
fn other_calls_neither_share_nor_end_a_held_lock() {
    let env = unruly().writable();
    let mut mcp = env.mcp();
    mcp.start_call(UNRULY, hold("sleep"));
    Moment::PluginSleeping.wait(&env);
    assert_succeeded(&mcp.call("SAPRead", hello()));
    assert_succeeded(&mcp.call("SAPWrite", update_of("ZCL_DEMO_STOCK")));
    assert_failed(&mcp.call("SAPWrite", update_of("ZCL_SCRATCH")), "OBJECT_LOCKED");
    assert_eq!(env.sap.locks(), ["ZCL_SCRATCH"]);
    // The client goes away.
    mcp.process.finish();
    assert_no_lock(&env);
}

/// FF-13
#[test]
fn a_system_without_stateful_sessions_points_to_the_sap_note() {
    let env = with_quirks(Quirks { no_stateful: true, ..Quirks::default() }).writable();
    update(&env, "ZCL_SCRATCH").fails("CAPABILITY_NOT_AVAILABLE", &["stateful", "2727890"]).never_says("may remain");
}

/// FF-13
#[test]
fn a_lock_conflict_under_a_ticket_on_750_is_not_a_failed_logon() {
    let env = without_password(on_profile(Profile::Nw750).writable());
    let cookie = format!("MYSAPSSO2={}", env.sap.issue_sso_ticket());
    let env = env.set("SAP_COOKIE_STRING", cookie);
    env.sap.lock_as(COLLEAGUE, "CLAS", "ZCL_SCRATCH");
    let mut mcp = env.mcp();
    assert_failed(&mcp.call("SAPWrite", update_of("ZCL_SCRATCH")), "OBJECT_LOCKED");
    assert_succeeded(&mcp.call("SAPRead", hello()));
}

/// FF-14
#[test]
fn a_failed_write_unlocks_and_a_failed_unlock_is_added_to_its_error() {
    let env = Env::new().writable();
    env.sap.inject(Fault::on("PUT", "", exception(400, "ExceptionInvalidData", "Line too long")).times(2));
    update(&env, "ZCL_SCRATCH").fails("SAP_HTTP_ERROR", &["Line too long"]).never_says("may remain");
    assert_eq!(steps(&env), ["LOCK", "PUT", "UNLOCK"]);

    env.sap.inject(Fault::on("POST", "_action=UNLOCK", FaultAction::status(500)));
    let remains = "A lock may remain on CLAS ZCL_SCRATCH";
    update(&env, "ZCL_SCRATCH").fails("SAP_HTTP_ERROR", &["Line too long", remains, "SM12"]);
    update(&env, "ZCL_SCRATCH").exits(1).fails("LOCK_NOT_RELEASED", &["write CLAS ZCL_SCRATCH", remains]);
    // Ending the context has freed it all the same.
    assert_no_lock(&env);
}

/// FF-14
#[test]
fn a_lock_reply_that_is_cut_off_leaves_no_lock() {
    let env = Env::new().writable();
    env.sap.inject(Fault::on("POST", "_action=LOCK", FaultAction::Truncate(60)).times(1));
    update(&env, "ZCL_SCRATCH").fails("SAP_INVALID_RESPONSE", &["lock CLAS ZCL_SCRATCH"]);
    assert_no_lock(&env);
}

/// FF-5, FF-14
#[test]
fn a_password_rejected_under_a_lock_is_not_sent_with_the_unlock() {
    let env = Env::new().writable();
    env.sap.inject(Fault::on("PUT", "", page(401, "Logon failed")));
    update(&env, "ZCL_SCRATCH").fails("SAP_AUTH_ERROR", &["401"]);
    let mut later = env.sap.requests().into_iter().skip_while(|request| request.method != "PUT").skip(1);
    assert!(later.all(|request| request.header("authorization").is_none()));
    assert_no_lock(&env);
}

/// FF-14, invariant 6
#[test]
fn a_plugin_that_returns_forgets_or_traps_leaves_no_lock() {
    for (then, code) in [("return", 0), ("forget", 0), ("trap", 1)] {
        let env = unruly().writable();
        let run = env.call(UNRULY, hold(then)).exits(code);
        assert_eq!(steps(&env), ["LOCK", "PUT", "UNLOCK"]);
        assert_no_lock(&env);
        if code != 0 {
            run.fails("PLUGIN_FAILED", &["crashed", "not undone: write CLAS ZCL_SCRATCH"]);
        }
    }
}

/// FF-14, invariants 6 and 8
#[test]
fn the_deadline_leaves_no_lock() {
    for moment in [Moment::PutInFlight, Moment::PluginSleeping, Moment::PluginSpinning] {
        let env = unruly().writable();
        // Compiling the plugin must not use up the time.
        env.call(UNRULY, reads(0)).ok();
        let env = env.set("ADTBOX_CALL_TIMEOUT", "3");
        let code = if matches!(moment, Moment::PutInFlight) { "OUTCOME_UNKNOWN" } else { "TIMEOUT" };
        env.call(UNRULY, moment.arrange(&env)).fails(code, &["write CLAS ZCL_SCRATCH"]);
        assert_eq!(steps(&env), ["LOCK", "PUT", "UNLOCK"]);
        assert_no_lock(&env);
    }
}

/// FF-14, invariant 6
#[test]
fn a_signal_to_a_command_leaves_no_lock() {
    for (signal, moment) in ["INT", "TERM"].into_iter().flat_map(|signal| Moment::ALL.map(|it| (signal, it))) {
        let env = unruly().writable();
        let running = env.spawn_call(UNRULY, moment.arrange(&env));
        moment.wait(&env);
        running.signal(signal);
        let run = running.finish().exits(130).fails("INTERRUPTED", &[]).never_says("may remain");
        assert_no_lock(&env);
        if moment == Moment::PutInFlight {
            run.says("The outcome of `write CLAS ZCL_SCRATCH` is unknown");
        }
    }
}

/// FF-14, invariant 6
#[test]
fn a_signal_to_a_server_leaves_no_lock() {
    for (signal, moment) in ["TERM", "INT"].into_iter().cycle().zip(Moment::ALL) {
        let env = unruly().writable();
        let mut mcp = env.mcp();
        mcp.start_call(UNRULY, moment.arrange(&env));
        moment.wait(&env);
        mcp.process.signal(signal);
        wait_until("the lock was released", || env.sap.locks().is_empty());
        mcp.process.finish().exits(130);
    }
}

/// FF-14, invariant 6
#[test]
fn a_cancelled_call_leaves_no_lock_and_the_server_goes_on() {
    for moment in Moment::ALL {
        let env = unruly().writable();
        let mut mcp = env.mcp();
        let id = mcp.start_call(UNRULY, moment.arrange(&env));
        moment.wait(&env);
        mcp.notify("notifications/cancelled", json!({ "requestId": id }));
        wait_until("the lock was released", || env.sap.locks().is_empty());
        env.sap.clear_faults();
        assert_succeeded(&mcp.call("SAPWrite", update_of("ZCL_SCRATCH")));
    }
}

/// Invariant 5, SET-35
#[test]
fn no_secret_reaches_a_plugin_an_error_or_a_log() {
    let env = unruly().writable().set("SAP_VERBOSE", "true").set("ARC1_LOG_FILE", "audit.log");
    let discovery = json!({ "action": "send", "path": ["sap", "bc", "adt", "core", "discovery"] });
    let mut runs = vec![env.call(UNRULY, discovery).ok(), update(&env, "ZCL_SCRATCH").ok()];
    for (method, path) in [("PUT", ""), ("POST", "_action=UNLOCK")] {
        env.sap.inject(Fault::on(method, path, FaultAction::DropReply).times(1));
        runs.push(update(&env, "ZCL_SCRATCH").exits(1));
    }
    let said = format!("{runs:?}{}", std::fs::read_to_string(env.path("audit.log")).unwrap());
    assert!(said.contains("http_request") && !said.contains(PASSWORD));
    for request in env.sap.requests() {
        let cookies = request.header("cookie").into_iter().flat_map(|header| header.split("; "));
        let secrets = cookies
            .filter_map(|cookie| Some(cookie.split_once('=')?.1))
            .chain(request.param("lockHandle"))
            .chain(request.header("x-csrf-token").filter(|token| *token != "fetch"))
            .chain(request.header("authorization").map(|header| header.trim_start_matches("Basic ")));
        secrets.for_each(|secret| assert!(!said.contains(secret), "{secret} is in {said}"));
    }
}

/// Invariant 5, FF-13
#[test]
fn a_handle_that_sap_or_a_gateway_quotes_is_taken_out_of_the_error() {
    let grant = r#"<a:abap xmlns:a="http://www.sap.com/abapxml"><a:values><DATA>
        <LOCK_HANDLE>HANDLE+a/b=</LOCK_HANDLE><IS_LOCAL>X</IS_LOCAL></DATA></a:values></a:abap>"#;
    for (status, quoted) in [(423, "HANDLE+a/b="), (400, "HANDLE+a/b="), (502, "?lockHandle=HANDLE%2Ba%2Fb%3D")] {
        let env = Env::new().writable();
        env.sap.inject(Fault::on("POST", "_action=LOCK", FaultAction::xml(200, grant)));
        env.sap.inject(Fault::on("PUT", "", reply(status, &[], &format!("Refused {quoted}"))));
        update(&env, "ZCL_SCRATCH").exits(1).never_says("HANDLE");
        assert_eq!(sent(&env, "PUT", "")[0].param("lockHandle"), Some("HANDLE+a/b="));
    }
}

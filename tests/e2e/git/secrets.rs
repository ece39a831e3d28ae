//! A remote's password reaches SAP, and nothing else.

use std::fs;

use adtbox_sim::{GIT_TOKEN, Profile};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::{
    CHANGES, DENIED, KEY, PORTER, answer, assert_only_listed, exception, git, listing, on_premise, open, remote, usual,
    with,
};
use crate::support::{Env, Run};

/// Every secret here holds this, which no encoding but Base64 changes.
const CORE: &str = "7Qe41";
const PASSWORD: &str = "p7Qe41 <&>\"/ä-w0rd";
const PASSWORD_IN_XML: &str = "p7Qe41 &lt;&amp;&gt;&quot;/ä-w0rd";

/// The porter writes all that it is given to the log.
fn watched(env: Env) -> Env {
    env.with_plugin("porter").set("SAP_VERBOSE", "true").set("ARC1_LOG_FILE", "audit.log")
}

#[track_caller]
fn discreet(env: &Env, run: Run) -> Run {
    let log = fs::read_to_string(env.path("audit.log")).unwrap();
    assert!(log.contains("tool_call_end"));
    let everything = format!("{}{}{log}", run.stdout, run.stderr);
    for secret in [CORE, &CORE.to_uppercase(), &BASE64_STANDARD.encode(PASSWORD), &BASE64_STANDARD.encode(GIT_TOKEN)] {
        assert!(!everything.contains(secret), "{secret} is in {everything}");
    }
    run
}

fn logon() -> Value {
    json!({ "user": "me", "password": PASSWORD, "token": null })
}

#[test]
fn the_host_puts_the_logon_where_sap_reads_it() {
    let env = watched(open(Profile::Btp));
    for action in ["check", "external_info", "stage", "clone", "push", "pull", "switch_branch", "create_branch"] {
        discreet(&env, git(&env, action, json!({ "dryRun": true })));
        env.sap.clear_requests();
        discreet(&env, git(&env, action, json!({}))).never_says("HTTP 401");
        let carried = env.sap.requests().into_iter().any(|request| {
            request.body.contains(GIT_TOKEN) && request.body.contains("x-access-token")
                || request.header("password") == Some(&BASE64_STANDARD.encode(GIT_TOKEN))
                    && request.header("username") == Some("x-access-token")
        });
        assert!(carried, "{action}");
    }
    env.sap.clear_requests();
    discreet(&env, git(&env, "external_info", logon())).fails("GIT_FAILED", &["HTTP 401"]);
    assert!(env.sap.requests().iter().any(|request| request.body.contains(PASSWORD_IN_XML)));
    assert_eq!(env.sap.failed_logons(), 0);
}

#[test]
fn no_plugin_gets_the_logon_and_it_works_all_the_same() {
    let env = watched(on_premise());
    for action in ["look", "relay"] {
        let arguments = json!({ "action": action, "url": remote("payroll"), "user": "me", "token": GIT_TOKEN });
        let run = discreet(&env, env.call(PORTER, arguments)).ok().says("porter got").says("PRIVATE");
        assert_eq!(run.json()["logon"], json!([null, null, null]));
    }
}

#[test]
fn a_plugin_cannot_send_the_logon_to_another_remote() {
    let env = watched(on_premise());
    for (action, instead) in
        [("look", "https://git.invalid/a.git"), ("relay", "https://git.invalid/a.git"), ("check", KEY)]
    {
        let arguments = json!({ "action": action, "url": remote("payroll"), "token": GIT_TOKEN, "instead": instead });
        discreet(&env, env.call(PORTER, arguments)).fails(DENIED, &["was not given for this repository"]);
    }
    assert_only_listed(&env);
}

#[test]
fn a_secret_that_sap_echoes_is_taken_out() {
    let spellings = [
        PASSWORD_IN_XML.to_owned(),
        PASSWORD_IN_XML.replace("7Qe41", "&#55;Qe41"),
        PASSWORD_IN_XML.replace("p7Qe41", "P7QE41"),
        PASSWORD_IN_XML.replace('&', "&amp;"),
        "p7Qe41%20%3C%26%3E%22%2F%C3%A4-w0rd".to_owned(),
        BASE64_STANDARD.encode(PASSWORD),
        // Cut off, as a long message is.
        "p7Qe41".to_owned(),
    ];
    let echo = exception(&format!("Rejected {}", spellings.join(" or ")));
    let env = watched(on_premise());
    let reads = [("check", "POST", "/checks"), ("stage", "GET", "/stage"), ("external_info", "POST", "repoinfo")];
    for (action, method, path) in CHANGES.into_iter().chain(reads) {
        env.sap.clear_faults();
        answer(&env, method, path, 500, &echo);
        discreet(&env, git(&env, action, logon())).exits(1).says("Rejected [REDACTED] or [REDACTED]");
    }
    let pull = with(json!({ "action": "pull", "repoId": KEY }), logon());
    for (status, body) in [
        (502, format!("{}{PASSWORD}", "x".repeat(292))),
        (400, format!("Bad request: {PASSWORD}.")),
        (200, format!("<done a=\"{PASSWORD_IN_XML}\">{PASSWORD_IN_XML}</done>")),
        (200, format!("<cut>{PASSWORD_IN_XML}")),
    ] {
        env.sap.clear_faults();
        answer(&env, "POST", "/pull", status, &body);
        discreet(&env, env.call(PORTER, pull.clone())).says("[REDACTED]");
    }
    env.sap.clear_faults();
    let status = format!("<statusText>Failed for {PASSWORD_IN_XML}</statusText>");
    answer(&env, "GET", "abapgit/repos", 200, &listing("ZDEMO", &remote("orders"), &status));
    discreet(&env, git(&env, "list_repos", logon())).ok().says("Failed for [REDACTED]");
}

#[test]
fn a_secret_in_a_url_of_the_arguments_is_taken_out() {
    let env = watched(on_premise());
    for url in [
        "https://me:a7Qe41@git.invalid/a.git",
        "https://me:a/7Qe41@git.invalid/a.git",
        "https://me:a#7Qe41@git.invalid/a.git",
        "https://7Qe41@git.invalid/a.git",
        "me:7Qe41@git.invalid/a.git",
        "https://git.invalid/a.git?k=7Qe41",
    ] {
        discreet(&env, git(&env, "clone", json!({ "url": url, "dryRun": true }))).fails(DENIED, &[]);
        discreet(&env, env.call(PORTER, json!({ "action": "look", "url": url }))).fails(DENIED, &[]);
    }
    let url = "https://me:7Qe41@git.invalid/a.git";
    discreet(&env, env.run(&["git", "clone", "ZDEMO", url, "--dry-run"])).exits(1);
    discreet(&env, env.call("SAPGitt", with(usual("clone"), json!({ "url": url })))).exits(2);
    assert_eq!(env.sap.requests(), []);
}

#[test]
fn a_secret_that_sap_has_stored_is_taken_out() {
    let env = watched(on_premise());
    answer(
        &env,
        "GET",
        "abapgit/repos",
        200,
        &listing("ZDEMO", "https://me:7Qe41@git.invalid/a.git?private_token=7Qe41", ""),
    );
    discreet(&env, env.line("git list --backend abapgit")).ok().says("https://[REDACTED]@git.invalid/a.git");
    discreet(&env, git(&env, "pull", json!({}))).fails(DENIED, &["must not hold a user"]);
    discreet(&env, git(&env, "unlink", json!({ "dryRun": true }))).says("unlink ZDEMO from https://[REDACTED]@");
    let config = r#"{"config":[{"key":"CLIENT_VCS_AUTH_PWD","value":"7Qe41"},{"key":"VCS_TARGET_DIR","value":"src/"},
        {"ckey":"CLIENT_VCS_AUTH_TOKEN","defaultValue":"7Qe41"},{"key":"CLIENT_VCS_URI","value":"https:\/\/7Qe41@git.invalid"}]}"#;
    answer(&env, "GET", "/config", 200, config);
    discreet(&env, env.line("git config finance")).ok().says("src/");
    for path in ["GET sap/bc/cts_abapvcs/config", "GET sap/bc/adt/abapgit/repos"] {
        discreet(&env, env.call(PORTER, json!({ "action": "send", "instead": path }))).ok().says("[REDACTED]");
    }
}

#[test]
fn a_logon_from_the_settings_goes_to_its_own_host_alone() {
    let env = watched(on_premise()).set("ADTBOX_GIT_HOST", "GIT.example.com");
    env.write(".env", format!("ADTBOX_GIT_TOKEN={GIT_TOKEN}\r\n"));
    discreet(&env, env.run(&["git", "remote", &remote("payroll")])).ok().says("PRIVATE");
    env.sap.clear_requests();
    for other in ["https://git.invalid/a.git", "https://git.example.com:8443/a.git"] {
        env.run(&["git", "remote", other]).exits(1).says("no logon was sent");
    }
    assert!(!format!("{:?}", env.sap.requests()).contains(GIT_TOKEN));
    env.unset("ADTBOX_GIT_HOST").line("git list").exits(2).says("ADTBOX_GIT_HOST").never_says(CORE);
}

#[test]
fn half_a_logon_is_refused_without_being_shown() {
    let env = watched(on_premise());
    for given in [
        json!({ "token": null, "password": PASSWORD }),
        json!({ "token": null, "user": "me" }),
        json!({ "user": "me", "password": PASSWORD }),
        json!({ "token": [GIT_TOKEN] }),
        json!({ "user": "me\r\nCookie: a" }),
    ] {
        discreet(&env, git(&env, "check", given)).fails("INVALID_ARGUMENT", &[]);
    }
    assert_eq!(env.sap.requests(), []);
}

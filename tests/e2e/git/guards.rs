//! What the host refuses, to SAPGit and to any other plugin.

use adtbox_sim::{Fault, FaultAction, Profile};
use serde_json::{Value, json};

use super::{
    CHANGES, DENIED, KEY, PORTER, REQUEST, UNVERIFIED, answer, assert_only_listed, git, listing, on, on_premise, open,
    remote, under_policy,
};
use crate::support::{Env, Run};

fn porter(env: &Env, action: &str, subject: &str) -> Run {
    env.call(PORTER, json!({ "action": action, "instead": subject }))
}

/// CLI-102, CLI-108
#[test]
fn whatever_has_the_effect_git_needs_both_switches() {
    for (set, missing) in [("SAP_ALLOW_WRITES", "allowGitWrites=false"), ("SAP_ALLOW_GIT_WRITES", "allowWrites=false")]
    {
        let env = Env::new().set(set, "true").set("SAP_ALLOWED_PACKAGES", "*");
        for action in CHANGES.map(|change| change.0).into_iter().chain(["external_info", "stage"]) {
            git(&env, action, json!({})).fails(DENIED, &[missing]);
        }
        assert_eq!(env.sap.requests(), []);
    }
    let env = under_policy(on_premise(), "[effects]\ndenied = ['write']").with_plugin("porter");
    git(&env, "pull", json!({})).fails(DENIED, &["`write`"]);
    porter(&env, "unlink_as_reader", KEY).fails(DENIED, &["did not declare the effect `git`"]);
    assert_eq!(env.sap.requests(), []);
}

/// CLI-101
#[test]
fn every_gcts_change_fails_before_any_request_for_it() {
    let env = on_premise().with_plugin("porter");
    for action in ["clone", "pull", "switch_branch", "create_branch", "unlink"] {
        for backend in [json!("gcts"), Value::Null] {
            git(&env, action, json!({ "backend": backend })).fails(DENIED, &["gCTS changes are refused"]);
        }
    }
    git(&env, "commit", json!({})).fails("INVALID_ARGUMENT", &[]);
    for request in [
        "GET sap/bc/cts_abapvcs/repository/finance/pullByCommit",
        "GET SAP/BC/CTS_ABAPVCS/repository/finance/push",
        "GET sap/bc/cts_abapvcs/repository/finance/branches/main/switch",
        "POST sap/bc/cts_abapvcs/repository",
        "POST sap/bc/cts_abapvcs/repository/finance/clone",
        "DELETE sap/bc/cts_abapvcs/repository/finance",
        "POST sap/bc/adt/abapgit/repos/000000000001/pull",
        "GET sap/bc/adt/abapgit/repos/000000000001/stage",
        "POST sap/bc/adt/abapgit/externalrepoinfo",
        "DELETE sap/bc/adt/abapgit/repos/000000000001",
    ] {
        porter(&env, "send", request).fails(DENIED, &["does not list it"]);
    }
    for id in ["finance/pullByCommit?", "finance/push", "finance%2Fpush", ".."] {
        env.call("SAPGit", json!({ "action": "branches", "repoId": id })).fails(DENIED, &[]);
    }
    assert_only_listed(&env);
    git(&open(Profile::Nw750), "unlink", json!({ "backend": null })).ok();
}

/// CLI-102
#[test]
fn a_change_needs_the_whole_subtree_of_the_package_that_sap_names() {
    for allowed in ["$TMP", "ZDEMO,$PAYROLL", "Z*,$*", "ZDEMO_CORE/**,ZFIN/**"] {
        let env = on_premise().set("SAP_ALLOWED_PACKAGES", allowed);
        for (action, ..) in CHANGES {
            let (package, root) = if action == "clone" { ("$PAYROLL", "$PAYROLL/**") } else { ("ZFIN", "ZDEMO/**") };
            git(&env, action, json!({ "package": package })).fails(DENIED, &[root, "SAP_ALLOWED_PACKAGES"]);
        }
        assert_only_listed(&env);
    }
    let env = on_premise().set("SAP_ALLOWED_PACKAGES", "zdemo/**").with_plugin("porter");
    git(&env, "pull", json!({})).fails(UNVERIFIED, &[]);
    let env = under_policy(env, "[plugins.porter]\npackages = ['ZDEMO']");
    env.sap.clear_requests();
    porter(&env, "unlink", KEY).fails(DENIED, &["plugins.porter.packages"]);
    answer(&env, "GET", "/repos", 200, &listing("", &remote("orders"), ""));
    git(&env, "pull", json!({})).fails(DENIED, &["names no package"]);
    assert_only_listed(&env);
}

#[test]
fn an_import_is_recorded_only_in_an_allowed_request() {
    let env = on_premise().set("SAP_ALLOWED_TRANSPORTS", REQUEST);
    git(&env, "pull", json!({ "transport": "DEVK900020" })).fails(DENIED, &["DEVK900020"]);
    git(&env, "clone", json!({ "transport": "devk900020" })).fails(DENIED, &["DEVK900020"]);
    git(&env, "pull", json!({ "transport": null })).fails("TRANSPORT_REQUIRED", &[REQUEST]);
    assert_only_listed(&env);
    git(&env, "pull", json!({})).fails(UNVERIFIED, &[]);
    git(&env, "clone", json!({})).fails(UNVERIFIED, &[]);
}

/// CLI-109. The only address here is the simulator's own, which would log a visit.
#[test]
fn a_url_that_breaks_a_rule_causes_no_request() {
    let env = on_premise();
    for url in [
        "http://git.invalid/a.git",
        "git@git.invalid:a.git",
        "/demo/orders.git",
        "https://me@git.invalid/a.git",
        "https://git.invalid\\.example.com/a.git",
        "https://git.invalid/a.git?x=1",
        "https:///a.git",
    ] {
        for action in ["external_info", "clone"] {
            git(&env, action, json!({ "url": url })).fails(DENIED, &["the remote's URL"]);
        }
    }
    for host in ["127.0.0.1", "LocalHost", "[::ffff:127.0.0.1]", "2130706433", "0x7f.1"] {
        let url = format!("https://{host}:{}/a.git", env.sap.address().port());
        git(&env, "external_info", json!({ "url": url })).fails(DENIED, &[]);
    }
    assert_eq!(env.sap.requests(), []);

    answer(&env, "GET", "/repos", 200, &listing("ZDEMO", "http://git.invalid/a.git", ""));
    git(&env, "check", json!({})).fails(DENIED, &["must start with https://"]);
    assert_only_listed(&env);
}

#[test]
fn policy_files_intersect_in_the_hosts_that_they_allow() {
    let env = on_premise().with_plugin("porter");
    let wide = env.write("wide.toml", "[git]\nhosts = ['*.example.com', 'git.invalid']");
    let narrow = env.write("narrow.toml", "\u{feff}[git]\r\nhosts = ['Other.Example.com', 'other.invalid']\r\n");
    let env = env.set("ADTBOX_POLICY", format!("{wide},{narrow}"));
    for action in ["check", "external_info", "stage", "clone", "pull", "push", "switch_branch", "create_branch"] {
        git(&env, action, json!({})).fails(DENIED, &["git.example.com is blocked", "narrow.toml", "git.hosts"]);
    }
    porter(&env, "look", "https://other.invalid/a.git").fails(DENIED, &["wide.toml"]);
    porter(&env, "look", "https://other.example.com:8443/a.git").fails(DENIED, &[]);
    assert_only_listed(&env);
    porter(&env, "look", "https://other.example.com/a.git").fails("GIT_FAILED", &["HTTP 404"]);
    env.line("policy check SAPGit pull").ok().says("only Git hosts [other.example.com, other.invalid]");
    env.line("policy check SAPGit history").ok().never_says("Git hosts");
    git(&env, "unlink", json!({})).ok();
    under_policy(env, "[git]\nhosts = ['https://git.invalid']")
        .line("policy check")
        .exits(2)
        .says("line 2: a host has");
}

#[test]
fn with_the_family_disabled_no_plugin_reaches_its_routes() {
    let env = under_policy(on_premise().with_plugin("porter"), "[plugins]\ndisabled = ['git']");
    git(&env, "list_repos", json!({})).fails(DENIED, &["the family `git` is disabled"]);
    env.line("--json git list").fails(DENIED, &[]);
    for (action, subject) in [
        ("check", KEY),
        ("pull", KEY),
        ("unlink", KEY),
        ("look", &remote("tools")),
        ("relay", &remote("tools")),
        ("send", "GET sap/bc/adt/abapgit/repos"),
        ("send", "GET sap/bc/cts_abapvcs/repository"),
    ] {
        porter(&env, action, subject).fails(DENIED, &["the family `git`"]);
    }
    env.line("tools").ok().never_says("SAPGit");
    let env = env.unset("ADTBOX_POLICY").set("SAP_FEATURE_ABAPGIT", "off");
    for (action, subject) in [("unlink", KEY), ("send", "GET sap/bc/adt/abapgit/repos")] {
        porter(&env, action, subject).fails("CAPABILITY_NOT_AVAILABLE", &["SAP_FEATURE_ABAPGIT=off"]);
    }
    assert_eq!(env.sap.requests(), []);
}

#[test]
fn a_plugin_cannot_repeat_a_change_whose_reply_was_lost() {
    let env = on_premise().with_plugin("porter");
    env.sap.inject(Fault::on("POST", "/pull", FaultAction::DropReply).times(1));
    porter(&env, "pull", KEY).fails("OUTCOME_UNKNOWN", &["pull refs/heads/main"]);
    assert_eq!(env.sap.mutations().len(), 1);
}

#[test]
fn a_dry_run_names_the_change_and_sends_none() {
    let env = on_premise();
    let orders = remote("orders");
    for (action, step) in [
        ("clone", format!("clone {} into $PAYROLL", remote("payroll"))),
        ("pull", format!("pull refs/heads/main of {orders} into ZDEMO and its subpackages, recorded in {REQUEST}")),
        ("push", "push CLAS ZCL_DEMO_PRICING, CLAS ZCL_DEMO_STOCK from ZDEMO".to_owned()),
        ("switch_branch", "switch ZDEMO to refs/heads/release".to_owned()),
        ("create_branch", "branch off as refs/heads/feature/tax".to_owned()),
        ("unlink", format!("unlink ZDEMO from {orders}")),
    ] {
        let preview = git(&env, action, json!({ "dryRun": true })).exits(3).says(&step).json();
        assert_eq!([&preview["dryRun"], &preview["complete"]], [true, false]);
        assert_eq!(preview["changes"][0]["package"], if action == "clone" { "$PAYROLL" } else { "ZDEMO" });
    }
    assert_eq!(env.sap.mutations(), []);
    git(&on(Profile::Btp).writable(), "pull", json!({ "dryRun": true })).fails(DENIED, &["allowGitWrites"]);
    git(&env.set("SAP_ALLOWED_PACKAGES", "Z*"), "pull", json!({ "dryRun": true })).fails(DENIED, &["ZDEMO/**"]);
}

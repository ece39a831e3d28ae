//! The reads, the choice of backend, and what tools/list shows.

use adtbox_sim::{Fault, FaultAction, Profile};
use serde_json::{Value, json};

use super::{KEY, answer, exception, git, on, on_premise, remote, result};
use crate::support::{Env, Run};

fn read(env: &Env, action: &str, repository: &str) -> Run {
    env.call("SAPGit", json!({ "action": action, "repoId": repository }))
}

fn entry(env: &Env) -> Option<Value> {
    env.mcp().tools().into_iter().find(|tool| tool["name"] == "SAPGit")
}

fn actions(env: &Env) -> String {
    let names = entry(env).map(|tool| tool["inputSchema"]["properties"]["action"]["enum"].clone());
    names.map(|names| serde_json::from_value::<Vec<String>>(names).unwrap().join(" ")).unwrap_or_default()
}

/// CLI-96
#[test]
fn the_default_backend_is_gcts_where_the_system_has_it() {
    for (profile, backend) in
        [(Profile::Nw750, "abapgit"), (Profile::S4758, "gcts"), (Profile::Abap816, "gcts"), (Profile::Btp, "abapgit")]
    {
        let listed = read(&on(profile), "list_repos", "").ok().json();
        assert_eq!(listed["backend"], backend, "{profile}");
        let (field, value) = if backend == "gcts" { ("rid", "finance") } else { ("package", "ZDEMO") };
        assert_eq!(listed["result"][0][field], value);
    }
    let env = Env::new();
    let page = FaultAction::Reply {
        status: 403,
        headers: vec![("content-type".into(), "text/html".into())],
        body: "<html>Service cannot be reached</html>".into(),
    };
    env.sap.inject(Fault::on("GET", "cts_abapvcs", page));
    assert_eq!(read(&env, "list_repos", "").ok().json()["backend"], "abapgit");
    read(&env, "whoami", "").fails("CAPABILITY_NOT_AVAILABLE", &["SICF"]);
}

#[test]
fn a_backend_that_is_absent_or_lacks_the_action_is_named() {
    git(&on(Profile::Abap816), "list_repos", json!({})).fails("CAPABILITY_NOT_AVAILABLE", &["no abapGit backend"]);
    read(&on(Profile::Nw750), "history", "finance").fails("CAPABILITY_NOT_AVAILABLE", &["gCTS"]);
    let env = on_premise();
    git(&env, "whoami", json!({})).fails("INVALID_ARGUMENT", &["only gCTS"]);
    git(&env, "stage", json!({ "backend": "gcts" })).fails("INVALID_ARGUMENT", &["only abapGit"]);
    assert_eq!(env.sap.requests(), []);
    git(&env, "stage", json!({ "repoId": "7" })).fails("NOT_FOUND", &[KEY, "ZDEMO"]);
}

/// CLI-101
#[test]
fn gcts_reads_need_no_switch() {
    let env = Env::new();
    assert_eq!(result(read(&env, "whoami", ""))["user"]["user"], "DEVELOPER");
    assert_eq!(result(read(&env, "config", ""))[0]["ckey"], "CLIENT_VCS_URI");
    assert_eq!(result(read(&env, "config", "finance"))[1]["value"], remote("finance"));
    assert_eq!(result(read(&env, "branches", "finance"))[0]["ref"], "refs/heads/main");
    assert_eq!(result(read(&env, "objects", "finance"))[1]["object"], "ZCL_FIN_TAX");
    let commits = result(env.call("SAPGit", json!({ "action": "history", "repoId": "finance", "limit": 1 })));
    assert_eq!((commits.as_array().unwrap().len(), &commits[0]["commit"]), (1, &commits[0]["id"]));
    read(&env, "history", "FINANCE").fails("GIT_FAILED", &["No relation between system and repository"]);
    read(&env, "history", "").fails("INVALID_ARGUMENT", &["repoId"]);
    assert_eq!(env.sap.mutations(), []);
}

#[test]
fn a_failure_inside_200_or_a_strange_reply_is_no_empty_list() {
    let logged = r#"{"branches":[],"log":[{"severity":"ERROR","message":"Client error"}]}"#;
    for (body, code) in [
        (logged, "GIT_FAILED"),
        (r#"{"other":[]}"#, "SAP_INVALID_RESPONSE"),
        (r#"{"branches":[{"#, "SAP_INVALID_RESPONSE"),
    ] {
        let env = Env::new();
        answer(&env, "GET", "/branches", 200, body);
        read(&env, "branches", "finance").fails(code, &[]);
    }
    let env = Env::new();
    answer(&env, "GET", "/repository", 200, "{}");
    assert_eq!(result(read(&env, "list_repos", "")), json!([]));
    answer(&env, "GET", "/repos", 200, &exception("Database error"));
    git(&env, "list_repos", json!({})).fails("GIT_FAILED", &["Database error"]);
}

#[test]
fn a_check_needs_no_switch_and_fails_if_the_remote_refuses() {
    let env = Env::new();
    assert_eq!(result(read(&env, "check", KEY)), json!({ "ok": true, "message": null }));
    let refused = git(&env, "check", json!({ "token": "expired-one" })).exits(1).says("HTTP 401").json();
    assert_eq!(refused["result"]["ok"], false);
    answer(&env, "POST", "/checks", 200, &exception("No connection"));
    read(&env, "check", KEY).exits(1).says("No connection");
    assert_eq!(env.sap.mutations(), []);
}

#[test]
fn staging_and_a_remotes_branches_change_nothing() {
    let env = on_premise();
    let stage = result(git(&env, "stage", json!({})));
    let changed =
        stage["objects"].as_array().unwrap().iter().map(|it| json!([it["name"], it["files"][0]["localState"]]));
    assert_eq!(changed.collect::<Value>(), json!([["ZCL_DEMO_PRICING", "M"], ["ZCL_DEMO_STOCK", "A"]]));
    assert_eq!((&stage["ignored"], &stage["comment"]["author"]["name"]), (&json!([]), &json!("DEVELOPER")));
    let info = result(git(&env, "external_info", json!({})));
    assert_eq!([&info["accessMode"], &info["defaultBranch"]], ["PRIVATE", "refs/heads/main"]);
    git(&env, "external_info", json!({ "token": null })).fails("GIT_FAILED", &["HTTP 401", "ADTBOX_GIT_TOKEN"]);
    assert_eq!(env.sap.mutations(), []);
}

/// tools/list, SAP_FEATURE_*
#[test]
fn only_actions_that_can_work_are_listed() {
    const GCTS: &str = "list_repos whoami config branches objects history";
    const CHANGES: &str = "external_info stage clone pull push switch_branch create_branch unlink";
    assert_eq!(actions(&Env::new().writable()), format!("{GCTS} check"));
    assert_eq!(actions(&on_premise()), format!("{GCTS} check {CHANGES}"));
    assert_eq!(actions(&on_premise().set("SAP_FEATURE_ABAPGIT", "off")), GCTS);
    let env = on_premise().set("SAP_FEATURE_GCTS", "OFF");
    assert_eq!(actions(&env), format!("list_repos check {CHANGES}"));
    assert_eq!(entry(&env.set("SAP_FEATURE_ABAPGIT", "off")), None);
    let size = entry(&on_premise()).unwrap().to_string().len();
    assert!(size < 1850, "{size}");
}

/// SAP_FEATURE_*
#[test]
fn a_feature_setting_replaces_the_probe() {
    let env = Env::new().set("SAP_FEATURE_GCTS", "off");
    assert_eq!(read(&env, "list_repos", "").ok().json()["backend"], "abapgit");
    read(&env, "whoami", "").fails("CAPABILITY_NOT_AVAILABLE", &["SAP_FEATURE_GCTS=off"]);
    env.call("SAPGit", json!({ "action": "list_repos", "backend": "gcts" }))
        .fails("CAPABILITY_NOT_AVAILABLE", &["=off"]);
    assert!(env.sap.requests().iter().all(|request| request.path.ends_with("/abapgit/repos")));
    read(&on(Profile::Nw750).set("SAP_FEATURE_GCTS", "on"), "list_repos", "")
        .fails("CAPABILITY_NOT_AVAILABLE", &["gCTS"]);
    read(&env.set("SAP_FEATURE_ABAPGIT", "perhaps"), "list_repos", "").exits(2).says("SAP_FEATURE_ABAPGIT");
}

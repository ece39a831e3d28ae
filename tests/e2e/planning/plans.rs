//! A plan is carried out exactly, or not at all.

use super::*;

const NEEDS_PLAN: &str = "[effects]\nrequire-plan = [\"write\", \"git\"]\n";

fn commit(env: &Env, tool: &str, arguments: &Value, plan: &str) -> Run {
    env.call(tool, with(arguments.clone(), "planId", plan))
}

#[test]
fn a_plan_from_one_server_is_carried_out_once_by_a_process_that_shares_nothing_with_it() {
    let env = open();
    let preview = env.mcp().call("SAPWrite", with(update(SCRATCH, NEW), "dryRun", true));
    let plan = preview["structuredContent"]["planId"].as_str().unwrap();
    assert!(preview["content"][0]["text"].as_str().unwrap().ends_with(plan));
    assert_eq!(env.sap.mutations(), []);

    let elsewhere = env.path("elsewhere");
    let env = env.set("ADTBOX_DATA_DIR", elsewhere.to_str().unwrap());
    // The order and the spelling of the arguments are no difference.
    let arguments = json!({ "source": NEW, "name": SCRATCH, "type": "clas", "action": "update", "transport": "" });
    let line = ["call", "SAPWrite", "--json", &arguments.to_string(), "--plan", plan];
    env.run(&line).ok().says("Successfully updated");
    assert_eq!(draft(&env, SCRATCH).unwrap(), NEW);
    env.run(&line).exits(1).says("SAP's state has changed");
    assert_eq!(changes(&env).len(), 1);
}

#[test]
fn other_arguments_another_system_or_a_broken_id_reach_nothing() {
    let (env, other) = (open(), open());
    let arguments = update(SCRATCH, NEW);
    let plan = plan_of(&env, "SAPWrite", &arguments);
    env.sap.clear_requests();
    commit(&env, "SAPWrite", &update(SCRATCH, "* other\n"), &plan).exits(1).fails(CONFLICT, &["other arguments"]);
    commit(&other, "SAPWrite", &arguments, &plan).fails(CONFLICT, &["another system"]);
    for broken in ["yes", &plan[..20], &plan.replace("p1", "p2"), "p1-ü-ü"] {
        commit(&env, "SAPWrite", &arguments, broken).fails("INVALID_ARGUMENT", &["no plan's id"]);
    }
    env.run(&["activate", "CLAS", SCRATCH, "--plan", ""]).exits(2).says("--plan is blank");
    assert_eq!((env.sap.requests(), other.sap.requests()), (vec![], vec![]));
}

/// FF-19
#[test]
fn a_read_ignores_a_plan() {
    commit(&open(), "SAPRead", &json!({ "type": "PROG", "name": "ZHELLO" }), "none").ok().says("REPORT zhello");
}

#[test]
fn a_change_in_sap_since_the_dry_run_is_a_conflict() {
    type Meddling = fn(&Env);
    let object = |action: &str, name: &str| json!({ "action": action, "type": "CLAS", "name": name });
    let cases: [(&str, Value, Meddling); 6] = [
        ("SAPWrite", update(SCRATCH, NEW), |env| edit(env, SCRATCH, "* newer\n")),
        ("SAPWrite", update(SCRATCH, NEW), |env| {
            write(env, json!({ "action": "delete", "type": "CLAS", "name": SCRATCH })).ok();
        }),
        ("SAPWrite", object("delete", SCRATCH), |env| {
            env.sap.set_source("CLAS", SCRATCH, "testclasses", Version::Inactive, "* new tests\n")
        }),
        ("SAPWrite", object("create", "ZCL_NEW"), |env| {
            write(env, json!({ "action": "create", "type": "CLAS", "name": "ZCL_NEW" })).ok();
        }),
        ("SAPActivate", object("activate", "ZCL_DEMO_ORDER"), |env| edit(env, "ZCL_DEMO_ORDER", "* unseen\n")),
        ("SAPTransport", json!({ "action": "reassign", "id": "DEVK900020", "owner": "COLLEAGUE" }), |env| {
            write(env, with(update("ZCL_FIN_TAX", NEW), "transport", "DEVK900020")).ok();
        }),
    ];
    for (tool, arguments, meddle) in cases {
        let env = open();
        let plan = plan_of(&env, tool, &arguments);
        meddle(&env);
        env.sap.clear_requests();
        commit(&env, tool, &arguments, &plan).exits(1).fails(CONFLICT, &[]);
        assert_eq!(env.sap.mutations(), [], "{arguments}");
    }
}

#[test]
fn the_state_is_compared_again_under_the_lock() {
    let env = open();
    let plan = plan_of(&env, "SAPWrite", &update(SCRATCH, NEW));
    hold_locks(&env);
    let running = env.spawn_call("SAPWrite", with(update(SCRATCH, NEW), "planId", plan));
    wait_for_lock_request(&env);
    edit(&env, SCRATCH, "* just in time\n");
    running.finish().fails(CONFLICT, &["`update CLAS ZCL_SCRATCH` is no longer what was reviewed"]);
    assert_eq!((changes(&env), env.sap.locks()), (vec![], vec![]));
}

#[test]
fn steps_that_build_on_each_other_are_carried_out_as_planned() {
    let env = open().with_plugin("unruly");
    let source = active(&env, SCRATCH).replace("zcl_scratch", "zcl_new");
    let create =
        json!({ "action": "rewrite", "classes": ["ZCL_NEW"], "source": source, "createIn": "$TMP", "activate": true });
    let again = json!({ "action": "rewrite", "classes": ["ZCL_NEW"], "source": format!("{source}* more\n"), "activate": true, "stubbornTries": 2 });
    for arguments in [create, again] {
        commit(&env, "Custom_Unruly", &arguments, &plan_of(&env, "Custom_Unruly", &arguments)).ok();
        assert_eq!(active(&env, "ZCL_NEW"), arguments["source"]);
    }
}

#[test]
fn a_plugin_cannot_depart_from_its_preview_nor_hide_that_it_tried() {
    for (by, why, writes) in [
        ("other_text", "no longer what was reviewed", 1),
        ("other_object", "not the plan's next change", 1),
        ("less", "ended before `update CLAS ZCL_DEMO_STOCK`", 1),
        ("more", "the plan has no further change", 2),
        ("lock", "`lock CLAS ZCL_DEMO_STOCK` is not in the plan", 1),
        ("run", "not the plan's next change", 1),
        ("request", "not the plan's next change", 1),
    ] {
        let (env, arguments) = (open().with_plugin("fickle"), json!({ "action": "depart", "by": by }));
        let done = "Already done, and not undone: write CLAS ZCL_SCRATCH";
        commit(&env, FICKLE, &arguments, &plan_of(&env, FICKLE, &arguments)).exits(1).fails(CONFLICT, &[why, done]);
        let sent: Vec<_> = changes(&env).into_iter().map(|request| request.body).collect();
        assert_eq!(sent, ["* first\n", "* second\n"][..writes], "{by}");
        assert_eq!(env.sap.locks(), [""; 0]);
    }
}

#[test]
fn a_preview_that_ends_at_a_lock_or_has_a_failure_gives_no_plan() {
    let env = open().with_plugin("unruly");
    let lock = json!({ "action": "hold_lock", "class": SCRATCH, "source": NEW, "then": "return" });
    let failing = json!({ "action": "rewrite", "classes": ["ZCL_ABSENT"], "source": NEW, "stubbornTries": 1 });
    for arguments in [lock, failing] {
        let report = env.call("Custom_Unruly", with(arguments, "dryRun", true)).exits(3).json();
        assert_eq!((&report["complete"], report.get("planId")), (&json!(false), None));
    }
}

#[test]
fn a_preview_that_ends_at_a_request_shows_it_and_its_plan_goes_no_further() {
    let env = open();
    let settings = json!({ "action": "set_formatter_settings", "style": "keywordLower" });
    env.run(&["call", "SAPLint", "--json", &settings.to_string(), "--dry-run"])
        .exits(3)
        .says("Would send request PUT")
        .says("keywordLower")
        .says("this and nothing after it");
    let trace = json!({ "action": "trace_start" });
    commit(&env, "SAPDiagnose", &trace, &plan_of(&env, "SAPDiagnose", &trace)).fails(CONFLICT, &["no further change"]);
    assert_eq!(changes(&env).len(), 1);
}

#[test]
fn policy_can_require_a_plan_for_chosen_effects() {
    let env = under_policy(open().with_plugin("unruly"), NEEDS_PLAN);
    let stubborn = json!({ "action": "rewrite", "classes": [SCRATCH], "source": NEW, "stubbornTries": 2 });
    let lock = json!({ "action": "hold_lock", "class": SCRATCH, "source": NEW, "then": "return" });
    let unlink = json!({ "action": "unlink", "backend": "abapgit", "repoId": "000000000001" });
    for (tool, arguments) in
        [("SAPWrite", update(SCRATCH, NEW)), ("Custom_Unruly", stubborn), ("Custom_Unruly", lock), ("SAPGit", unlink)]
    {
        env.call(tool, arguments).exits(1).fails("PLAN_REQUIRED", &["team.toml", "--dry-run"]);
    }
    assert_eq!(env.sap.mutations(), []);

    // What changes nothing needs none, nor does another effect.
    env.line("git stage ZDEMO").ok();
    env.line("transport create --description Tax --package ZDEMO").ok();
    commit(&env, "SAPWrite", &update(SCRATCH, NEW), &plan_of(&env, "SAPWrite", &update(SCRATCH, NEW))).ok();
    env.line("--json undo --yes").fails("PLAN_REQUIRED", &[]);
    let plan = env.line("--json undo --dry-run").ok().json()["planId"].as_str().unwrap().to_owned();
    env.line(&format!("undo --yes --plan {plan}")).ok();
}

#[test]
fn a_plan_gives_no_right() {
    let env = open();
    let plan = plan_of(&env, "SAPWrite", &update(STOCK, NEW));
    let env = env.set("SAP_ALLOWED_PACKAGES", "$TMP");
    commit(&env, "SAPWrite", &update(STOCK, NEW), &plan).fails("POLICY_DENIED", &[]);
    assert_eq!(env.sap.mutations(), []);
}

#[test]
fn a_requirement_that_would_do_nothing_stops_the_start() {
    for (policy, problem) in [
        ("require-plan = [\"read\"]", "`read` makes none"),
        ("require-confirmation = [\"writes\"]", "did you mean `write`?"),
        ("require-plans = [\"write\"]", "did you mean `require-plan`?"),
    ] {
        under_policy(open(), &format!("[effects]\n{policy}\n")).line("tools").exits(2).says("line 2").says(problem);
    }
}

//! Activating a function group whose members have drafts.

use super::*;

fn member(action: &str, line: &str) -> Value {
    let source = format!("FUNCTION z_f1.\n{line}\nENDFUNCTION.");
    json!({ "action": action, "type": "FUNC", "name": "Z_F1", "group": "ZG1", "source": source })
}

fn with_new_group() -> Env {
    let env = open();
    write(&env, json!({ "action": "create", "type": "FUGR", "name": "ZG1" })).ok();
    write(&env, member("create", "* one")).ok();
    env
}

#[test]
fn a_plan_to_activate_a_group_covers_the_drafts_of_its_members() {
    let env = with_new_group();
    env.line("activate FUGR ZG1 --dry-run").ok().says("+* one");
    let activation = json!({ "action": "activate", "type": "FUGR", "name": "ZG1" });
    let plan = plan_of(&env, "SAPActivate", &activation);
    write(&env, member("update", "* two")).ok();
    env.sap.clear_requests();
    env.call("SAPActivate", with(activation, "planId", plan)).fails(CONFLICT, &[]);
    assert_eq!(env.sap.mutations(), []);
}

#[test]
fn a_member_that_stays_inactive_is_named() {
    let env = with_new_group();
    env.line("--json activate FUGR ZG1")
        .fails("ACTIVATION_FAILED", &["FUNC Z_F1 stayed inactive", "activate FUNC Z_F1"]);
    env.line("activate FUNC Z_F1").ok();
    env.line("activate FUGR ZG1").ok();
}

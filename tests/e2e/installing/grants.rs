//! What installing shows and asks, and what the grant is bound to.

use std::fs;

use adtbox_sim::{Fault, FaultAction};
use serde_json::json;

use super::common::*;
use crate::support::{Env, Run};

fn get_route(env: &Env) -> Run {
    env.sap.inject(Fault::on("GET", ROUTE, FaultAction::status(200)));
    env.call(TOOL, json!({ "action": "get", "path": ROUTE }))
}

#[test]
fn the_whole_request_is_shown_and_with_no_terminal_only_yes_grants_it() {
    let env = machine();
    let mut piped = env.spawn(&["--json", "plugin", "install", "frozen.wasm"]);
    piped.input("y\n");
    let refused = piped.finish().exits(1).fails("CONFIRMATION_REQUIRED", &["--yes"]);
    let rights = ["effect read", "effect write", "every package", "call the tool SAPRead", ROUTE, "interface objects"];
    for shown in ["frozen 1.0.0", DIGEST, "not signed", TOOL, "command `adtbox frozen`"].iter().chain(&rights) {
        assert!(refused.stderr.contains(shown), "no {shown} in {}", refused.stderr);
    }
    assert!(installed(&env).is_empty());

    let done = plugin(&env, "install frozen.wasm --yes").ok().says("effect write").json();
    assert_eq!(
        json!([done["status"], done["digest"], done["grant"]["effects"]]),
        json!(["installed", DIGEST, ["read", "write"]])
    );
    fs::remove_file(env.path("frozen.wasm")).unwrap();
    assert_eq!(env.sap.requests(), []);
    assert_eq!(get_route(&env).ok().json()["status"], 200);
}

#[test]
fn at_a_terminal_only_a_yes_grants() {
    for (answer, is_granted) in
        [("y\n", true), ("YES\n", true), ("n\n", false), ("\n", false), ("yesterday\n", false), ("\x04", false)]
    {
        let env = machine();
        let mut asking = at_terminal(&env, "plugin install frozen.wasm", "interface tools");
        asking.input(answer);
        asking.finish().exits(i32::from(!is_granted)).says("Grant this? [y/N]");
        assert_eq!(!installed(&env).is_empty(), is_granted, "{answer:?}");
    }
}

#[test]
fn an_update_that_wants_more_asks_again_about_just_that() {
    let env = with_frozen();
    let before = index(&env);
    let cases = [
        (wanting_sql(), "effect sql"),
        (declaring("/dependencies/0", "SAPWrite"), "call the tool SAPWrite"),
        (declaring("/routes/0/path", "/sap/zfrozen/**"), "route GET /sap/zfrozen/**"),
        (declaring("/routes/0/method", "POST"), "route POST"),
        (declaring("/routes/0/parameters", json!(["all"])), "parameters all"),
        (replaced(FROZEN, TOOL, "Custom_Thawed"), "add the tool Custom_Thawed"),
        (declaring("/commands/0/name", "thaw"), "add the command `adtbox thaw`"),
    ];
    for (component, more) in cases {
        let refused = update(&env, &component).fails("CONFIRMATION_REQUIRED", &[]).says(more);
        refused.never_says("effect write").never_says(TOOL).never_says("`adtbox frozen`");
        assert_eq!(index(&env), before);
    }
    assert_eq!(plugin(&env, "update frozen next.wasm --yes").ok().json()["status"], "updated");
}

#[test]
fn an_update_that_wants_no_more_does_not_ask_and_what_it_gives_up_is_gone() {
    let env = with_frozen();
    assert_eq!(plugin(&env, "update frozen").ok().json()["status"], "unchanged");
    env.write("given.wasm", second_build());
    assert_eq!(plugin(&env, "update frozen").ok().json()["status"], "updated");
    assert_eq!(running_build(&env), "build-0002");

    update(&env, &declaring("/routes", json!([]))).ok();
    get_route(&env).fails("POLICY_DENIED", &[]);
    update(&env, FROZEN).fails("CONFIRMATION_REQUIRED", &[]).says(ROUTE);
}

#[test]
fn a_stored_file_that_was_swapped_does_not_run_until_it_is_updated() {
    let env = with_frozen();
    assert_eq!(running_build(&env), "build-0001");
    env.write(&format!("{STORE}/{DIGEST}.wasm"), second_build());
    act(&env, "greet").fails("PLUGIN_FAILED", &["has changed", "plugin update frozen"]);
    env.line("plugin list").ok().says("has changed");
    plugin(&env, "update frozen").ok();
    assert_eq!(running_build(&env), "build-0001");
}

#[test]
fn packages_bind_its_changes_and_outlast_an_update() {
    let env = machine().writable();
    plugin(&env, "install frozen.wasm --yes --packages Z**").exits(2).fails("USAGE_ERROR", &["--packages"]);
    plugin(&env, "install frozen.wasm --yes --packages $TMP").ok().says("changes in $TMP").never_says("every package");
    update(&env, &second_build()).ok();
    env.line("--json frozen change ZNEW --package ZFIN --transport DEVK900020").fails("POLICY_DENIED", &["ZFIN"]);
    assert_eq!(env.sap.mutations(), []);
    env.line("frozen change ZHELLO").ok();
    plugin(&env, "update frozen --packages $TMP,ZFIN").fails("CONFIRMATION_REQUIRED", &[]).says("changes in ZFIN");
}

#[test]
fn a_withheld_route_does_not_work_and_no_update_approves_it() {
    let env = machine();
    plugin(&env, "install frozen.wasm --yes --without-routes").ok().never_says(ROUTE);
    env.line("plugin inspect frozen").ok().says(&format!("Routes not approved:\n  GET {ROUTE}"));
    update(&env, &second_build()).ok();
    plugin(&env, "update frozen --yes").ok();
    get_route(&env).fails("POLICY_DENIED", &["approved route"]);
    assert!(env.sap.requests().iter().all(|request| request.path != ROUTE));
}

#[test]
fn routes_that_an_update_brings_are_withheld_too() {
    let env = machine();
    env.write("routeless.wasm", declaring("/routes", json!([])));
    plugin(&env, "install routeless.wasm --yes --without-routes").ok().never_says("withheld");
    for component in [declaring("/routes/0/path", "/sap/zfrozen/**"), FROZEN.to_vec()] {
        env.write("next.wasm", component);
        let grant = &plugin(&env, "update frozen next.wasm --yes").ok().says("withheld").json()["grant"];
        assert_eq!(json!([grant["routes"], grant["withoutRoutes"]]), json!([[], true]));
        get_route(&env).fails("POLICY_DENIED", &["approved route"]);
    }
    assert!(env.sap.requests().iter().all(|request| request.path != ROUTE));
}

#[test]
fn an_update_withholds_routes_unasked_and_asks_before_it_gives_them_back() {
    let env = with_frozen();
    plugin(&env, "update frozen --without-routes").ok();
    plugin(&env, "update frozen --with-routes --without-routes --yes").exits(2);
    plugin(&env, "update frozen --with-routes").fails("CONFIRMATION_REQUIRED", &[]).says(ROUTE);
    get_route(&env).fails("POLICY_DENIED", &["approved route"]);
    plugin(&env, "update frozen --with-routes --yes").ok();
    update(&env, &second_build()).ok();
    get_route(&env).ok();
}

#[test]
fn each_interface_is_explained() {
    let env = machine();
    let shown = plugin(&env, "install frozen.wasm --yes").ok().stderr;
    let interfaces: Vec<_> = shown.lines().filter(|line| line.starts_with("  interface ")).collect();
    assert!(interfaces.len() == 5 && interfaces.iter().all(|line| line.contains(": ")), "{shown}");
}

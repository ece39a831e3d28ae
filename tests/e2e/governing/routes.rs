//! A plugin's own routes, runs of ABAP code, and its settings.

use adtbox_sim::{Fault, FaultAction};
use serde_json::{Value, json};

use super::common::*;
use crate::support::Env;

const PARCELS: &str = "sap/bc/rest/zparcels";
const SHOP: &str = "sap/opu/odata/sap/ZSHOP";

fn with_services(env: Env) -> Env {
    [PARCELS, SHOP, "classrun", "programrun"].iter().for_each(|path| serve(&env, path, "served"));
    env
}

fn approved() -> Env {
    let env = with_services(Env::new());
    install(&env, "courier", &[]).ok().says("route POST /sap/bc/rest/zparcels");
    env
}

fn get_parcel() -> Value {
    request("send", "GET", &format!("{PARCELS}/7"))
}

fn post_parcel() -> Value {
    with(request("send_as_writer", "POST", PARCELS), "body", "{}")
}

fn run_class() -> Value {
    request("send_as_runner", "POST", "sap/bc/adt/oo/classrun/zcl_scratch")
}

#[test]
fn a_route_works_only_once_approved_and_only_for_its_plugin() {
    let withheld = with_services(Env::new());
    install(&withheld, "courier", &["--without-routes"]).ok();
    let cases = [
        (with_services(naming(&["courier"])), COURIER),
        (withheld, COURIER),
        (approved().with_plugin("unruly"), UNRULY),
    ];
    for (env, tool) in cases {
        env.call(tool, get_parcel()).fails(DENIED, &["no approved route"]);
        assert_eq!(env.sap.requests(), []);
    }

    let env = approved().with_plugin("unruly");
    env.call(COURIER, calls("call", &[(UNRULY, get_parcel())])).fails(DENIED, &["no approved route"]);
    assert_eq!(env.call(COURIER, with(get_parcel(), "query", ["$top=1"].as_slice())).ok().json()["body"], "served");
    let sent = env.sap.requests().pop().unwrap();
    assert_eq!((&*sent.path, sent.param("$top")), ("/sap/bc/rest/zparcels/7", Some("1")));
}

#[test]
fn policy_can_close_a_plugins_routes() {
    let env = under_policy(approved(), "[plugins.courier]\nroutes = false");
    env.call(COURIER, get_parcel()).fails(DENIED, &["own routes are denied by [plugins.courier]"]);
    assert_eq!(env.sap.requests(), []);
    env.call(COURIER, request("send", "GET", HELLO_SOURCE)).ok();
}

/// Invariant 3
#[test]
fn a_route_admits_nothing_beside_what_it_lists() {
    let parcel = |rest: &str| request("send", "GET", &format!("{PARCELS}/{rest}"));
    let order = |key: &str| request("send_as_analyst", "GET", &format!("{SHOP}/Orders{key}"));
    let cases = [
        (parcel("7/sender"), "no approved route"),
        (parcel("7|sender"), "holds a slash"),
        (parcel("7()|sender"), "holds a slash"),
        (parcel("..|..|adt|discovery"), "dot segment"),
        (parcel("%2e%2e"), "encoded twice"),
        (order("(1)|Customers(2)"), "holds a slash"),
        (order("('1')|Customers('2')"), "holds a slash"),
        (request("send_as_writer", "DELETE", &format!("{PARCELS}/7")), "no approved route"),
        (with(get_parcel(), "query", ["sap-client=000"].as_slice()), "parameter `sap-client`"),
        (with(get_parcel(), "body", "{}"), "may not have a body"),
        (with(order("(1)"), "action", "send"), "did not declare the effect `data`"),
        (with(post_parcel(), "action", "send"), "did not declare the effect `write`"),
        (with(run_class(), "action", "send_as_writer"), "did not declare the effect `execute`"),
        (with(post_parcel(), "concurrently", true), "only reads"),
        (with(run_class(), "concurrently", true), "only reads"),
    ];
    let env = with_every_switch(approved());
    let mut mcp = quiet_server(&env);
    for (arguments, words) in cases {
        assert_failed(&mcp.call(COURIER, arguments), DENIED, words);
    }
    assert_eq!(env.sap.requests(), []);
    assert_succeeded(&mcp.call(COURIER, order("('|ACME|1')")));
}

/// SET-38
#[test]
fn a_raw_write_and_a_run_each_need_the_master_switch_and_their_own() {
    let run_report = request("send_as_runner", "POST", "sap/bc/adt/programs/programrun/zhello");
    let cases = [
        (post_parcel(), "SAP_ALLOW_PLUGIN_RAW_WRITES"),
        (run_class(), "SAP_ALLOW_PLUGIN_EXECUTE"),
        (run_report, "SAP_ALLOW_PLUGIN_EXECUTE"),
    ];
    for (arguments, switch) in cases {
        let mut env = approved();
        for off in ["SAP_ALLOW_WRITES", switch] {
            env = with_every_switch(env).set(off, "false");
            env.call(COURIER, arguments.clone()).fails(DENIED, &[off]);
        }
        assert_eq!(env.sap.requests(), []);
        // No package pattern binds either.
        let env = env.set(switch, "true").set("SAP_ALLOWED_PACKAGES", "ZNONE");
        assert_eq!(env.call(COURIER, arguments).ok().json()["body"], "served");
        assert_eq!(steps(&env), ["POST"]);
    }
}

/// Invariant 7
#[test]
fn a_dry_run_stops_at_a_raw_write_or_a_run() {
    let env = with_every_switch(approved());
    for (arguments, path) in [(post_parcel(), PARCELS), (run_class(), "sap/bc/adt/oo/classrun/zcl_scratch")] {
        let report = env.call(COURIER, with(arguments, "dryRun", true)).exits(3).json();
        assert_eq!((&report["complete"], &report["stoppedAt"]), (&json!(false), &json!(format!("POST /{path}"))));
    }
    assert_eq!(env.sap.requests(), []);
}

/// Invariant 6
#[test]
fn a_raw_write_without_an_answer_is_reported_and_never_repeated() {
    let env = with_every_switch(approved());
    env.sap.clear_faults();
    env.sap.inject(Fault::on("POST", PARCELS, FaultAction::Drop));
    let twice = [(COURIER, post_parcel()), (COURIER, post_parcel()), ("SAPRead", hello())];
    env.call(COURIER, calls("call_as_writer", &twice)).fails("OUTCOME_UNKNOWN", &[PARCELS]);
    assert_eq!(steps(&env), ["POST"]);
}

/// Invariant 8
#[test]
fn an_odd_answer_from_a_teams_service_fails_that_call_alone() {
    let answers = [(307, "location", "/sap/bc/rest/zparcels/7/"), (200, "content-type", "text/html")];
    for (status, name, value) in answers {
        let env = approved();
        let mut mcp = quiet_server(&env);
        env.sap.clear_faults();
        let (headers, body) = (vec![(name.into(), value.into())], "<p>Parcel 7</p>".into());
        env.sap.inject(Fault::on("GET", PARCELS, FaultAction::Reply { status, headers, body }));
        mcp.call(COURIER, get_parcel());
        assert_succeeded(&mcp.call("SAPRead", hello()));
    }
}

/// Invariant 5
#[test]
fn a_plugin_sees_the_settings_that_it_declares_and_no_others() {
    let value =
        |env: &Env, name: &str| env.call(COURIER, with(action("setting"), "name", name)).ok().json()["value"].take();
    let env = naming(&["courier"]).set("ADTBOX_PLUGIN_COURIER__SECRET", "x").set("ADTBOX_PLUGIN_OTHER__VAN_SIZE", "x");
    for name in ["van-size", "secret", "SAP_PASSWORD", "ADTBOX_PLUGIN_OTHER__VAN_SIZE"] {
        assert_eq!(value(&env, name), Value::Null, "{name}");
    }
    assert_eq!(value(&env, "depot"), "main");
    env.write(".env", "ADTBOX_PLUGIN_COURIER__DEPOT=north\nADTBOX_PLUGIN_COURIER__VAN_SIZE=9\n");
    let env = env.set("ADTBOX_PLUGIN_COURIER__DEPOT", "south");
    assert_eq!([value(&env, "depot"), value(&env, "van-size")], ["south", "9"]);
}

//! The built-in demo system.

use serde_json::json;

use super::helpers::{assert_nothing_sent, parsed, text_of};
use crate::support::{Env, Mcp};

const CREATE: &str = "--demo call SAPWrite --arg action=create --arg type=PROG --arg name=ZMINE";

/// Demo
#[test]
fn the_tour_needs_no_settings_and_shows_commands_that_work() {
    let env = Env::new().unset("SAP_URL").unset("SAP_CLIENT").unset("SAP_USER").unset("SAP_PASSWORD");
    let tour = env.line("demo tour").ok().says("\"ZCL_DEMO_STOCK\"").says("CLASS zcl_demo_pricing DEFINITION");
    assert_eq!(tour.stderr, "");
    let commands: Vec<_> = tour.stdout.lines().filter_map(|line| line.strip_prefix("$ adtbox ")).collect();
    assert_eq!(commands.len(), 2);
    for command in commands {
        assert!(tour.stdout.contains(&env.line(&command.replace('\'', "")).ok().stdout));
    }
}

/// Demo
#[test]
fn changes_last_until_the_reset() {
    let env = Env::new();
    env.line("demo reset").ok();
    env.line(&format!("{CREATE} --arg source=REPORT.")).ok();
    env.line("--demo activate PROG ZMINE").ok();
    assert_eq!(env.line("read PROG ZMINE --demo").ok().stdout, "REPORT.\n");
    env.line("demo reset").ok();
    env.line("--demo --json read PROG ZMINE").fails("NOT_FOUND", &[]);
    assert_nothing_sent(&env);
}

/// Demo
#[test]
fn the_configured_system_and_proxy_are_never_touched() {
    let env = Env::new().set("SAP_CLIENT", "999").set("SAP_PASSWORD", "${UNRESOLVED}");
    let url = env.sap.url();
    let env = env.set("HTTP_PROXY", &url).set("all_proxy", &url).set("SAP_COOKIE_FILE", "missing.txt");
    let env = env.set("SAP_BTP_DESTINATION", "DEV");
    for line in ["demo tour", CREATE, "--demo system-check", &format!("--demo search Z* --url {url}")] {
        env.line(line).ok();
    }
    let result = Mcp::connect(env.spawn(&["--demo"])).call("SAPSearch", json!({ "query": "ZMINE" }));
    assert!(text_of(&result).contains("\"ZMINE\""), "{result:#}");
    assert_nothing_sent(&env);
}

/// Demo
#[test]
fn the_policy_binds_the_demo_too() {
    Env::new().line(&format!("--json {CREATE} --allow-writes=false")).fails("POLICY_DENIED", &["allowWrites=false"]);
}

/// Demo
#[test]
fn a_damaged_state_file_points_to_the_reset() {
    let env = Env::new().set("ADTBOX_DATA_DIR", "data");
    env.write("data/demo.json", "{ cut off");
    env.line("--demo search Z*").exits(1).says("adtbox demo reset");
    env.line("demo reset").ok();
    env.line("--demo search Z*").ok();
}

/// Demo
#[test]
fn demo_serve_shows_the_same_system_to_other_clients_unless_fresh() {
    let env = Env::new();
    env.line(CREATE).ok();
    for (flags, exit) in [(&[][..], 0), (&["--fresh"], 1)] {
        let mut server = env.spawn(&[&["demo", "serve"], flags].concat());
        let url = server.read_line();
        assert!(url.starts_with("http://127.0.0.1:"), "{url}");
        env.line(&format!("read PROG ZMINE --url {url}")).exits(exit);
        server.signal("INT");
        server.finish().exits(130).says(adtbox_sim::USER);
    }
    assert_nothing_sent(&env);
}

/// Demo
#[test]
fn demo_serve_takes_a_release_and_reports_a_busy_port() {
    let env = Env::new();
    let mut server = env.spawn(&["demo", "serve", "--profile", "7.50", "--json"]);
    let mut document = String::new();
    while !document.ends_with("}\n") {
        document += &server.read_line();
    }
    env.run(&["read", "COMPONENTS", "--url", parsed(&document)["url"].as_str().unwrap()]).ok().says("\"750\"");
    env.line(&format!("demo serve --port {}", env.sap.address().port())).exits(1).says("--port");
    env.line("demo serve --profile 4.6").exits(2).says("7.58");
}

//! Timing an OData read.

use adtbox_sim::FaultAction;
use serde_json::json;

use super::common::*;
use crate::support::{Env, Run};

const SERVICE: &str = "/sap/opu/odata/sap/ZUI_DEMO_ORDER";

fn measure(env: &Env, url: &str) -> Run {
    diagnose(env, "odata_perf", json!({ "url": url }))
}

#[test]
fn a_url_from_the_browser_is_timed_and_its_rows_are_not_shown() {
    let env = with_data(Env::new());
    let url = format!("{SERVICE}/Orders?sap-client=001&$top=20&%24filter=Customer%20eq%20'A%26B'&sap-language=DE");
    let result = measure(&env, &url).ok().never_says("results").json();
    let facts = json!([
        result["statusCode"],
        result["statistics"]["gwappdb"],
        result["responseBytes"],
        result["verdict"]["bound"]
    ]);
    assert_eq!(facts, json!([200, 45, 20, "db"]));
    let sent = last_request(&env, "Orders");
    assert_eq!(
        ["$top", "$filter", "sap-language"].map(|it| sent.param(it).unwrap()),
        ["20", "Customer eq 'A&B'", "EN"]
    );
}

#[test]
fn the_verdict_follows_the_largest_share() {
    let env = with_data(Env::new());
    for (statistics, bound) in [
        ("gwtotal=90,gwfw=9,gwapp=80,gwappdb=30", "app"),
        ("total=90, gwhub=70, gwapp=20", "framework"),
        ("gwtotal=9,gwfw=9,icfauth=400", "auth"),
        ("gwtotal=90", "unknown"),
        ("gwapp=-9223372036854775808,gwappdb=x,=,", "unknown"),
    ] {
        let headers = vec![("sap-statistics".to_owned(), statistics.to_owned())];
        answer(&env, "odata4", FaultAction::Reply { status: 200, headers, body: "{}".into() });
        let result = measure(&env, "/sap/opu/odata4/sap/zui/srvd/sap/zui/0001/Orders('1')").ok().json();
        assert_eq!(result["verdict"]["bound"], bound, "{statistics}");
    }
    answer(&env, "odata4", FaultAction::status(500));
    measure(&env, "/sap/opu/odata4/sap/zui/Orders").fails("SAP_HTTP_ERROR", &["500"]);
}

#[test]
fn a_url_that_leaves_odata_or_the_client_sends_nothing() {
    let env = with_data(Env::new());
    for url in [
        format!("{}{SERVICE}/Orders", env.sap.url()),
        format!("//{}{SERVICE}/Orders", env.sap.address()),
        "/sap/public/bc/icf/logoff".to_owned(),
        "/sap/bc/adt/discovery".to_owned(),
        "/sap/opu/odata/../../public/bc/icf/logoff".to_owned(),
        "/sap/opu/odata4/%2e%2e/%2e%2e/public/bc/icf/logoff".to_owned(),
        "/sap/opu/odata4/..%2f..%2fpublic/bc/icf/logoff".to_owned(),
        "/sap/opu/odata4/sap\\..\\..\\x".to_owned(),
        format!("{SERVICE}/Orders?sap-client=000"),
        format!("{SERVICE}/Orders?sap-user=OTHER"),
        format!("{SERVICE}/Release?OrderId='1'"),
    ] {
        let run = measure(&env, &url).exits(1);
        assert!([INVALID, DENIED].contains(&run.json()["error"]["code"].as_str().unwrap()), "{run:#?}");
    }
    assert_nothing_sent(&env);
}

#[test]
fn a_function_import_is_never_called() {
    let env = with_data(Env::new());
    for resource in ["ReleaseAll", "ReleaseAll()", "releaseall", "Release%41ll/", "$batch"] {
        measure(&env, &format!("{SERVICE}/{resource}")).fails(INVALID, &["not an entity set"]);
    }
    answer(&env, "metadata", FaultAction::status(500));
    measure(&env, &format!("{SERVICE}/ReleaseAll")).exits(1);
    assert!(env.sap.requests().iter().all(|request| request.path.ends_with("metadata")));
}

//! Publishing service bindings.

use adtbox_sim::{Fault, FaultAction};

use super::*;

pub const BINDING: &str = "ZSHOP_UI_ORDER_O4";

fn job(env: &Env, action: &str, more: Value) -> Run {
    env.call("SAPActivate", merged(json!({ "action": action, "name": BINDING.to_lowercase() }), more))
}

#[test]
fn a_binding_is_published_and_taken_back_by_its_own_protocol() {
    let env = writable();
    assert_eq!(job(&env, "publish_srvb", json!({ "version": 1 })).ok().json()["published"], true);
    assert_eq!(job(&env, "unpublish_srvb", json!({ "service_type": "odatav4" })).ok().json()["published"], false);
    let document = env.sap.source("SRVB", BINDING, "main", Version::Active).unwrap();
    env.sap.set_source("SRVB", BINDING, "main", Version::Active, &document.replace("\"V4\"", "\"V2\""));
    job(&env, "publish_srvb", json!({})).ok();
    let jobs = env.sap.mutations();
    let paths: Vec<_> = jobs.iter().map(|it| it.path.trim_start_matches("/sap/bc/adt/businessservices/")).collect();
    assert_eq!(paths, ["odatav4/publishjobs", "odatav4/unpublishjobs", "odatav2/publishjobs"]);
    assert!(
        jobs.iter().all(|it| it.param("servicename") == Some(BINDING) && it.param("serviceversion") == Some("0001"))
    );
}

#[test]
fn a_job_that_cannot_be_meant_is_not_sent() {
    let env = writable();
    job(&env, "publish_srvb", json!({ "service_type": "odatav2" })).fails("INVALID_ARGUMENT", &["is odatav4"]);
    job(&env, "publish_srvb", json!({ "version": "1&x=2" })).fails("INVALID_ARGUMENT", &["such as 0001"]);
    job(&env, "unpublish_srvb", json!({ "name": "ZNOPE" })).fails("NOT_FOUND", &["SRVB ZNOPE"]);
    assert_untouched(&env);
}

#[test]
fn only_the_binding_itself_proves_a_job() {
    job(&writable(), "publish_srvb", json!({ "version": "0002" })).fails("PUBLISH_FAILED", &["Local Publish of"]);
    let accepted = r#"<x:abap xmlns:x="http://www.sap.com/abapxml"><x:values><DATA><SEVERITY>OK</SEVERITY></DATA></x:values></x:abap>"#;
    for reply in [FaultAction::xml(200, accepted), FaultAction::status(200)] {
        let env = writable();
        env.sap.inject(Fault::on("POST", "publishjobs", reply));
        job(&env, "publish_srvb", json!({})).fails("CHANGE_UNVERIFIED", &["still unpublished"]);
    }
    let env = writable();
    env.sap.inject(Fault::on("POST", "publishjobs", FaultAction::Truncate(20)));
    job(&env, "publish_srvb", json!({})).ok();
}

/// TOOL-5
#[test]
fn a_job_is_never_sent_twice() {
    let busy =
        |status| FaultAction::Reply { status, headers: vec![("retry-after".into(), "0".into())], body: String::new() };
    for (fault, state) in
        [(busy(429), "is unpublished"), (busy(503), "is unpublished"), (FaultAction::DropReply, "is published")]
    {
        let env = writable();
        env.sap.inject(Fault::on("POST", "publishjobs", fault).times(1));
        job(&env, "publish_srvb", json!({})).fails("OUTCOME_UNKNOWN", &[BINDING, state]);
        assert_eq!(steps(&env), ["POST"]);
    }
}

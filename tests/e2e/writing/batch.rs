//! batch_create.

use adtbox_sim::{Fault, FaultAction, Version};
use serde_json::{Value, json};

use super::{assert_untouched, merged};
use crate::support::{Env, Run};

fn batch(env: &Env, objects: Value, more: Value) -> Run {
    env.call("SAPWrite", merged(json!({ "action": "batch_create", "objects": objects }), &more))
}

fn program(name: &str) -> Value {
    json!({ "type": "PROG", "name": name, "source": format!("REPORT {name}.") })
}

/// One field of each entry of the report in an error.
fn column(run: &Run, field: &str) -> Value {
    let error = run.json();
    let line = error["error"]["message"].as_str().unwrap().lines().find(|it| it.starts_with(r#"{"batch""#)).unwrap();
    let report: Value = serde_json::from_str(line).unwrap();
    report["batch"]["results"].as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

fn activations(env: &Env) -> usize {
    env.sap.mutations().iter().filter(|request| request.path.ends_with("/activation")).count()
}

#[test]
fn a_group_with_its_members_is_previewed_and_then_made_active() {
    let env = Env::new().writable();
    let objects = json!([
        { "type": "FUGR", "name": "ZNEW", "package": "ZDEMO", "transport": "DEVK900020" },
        { "type": "FUNC", "name": "Z_NEW", "processingType": "rfc", "parameters": [{ "kind": "exceptions", "name": "e" }] },
        { "type": "INCL", "name": "LZNEWF01", "group": "ZNEW", "source": "FORM a.\nENDFORM." },
        { "type": "SRVD", "name": "ZNEW", "source": "define service ZNEW { expose A; }" },
        { "type": "SKTD", "name": "ZNEW", "refObjectType": "SRVD/SRV", "source": "Text" },
        { "type": "MSAG", "name": "ZNEW", "messages": [{ "number": "001", "shortText": "Hello" }] },
    ]);
    batch(&env, objects.clone(), json!({ "group": "ZNEW", "dryRun": true })).ok().says("+processingType: rfc");
    assert_untouched(&env);
    let report = batch(&env, objects, json!({ "group": "ZNEW" })).ok().json();
    assert_eq!(report["batch"]["completed"], 6);
    assert_eq!(report["batch"]["results"][1]["packageName"], "ZDEMO");
    for (kind, name) in [("FUGR", "ZNEW"), ("FUNC", "Z_NEW"), ("INCL", "LZNEWF01"), ("SKTD", "ZNEW"), ("MSAG", "ZNEW")]
    {
        assert!(
            env.sap.exists(kind, name) && env.sap.source(kind, name, "main", Version::Inactive).is_none(),
            "{name}"
        );
    }
    assert_eq!(activations(&env), 5);
}

#[test]
fn a_hundred_objects_are_activated_together_and_more_are_refused() {
    let env = Env::new().writable();
    let programs = |count: u32| (0..count).map(|number| program(&format!("ZNEW{number}"))).collect::<Value>();
    batch(&env, programs(101), json!({})).fails("INVALID_ARGUMENT", &["1 to 100"]);
    assert_untouched(&env);
    assert_eq!(batch(&env, programs(100), json!({ "activateAtEnd": true })).ok().json()["batch"]["completed"], 100);
    assert_eq!(activations(&env), 1);
}

#[test]
fn every_entry_is_checked_and_authorized_before_the_first_is_created() {
    let env = Env::new().set("SAP_ALLOW_WRITES", "true");
    let faulty = json!([program("ZA"), program("zb"), { "type": "TTYP", "name": "ZC" }, program("ZA")]);
    let run = batch(&env, faulty, json!({})).fails("INVALID_ARGUMENT", &["upper case", "`rowType`", "twice"]);
    assert_eq!(column(&run, "status"), json!(["skipped", "failed", "failed", "failed"]));
    let outside = merged(program("ZB"), &json!({ "package": "ZFIN", "transport": "DEVK900020" }));
    batch(&env, json!([program("ZA"), outside]), json!({})).fails("POLICY_DENIED", &["No object was created"]);
    assert_untouched(&env);
}

#[test]
fn a_failure_stops_the_batch_and_says_how_far_each_object_got() {
    let env = Env::new().writable();
    let broken = json!({ "type": "PROG", "name": "ZB", "source": "REPORT zb. IF 1 = 1." });
    let run = batch(&env, json!([program("ZA"), broken, program("ZC")]), json!({ "lintBeforeWrite": false }))
        .fails("ACTIVATION_FAILED", &["Batch created 2/3"]);
    assert_eq!(column(&run, "status"), json!(["success", "failed", "skipped"]));
    assert_eq!(column(&run, "activation"), json!(["confirmed", "failed", "not_attempted"]));
    assert!(!env.sap.exists("PROG", "ZC"));
}

/// TOOL-5
#[test]
fn a_create_whose_answer_is_lost_is_reported_as_unknown() {
    let env = Env::new().writable();
    env.sap.inject(Fault::on("POST", "programs/programs?", FaultAction::DropReply).times(1));
    let run = batch(&env, json!([program("ZA"), program("ZB")]), json!({})).fails("OUTCOME_UNKNOWN", &[]);
    assert_eq!(column(&run, "creation"), json!(["unknown", "not_attempted"]));
    assert_eq!(env.sap.mutations().len(), 1);
}

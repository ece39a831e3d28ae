//! Activating every type, and the status of each object in a batch.

use adtbox_sim::{Fault, FaultAction};

use super::*;

fn activate(env: &Env, objects: &[(&str, &str)]) -> Run {
    let objects: Vec<_> = objects.iter().map(|(kind, name)| json!({ "type": kind, "name": name })).collect();
    env.call("SAPActivate", json!({ "objects": objects }))
}

fn give_drafts(env: &Env, objects: &[(&str, &str)]) {
    for (kind, name) in objects {
        let active = env.sap.source(kind, name, "main", Version::Active).unwrap();
        env.sap.set_source(kind, name, "main", Version::Inactive, &format!("{active}\n"));
    }
}

fn answer(env: &Env, message: &str) {
    let body = format!(r#"<c:messages xmlns:c="http://www.sap.com/abapxml/checklist">{message}</c:messages>"#);
    env.sap.inject(Fault::on("POST", "activation", FaultAction::xml(200, body)).times(1));
}

#[test]
fn documents_and_server_driven_types_are_previewed_and_activated() {
    let objects = [
        ("DOMA", "ZSHOP_STATUS"),
        ("DTEL", "ZSHOP_STATUS"),
        ("TTYP", "ZSHOP_T_ORDER"),
        ("ENQU", "EZSHOP_ORDER"),
        ("SRVD", "ZSHOP_UI_ORDER"),
        ("SRVB", "ZSHOP_UI_ORDER_O4"),
        ("SKTD", "ZSHOP_I_ORDER"),
        ("EVTB", "ZSHOP_ORDER_PAID"),
        ("DRTY", "ZSHOP_QUANTITY"),
        ("BDEF", "ZI_DEMO_ORDER"),
        ("FUGR", "ZDEMO_UTILS"),
    ];
    let env = on(Profile::Abap816);
    give_drafts(&env, &objects);
    for (kind, name) in objects {
        env.line(&format!("activate {kind} {name} --dry-run")).ok().says(&format!("Would activate {kind} {name}"));
    }
    assert_untouched(&env);
    let result = activate(&env, &[&objects[..], &objects[..1]].concat()).ok().json();
    assert_eq!(result["activated"].as_array().unwrap().len(), objects.len());
    assert!(objects.iter().all(|(kind, name)| env.sap.source(kind, name, "main", Version::Inactive).is_none()));
}

/// FF-15
#[test]
fn each_object_of_a_batch_has_its_own_status() {
    let (env, objects) = (writable(), [("CLAS", CLASS), ("PROG", "ZHELLO")]);
    answer(&env, r#"<msg type="W" href="/sap/bc/adt/programs/programs/zhello/source/main#start=1,0"/>"#);
    let result = activate(&env, &objects).ok().json();
    assert_eq!([&result["activated"][0]["status"], &result["activated"][1]["status"]], ["active", "warning"]);

    give_drafts(&env, &objects[1..]);
    answer(&env, "");
    activate(&env, &objects).fails("ACTIVATION_FAILED", &["- ZCL_SCRATCH (CLAS): active", "- ZHELLO (PROG): error"]);
    answer(&env, r#"<msg type="E"/>"#);
    activate(&env, &objects).fails("ACTIVATION_FAILED", &["- ZHELLO (PROG): unknown", "one at a time"]);
    env.sap.set_source("PROG", "ZHELLO", "main", Version::Inactive, "WRITE 1");
    activate(&env, &objects).fails("ACTIVATION_FAILED", &["- ZCL_SCRATCH (CLAS): unknown", "- ZHELLO (PROG): error"]);
}

#[test]
fn the_group_of_the_call_serves_its_objects_and_the_pre_audit_can_be_left_out() {
    let env = writable();
    let objects = json!([{ "type": "INCL", "name": "LZDEMO_UTILSTOP" }, { "type": "CLAS", "name": "ZCL_DEMO_ORDER" }]);
    env.call("SAPActivate", json!({ "objects": objects, "group": "ZDEMO_UTILS", "preaudit": false })).ok();
    let [request] = &env.sap.mutations()[..] else { panic!("{:#?}", env.sap.mutations()) };
    assert_eq!(request.param("preauditRequested"), Some("false"));
    assert!(request.body.contains("/functions/groups/zdemo_utils/includes/lzdemo_utilstop"));
}

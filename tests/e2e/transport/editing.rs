//! Creating, deleting, reassigning and removing objects.

use super::*;

fn removal() -> Value {
    json!({ "id": READY, "pgmid": "r3tr", "type": "prog", "name": "zdemo_report" })
}

/// Each with the method that it sends.
fn edits() -> [(&'static str, Value, &'static str); 3] {
    [
        ("delete", json!({ "id": EMPTY }), "DELETE"),
        ("reassign", json!({ "id": READY, "owner": "COLLEAGUE" }), "PUT"),
        ("remove_object", removal(), "PUT"),
    ]
}

#[test]
fn a_request_is_created_on_every_release_with_its_text_unharmed() {
    for profile in Profile::ALL {
        let (env, description) = (ready_on(profile), "Größe <b> & \"more\"");
        let created = transport(&env, "create", json!({ "description": description, "package": "zdemo" })).ok().json();
        assert_eq!(created, json!({ "id": "DEVK900024", "target": "QAS" }));
        assert_eq!(get(&env, "DEVK900024")["description"], description);
        assert_eq!(changes(&env), ["POST transports"]);
    }
}

#[test]
fn the_package_the_layer_or_the_target_decides_where_it_goes() {
    let env = ready();
    let create = |flags: &str| env.line(&format!("transport create --description Fix {flags}"));
    create("").ok().says("Created transport request: DEVK900024\nTransport target: <none>");
    create("--transport-layer zdev").ok().says("target: QAS");
    create("--target qas").ok().says("target: QAS");
    create("--target PRD").exits(1).says("does not exist").says("`targets`");
    create(&format!("--description {}", "x".repeat(70))).ok().says("SAP stored the description as");
    let old = ready_on(Profile::Nw750);
    transport(&old, "create", json!({ "description": "Fix", "target": "QAS" })).fails("SAP_HTTP_ERROR", &["7.50"]);
}

#[test]
fn bad_input_reaches_no_request() {
    let env = ready();
    for (action, arguments) in [
        ("create", json!({ "description": "two\nlines" })),
        ("create", json!({ "description": "Fix", "package": "Z</DEVCLASS>" })),
        ("create", json!({ "description": "Fix", "transportLayer": "Z&x=1" })),
        ("create", json!({ "description": "Fix", "transportLayer": "ZDEV", "target": "QAS" })),
        ("reassign", json!({ "id": READY, "owner": "somebody@example.com" })),
        ("delete", json!({ "id": "DEVK900022/tasks" })),
        ("release", json!({ "id": READY, "timeoutSeconds": 1801 })),
    ] {
        transport(&env, action, arguments).fails("INVALID_ARGUMENT", &[]);
    }
    assert!(env.sap.requests().is_empty());
}

/// TOOL-5
#[test]
fn a_create_without_a_clear_reply_is_unknown_and_is_not_repeated() {
    for fault in [FaultAction::DropReply, FaultAction::status(503), FaultAction::Truncate(5)] {
        let env = ready();
        env.sap.inject(Fault::on("POST", "cts/transports", fault).times(1));
        transport(&env, "create", json!({ "description": "Fix" })).fails("OUTCOME_UNKNOWN", &["list your requests"]);
        assert_eq!(changes(&env), ["POST transports"]);
    }
}

#[test]
fn locked_objects_stop_a_delete_before_it_starts_unless_they_may_go() {
    let env = ready();
    transport(&env, "delete", json!({ "id": READY, "recursive": true })).fails("CONFLICT", &["removeLockedObjects"]);
    about(&env, "delete", RELEASED).fails("CONFLICT", &["not modifiable"]);
    assert!(changes(&env).is_empty());
    transport(&env, "delete", json!({ "id": READY, "recursive": true, "removeLockedObjects": true })).ok();
    assert_eq!(changes(&env), ["PUT DEVK900023", "PUT DEVK900023", "DELETE DEVK900023", "DELETE DEVK900022"]);
    assert_eq!(get(&env, READY)["found"], false);
}

#[test]
fn on_750_a_delete_is_proven_by_a_list_without_it_and_objects_cannot_be_removed() {
    let env = ready_on(Profile::Nw750);
    about(&env, "delete", EMPTY).ok();
    about(&env, "delete", READY).fails("SAP_HTTP_ERROR", &["contains locked objects"]);
    transport(&env, "remove_object", removal()).fails("SAP_HTTP_ERROR", &["SE09"]);
}

#[test]
fn an_object_is_removed_by_its_whole_key_from_whatever_holds_it() {
    let env = ready();
    let mut piece = removal();
    piece["pgmid"] = json!("LIMU");
    transport(&env, "remove_object", piece).fails("NOT_FOUND", &["LIMU PROG ZDEMO_REPORT is not in"]);
    assert_eq!(transport(&env, "remove_object", removal()).ok().json()["removedFrom"], TASK);
    assert_eq!(column(&get(&env, READY)["tasks"][0]["objects"], "name"), ["ZCL_FIN_TAX"]);
    about(&env, "release", TASK).ok();
    let class = json!({ "id": READY, "pgmid": "R3TR", "type": "CLAS", "name": "ZCL_FIN_TAX" });
    assert_eq!(transport(&env, "remove_object", class).ok().json()["removedFrom"], READY);
}

#[test]
fn tasks_change_their_owner_only_if_asked() {
    let env = ready();
    let owners = || [get(&env, READY)].map(|it| json!([it["owner"], it["tasks"][0]["owner"]]));
    env.line("transport reassign DEVK900022 colleague").ok().says("Reassigned transport DEVK900022 to COLLEAGUE");
    assert_eq!(owners(), [json!(["COLLEAGUE", "DEVELOPER"])]);
    env.line("transport reassign DEVK900022 colleague --recursive").ok();
    assert_eq!(owners(), [json!(["COLLEAGUE", "COLLEAGUE"])]);
    env.line("transport reassign DEVK900022 nobody").exits(1).says("User does not exist");
}

#[test]
fn an_edit_counts_only_when_a_read_shows_it() {
    for (fault, code) in [
        (FaultAction::DropReply, None),
        (FaultAction::Drop, Some("OUTCOME_UNKNOWN")),
        (FaultAction::status(503), Some("OUTCOME_UNKNOWN")),
        (FaultAction::status(200), Some("SAP_HTTP_ERROR")),
    ] {
        for (action, arguments, method) in edits() {
            let env = ready();
            env.sap.inject(Fault::on(method, "transportrequests", fault.clone()).times(1));
            assert_eq!(transport(&env, action, arguments).json()["error"]["code"].as_str(), code, "{action} {fault:?}");
            assert_eq!(changes(&env).len(), 1);
        }
    }
    let env = ready();
    env.sap.inject(Fault::on("GET", EMPTY, FaultAction::status(500)).skip(1));
    about(&env, "delete", EMPTY).fails("OUTCOME_UNKNOWN", &["cannot be read back"]);
}

#[test]
fn a_failure_halfway_names_what_was_done() {
    let env = ready();
    env.sap.inject(Fault::on("DELETE", EMPTY, FaultAction::status(403)));
    transport(&env, "delete", json!({ "id": EMPTY, "recursive": true }))
        .fails("SAP_HTTP_ERROR", &["delete request DEVK900020", "not undone: delete task DEVK900021"]);
}

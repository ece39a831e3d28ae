//! `adtbox undo`.

use adtbox_sim::{COLLEAGUE, Fault, FaultAction};

use super::*;

fn undo(env: &Env, more: &str) -> Run {
    env.line(&format!("--json undo --yes {more}"))
}

fn object(action: &str, name: &str) -> Value {
    json!({ "action": action, "type": "CLAS", "name": name })
}

/// An update has been made, and the simulator's log is empty.
fn updated(class: &str) -> Env {
    let env = open();
    write(&env, update(class, NEW)).ok();
    env.sap.clear_requests();
    env
}

#[test]
fn undos_walk_back_past_activations_and_can_be_undone_themselves() {
    let env = open();
    let original = active(&env, SCRATCH);
    let [first, second] = ["* first\n", "* second\n"].map(|line| format!("{original}{line}"));
    for source in [&first, &second] {
        write(&env, update(SCRATCH, source)).ok();
        env.line("activate CLAS ZCL_SCRATCH").ok();
    }
    env.line("undo --dry-run").ok().says("-* second");
    env.line("undo --yes").ok().says("CLAS ZCL_SCRATCH is inactive");
    assert_eq!((draft(&env, SCRATCH), active(&env, SCRATCH)), (Some(first.clone()), second));
    undo(&env, "--activate").ok();
    assert_eq!((draft(&env, SCRATCH), active(&env, SCRATCH)), (None, original));
    env.line("history").ok().says("undone  write CLAS ZCL_SCRATCH");
    undo(&env, "").fails("NOT_FOUND", &["no change to undo"]);

    undo(&env, &newest_id(&env)).ok().says("cannot take back: activate CLAS ZCL_SCRATCH");
    assert_eq!(draft(&env, SCRATCH), Some(first));
}

/// AG-21, AG-22
#[test]
fn it_shows_the_diff_and_asks_and_without_a_terminal_needs_the_flag() {
    let env = updated(SCRATCH);
    env.line("--json undo").exits(1).fails("CONFIRMATION_REQUIRED", &["--yes"]);
    at_terminal(&env, "undo", "n\n").exits(1).says("-* rewritten");
    assert_eq!(env.sap.mutations(), []);
    at_terminal(&env, "undo", "y\n").ok();
    assert_eq!(draft(&env, SCRATCH).unwrap(), active(&env, SCRATCH));
}

#[test]
fn it_refuses_if_somebody_has_changed_or_deleted_the_object_since() {
    let env = updated(SCRATCH);
    let id = newest_id(&env);
    edit(&env, SCRATCH, "* later\n");
    undo(&env, "").exits(1).fails(CONFLICT, &["CLAS ZCL_SCRATCH main has been changed since", &id]);
    assert_eq!(env.sap.mutations(), []);
    write(&env, object("delete", SCRATCH)).ok();
    undo(&env, &id).fails(CONFLICT, &["has been deleted"]);

    let env = updated(SCRATCH);
    hold_locks(&env);
    let running = env.spawn(&["--json", "undo", "--yes"]);
    wait_for_lock_request(&env);
    edit(&env, SCRATCH, "* just in time\n");
    running.finish().fails(CONFLICT, &[]);
    assert_eq!(changes(&env), []);
}

#[test]
fn another_users_draft_over_the_activated_change_stops_it() {
    let env = open().set("SAP_USER", COLLEAGUE);
    write(&env, update(SCRATCH, &format!("{}* mine\n", active(&env, SCRATCH)))).ok();
    env.line("activate CLAS ZCL_SCRATCH").ok();
    edit(&env, SCRATCH, "* the developer's\n");
    undo(&env, "").fails(CONFLICT, &[]);
}

/// FF-2
#[test]
fn what_sap_does_to_blanks_and_line_ends_is_no_change() {
    let env = open();
    write(&env, update(SCRATCH, "\u{feff}* a  \r\n* b\r\n\r\n")).ok();
    edit(&env, SCRATCH, "* a\n* b");
    undo(&env, "").ok();
    assert_eq!(draft(&env, SCRATCH).unwrap(), active(&env, SCRATCH));
}

#[test]
fn a_deleted_class_comes_back_with_its_includes() {
    let (env, name) = (open(), "ZCL_DEMO_PRICING");
    let sources = |version| ["main", "testclasses"].map(|part| env.sap.source("CLAS", name, part, version).unwrap());
    let before = sources(Version::Active);
    write(&env, object("delete", name)).ok();
    undo(&env, "--transport DEVK900010").ok().says("create CLAS ZCL_DEMO_PRICING in ZDEMO_CORE");
    assert_eq!(sources(Version::Inactive), before);
}

#[test]
fn deleting_a_draft_saves_the_active_source_too_and_the_undo_says_what_is_not_restored() {
    let env = updated(SCRATCH);
    let before = active(&env, SCRATCH);
    write(&env, object("delete", SCRATCH)).ok();
    let id = newest_id(&env);
    env.line(&format!("history {id}")).ok().says("main before (active)").says(before.trim_end());
    let entry = env.line(&format!("--json history {id}")).ok().json();
    assert_eq!(entry["previous"][0]["text"], NEW);
    assert_eq!(entry["previous"][0]["active"], before);
    env.line("undo --yes").ok().says("RFC").says("BDEF extension");
    assert_eq!(draft(&env, SCRATCH).unwrap(), NEW);
}

#[test]
fn a_new_object_stays_if_it_has_been_given_text_symbols_or_moved() {
    let env = open();
    write(&env, with(object("create", "ZCL_NEW"), "source", NEW)).ok();
    let id = newest_id(&env);
    write(&env, with(object("edit_text_symbols", "ZCL_NEW"), "source", "@MaxLength:10\n001=One")).ok();
    undo(&env, &id).fails(CONFLICT, &["symbols has been changed"]);
    let moved = json!({
        "action": "change_package", "objectType": "CLAS/OC", "objectName": "ZCL_NEW",
        "oldPackage": "$TMP", "newPackage": "ZDEMO_CORE", "transport": "DEVK900010",
    });
    env.call("SAPManage", moved).ok();
    undo(&env, &id).fails(CONFLICT, &["has been moved to ZDEMO_CORE"]);
    assert!(env.sap.exists("CLAS", "ZCL_NEW"));
}

#[test]
fn what_is_active_at_once_is_undone_without_a_word_about_activation() {
    let env = open();
    write(&env, with(object("edit_text_symbols", SCRATCH), "source", "@MaxLength:10\n001=One")).ok();
    env.line("history").ok().never_says("partly");
    env.line("undo --yes").ok().never_says("cannot take back");
    for action in ["create", "delete"] {
        write(&env, json!({ "action": action, "type": "MSAG", "name": "ZM1" })).ok();
    }
    env.line("undo --yes").ok().says("write MSAG ZM1").never_says("is inactive");
}

#[test]
fn text_symbols_are_put_back_unless_they_have_changed_again() {
    let env = open();
    let symbols = |text: &str| {
        write(&env, with(object("edit_text_symbols", SCRATCH), "source", format!("@MaxLength:10\n001={text}"))).ok();
        newest_id(&env)
    };
    let [_, second, _] = ["One", "Two", "Three"].map(symbols);
    undo(&env, &second).fails(CONFLICT, &["symbols has been changed"]);
    for text in ["001=Two", "001=One"] {
        undo(&env, "").ok();
        assert!(changes(&env).iter().rfind(|request| request.method == "PUT").unwrap().body.ends_with(text));
    }
}

#[test]
fn a_new_object_is_deleted_unless_somebody_has_added_to_it() {
    let env = open();
    write(&env, with(object("create", "ZCL_NEW"), "source", NEW)).ok();
    env.sap.set_source("CLAS", "ZCL_NEW", "testclasses", Version::Inactive, "* tests\n");
    undo(&env, "").fails(CONFLICT, &["testclasses has been changed"]);
    write(&env, with(object("create", "ZCL_OTHER"), "source", NEW)).ok();
    undo(&env, "").ok();
    assert!(env.sap.exists("CLAS", "ZCL_NEW") && !env.sap.exists("CLAS", "ZCL_OTHER"));
}

#[test]
fn what_cannot_be_undone_is_said_and_no_earlier_change_is_taken_instead() {
    let env = updated(SCRATCH);
    env.line("transport create --description Tax --package ZDEMO").ok();
    env.sap.clear_requests();
    undo(&env, "").exits(1).fails("NOT_UNDOABLE", &["create a transport request"]);
    assert_eq!(env.sap.requests(), []);
}

#[test]
fn a_write_of_unknown_outcome_is_undone_whichever_way_it_went() {
    for (fault, writes) in [(FaultAction::DropReply, 1), (FaultAction::Drop, 0)] {
        let env = open();
        env.sap.inject(Fault::on("PUT", "", fault).times(1));
        write(&env, update(SCRATCH, NEW)).fails("OUTCOME_UNKNOWN", &[]);
        env.sap.clear_requests();
        undo(&env, "").ok();
        assert_eq!(changes(&env).len(), writes);
        assert!(draft(&env, SCRATCH).is_none_or(|draft| draft == active(&env, SCRATCH)));
        undo(&env, "").fails("NOT_FOUND", &[]);
    }
}

#[test]
fn it_passes_the_same_gate_as_a_write() {
    let mut env = updated(STOCK);
    let policy = |name, text| env.write(name, text);
    let (disabled, bounded) = (
        policy("a.toml", "[plugins]\ndisabled = [\"write\"]"),
        policy("b.toml", "[plugins.write]\npackages = [\"$TMP\"]"),
    );
    for (setting, value) in [
        ("SAP_ALLOW_WRITES", "false"),
        ("SAP_ALLOWED_PACKAGES", "$TMP"),
        ("SAP_ALLOWED_TRANSPORTS", "DEVK900020"),
        ("SAP_DENY_ACTIONS", "SAPWrite.update"),
        ("ADTBOX_POLICY", &disabled),
        ("ADTBOX_POLICY", &bounded),
    ] {
        env = env.set(setting, value);
        undo(&env, "").exits(1).fails("POLICY_DENIED", &[]);
        env = env.unset(setting).writable();
    }
    assert_eq!(changes(&env), []);
    undo(&env, "").ok();
}

#[test]
fn an_entry_of_another_system_or_no_entry_at_all_reaches_nothing() {
    let env = updated(SCRATCH);
    let (id, other) = (newest_id(&env), open());
    let env = env.set("SAP_URL", other.sap.url());
    assert_eq!(history(&env), [] as [Value; 0]);
    env.line("history --all").ok().says(&env.sap.url());
    undo(&env, "").fails("NOT_FOUND", &[]);
    undo(&env, &id).fails(CONFLICT, &[&env.sap.url()]);
    undo(&env, "../../demo").fails("INVALID_ARGUMENT", &["no entry's id"]);
    undo(&env, "20200101-000000-00000000").fails("NOT_FOUND", &["adtbox history"]);
    env.run(&["--json", "undo", "--yes", ""]).fails("INVALID_ARGUMENT", &[]);
    assert_eq!(other.sap.requests(), []);
}

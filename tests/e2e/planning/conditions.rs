//! Conditional writes, and several writers at once.

use std::collections::{BTreeMap, BTreeSet};

use adtbox_sim::COLLEAGUE;
use sha2::{Digest, Sha256};

use super::*;

fn fickle() -> Env {
    open().with_plugin("fickle")
}

fn sha256(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

fn write_if(classes: &[&str], class: &str, hash: &str) -> Value {
    json!({ "action": "write_if", "classes": classes, "source": NEW, "conditions": [{ "class": class, "sha256": hash }] })
}

/// TOOL-15, FF-2
#[test]
fn the_hash_is_of_the_draft_with_either_line_end_and_in_either_case() {
    let env = fickle();
    for hash in [sha256("* a\n* b\n"), sha256("* a\r\n* b\r\n").to_uppercase()] {
        edit(&env, SCRATCH, "* a\n* b\n");
        env.call(FICKLE, write_if(&[SCRATCH], SCRATCH, &hash)).ok();
        assert_eq!(draft(&env, SCRATCH).unwrap(), NEW);
    }
}

/// TOOL-15
#[test]
fn a_mismatch_writes_nothing_in_a_dry_run_too_and_for_a_later_object() {
    let env = fickle();
    let stale = sha256(&active(&env, SCRATCH));
    edit(&env, SCRATCH, "* newer\n");
    for classes in [&[SCRATCH][..], &[STOCK, SCRATCH]] {
        for dry_run in [true, false] {
            let arguments = with(write_if(classes, SCRATCH, &stale), "dryRun", dry_run);
            env.call(FICKLE, arguments).exits(1).fails(CONFLICT, &["CLAS ZCL_SCRATCH main has changed"]);
        }
    }
    assert_eq!((changes(&env), env.sap.locks()), (vec![], vec![]));
}

/// TOOL-15
#[test]
fn it_is_compared_under_the_lock() {
    let env = fickle();
    hold_locks(&env);
    let running = env.spawn_call(FICKLE, write_if(&[SCRATCH], SCRATCH, &sha256(&active(&env, SCRATCH))));
    wait_for_lock_request(&env);
    edit(&env, SCRATCH, "* just in time\n");
    running.finish().fails(CONFLICT, &[]);
    assert_eq!(draft(&env, SCRATCH).unwrap(), "* just in time\n");
}

#[test]
fn another_users_draft_is_not_lost_though_a_plain_read_hides_it() {
    let env = fickle().set("SAP_USER", COLLEAGUE);
    edit(&env, SCRATCH, "* the developer's\n");
    env.call(FICKLE, json!({ "action": "append", "line": "* mine" })).fails(CONFLICT, &["version=inactive"]);
    assert_eq!(changes(&env), []);
}

#[test]
fn a_condition_that_cannot_be_checked_is_refused() {
    let env = fickle();
    env.call(FICKLE, write_if(&[SCRATCH], SCRATCH, "abc")).fails("INVALID_ARGUMENT", &["64 hex digits"]);
    env.call(FICKLE, write_if(&[SCRATCH], STOCK, &sha256(""))).fails("INVALID_ARGUMENT", &["no step that locks it"]);
    assert_eq!(env.sap.requests(), []);
}

#[test]
fn of_writers_on_one_object_each_is_kept_or_told() {
    let env = fickle();
    let mut servers = [env.mcp(), env.mcp()];
    // Every writer has read the same source before the first has its lock.
    env.sap.inject(adtbox_sim::Fault::on(
        "POST",
        "_action=LOCK",
        adtbox_sim::FaultAction::Delay(std::time::Duration::from_millis(300)),
    ));
    let lines: Vec<_> = (0..8).map(|number| format!("* writer {number}")).collect();
    let start =
        |(at, line): (usize, &String)| servers[at % 2].start_call(FICKLE, json!({ "action": "append", "line": line }));
    let calls: Vec<_> = lines.iter().enumerate().map(start).collect();
    let results: Vec<_> = calls.into_iter().enumerate().map(|(at, id)| servers[at % 2].result(id)).collect();

    let source = draft(&env, SCRATCH).unwrap();
    for (line, result) in lines.iter().zip(&results) {
        let code = result["structuredContent"]["error"]["code"].as_str();
        assert!(matches!(code, None | Some(CONFLICT | "OBJECT_LOCKED")), "{result:#}");
        assert_eq!(source.contains(line), code.is_none(), "{line}: {result:#}");
    }
    assert!(results.iter().any(|result| result["isError"] == true));
    assert_eq!(env.sap.locks(), [""; 0]);
}

/// FF-13
#[test]
fn twenty_writes_at_once_have_a_context_each() {
    let env = open();
    let mut mcp = env.mcp();
    let names: Vec<_> = (0..20).map(|number| format!("ZCL_PARALLEL_{number:02}")).collect();
    for name in &names {
        assert_ne!(mcp.call("SAPWrite", json!({ "action": "create", "type": "CLAS", "name": name }))["isError"], true);
    }
    env.sap.clear_requests();
    env.sap.inject(adtbox_sim::Fault::on(
        "PUT",
        "",
        adtbox_sim::FaultAction::Delay(std::time::Duration::from_millis(200)),
    ));
    let calls: Vec<_> =
        names.iter().map(|name| mcp.start_call("SAPWrite", update(name, &format!("* {name}\n")))).collect();
    for (name, id) in names.iter().zip(calls) {
        assert_ne!(mcp.result(id)["isError"], true);
        assert_eq!(draft(&env, name).unwrap(), format!("* {name}\n"));
    }
    assert!(env.sap.peak_concurrency() > 1);

    let mut objects_by_context = BTreeMap::<String, BTreeSet<String>>::new();
    for request in env.sap.mutations() {
        let mut cookies = request.header("cookie").unwrap().split("; ");
        let context = cookies.find(|cookie| cookie.starts_with("sap-contextid=")).unwrap();
        let object = request.path.split('/').find(|word| word.starts_with("zcl_")).unwrap();
        objects_by_context.entry(context.to_owned()).or_default().insert(object.to_owned());
    }
    assert_eq!(objects_by_context.values().map(BTreeSet::len).collect::<Vec<_>>(), [1; 20]);
    assert_eq!(env.line("--json history --limit 99").json()["entries"].as_array().unwrap().len(), 40);
}

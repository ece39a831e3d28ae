//! What the journal keeps, and `adtbox history`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use adtbox_sim::{COLLEAGUE, Fault, FaultAction, PASSWORD, USER};

use super::*;
use crate::serving::client;
use crate::support::{wait_until, workspace};

const FOLDER: &str = ".local/share/adtbox/journal";

fn file_of(env: &Env, id: &str) -> PathBuf {
    env.path(&format!("{FOLDER}/{id}.jsonl"))
}

fn previous(env: &Env) -> Value {
    env.line(&format!("--json history {}", newest_id(env))).ok().json()["previous"].take()
}

#[test]
fn an_entry_says_who_changed_what_and_where_and_is_private() {
    let env = open();
    let before = active(&env, SCRATCH);
    write(&env, update(SCRATCH, NEW)).ok();
    let [entry] = &history(&env)[..] else { panic!() };
    let facts = ["system", "client", "user", "operation", "changes", "canUndo"].map(|field| &entry[field]);
    assert_eq!(json!(facts), json!([env.sap.url(), "001", USER, "SAPWrite.update", ["write CLAS ZCL_SCRATCH"], true]));
    assert_eq!(previous(&env)[0]["text"], before);
    env.line("history").ok().says("DEVELOPER  yes     write CLAS ZCL_SCRATCH");
    env.line(&format!("history {}", newest_id(&env))).ok().says(before.trim_end());

    let file = file_of(&env, &newest_id(&env));
    let modes = [env.path(FOLDER), file.clone()].map(|path| fs::metadata(path).unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o700, 0o600]);
    assert!(!fs::read_to_string(file).unwrap().contains(PASSWORD));
}

#[test]
fn a_plugins_own_lock_another_users_draft_and_every_include_of_a_deleted_class_are_saved() {
    let env = open().with_plugin("unruly").set("SAP_USER", COLLEAGUE);
    edit(&env, SCRATCH, "* the developer's\n");
    env.call("Custom_Unruly", json!({ "action": "hold_lock", "class": SCRATCH, "source": NEW, "then": "trap" }))
        .exits(1);
    assert_eq!(previous(&env)[0]["text"], "* the developer's\n");

    write(&env, json!({ "action": "delete", "type": "CLAS", "name": "ZCL_DEMO_ORDER" })).ok();
    let parts: Vec<_> = previous(&env).as_array().unwrap().iter().map(|text| text["part"].clone()).collect();
    assert_eq!(parts, ["main", "definitions", "implementations", "macros", "testclasses"]);
}

#[test]
fn without_a_journal_or_the_previous_text_nothing_is_overwritten_or_deleted() {
    let delete = json!({ "action": "delete", "type": "CLAS", "name": SCRATCH });
    let blocked = open();
    blocked.write(FOLDER, "a file where the folder should be");
    let shared = open();
    fs::create_dir_all(shared.path(FOLDER)).unwrap();
    fs::set_permissions(shared.path(FOLDER), fs::Permissions::from_mode(0o777)).unwrap();
    let unread = open();
    unread.sap.inject(Fault::on("GET", "/source/main", FaultAction::status(500)));
    for (env, code) in [(blocked, "IO_ERROR"), (shared, "IO_ERROR"), (unread, "SAP_HTTP_ERROR")] {
        for arguments in [update(SCRATCH, NEW), delete.clone()] {
            write(&env, arguments).exits(1).fails(code, &["was not sent"]);
        }
        assert_eq!((changes(&env), env.sap.locks()), (vec![], vec![]));
    }
}

#[test]
fn the_text_outlasts_a_process_that_is_killed_during_the_write() {
    let env = open();
    let before = active(&env, SCRATCH);
    env.sap.inject(Fault::on("PUT", "", FaultAction::DelayReply(Duration::from_secs(3600))).times(1));
    let running = env.spawn_call("SAPWrite", update(SCRATCH, NEW));
    wait_until("SAP has the new text", || draft(&env, SCRATCH).is_some());
    running.signal("KILL");
    running.finish();
    env.line("history").ok().says("perhaps write CLAS ZCL_SCRATCH");
    env.sap.expire_sessions();
    env.line("undo --yes").ok();
    assert_eq!(draft(&env, SCRATCH).unwrap(), before);
}

#[test]
fn reads_dry_runs_and_refusals_leave_no_entry() {
    let env = open().set("SAP_ALLOWED_PACKAGES", "$TMP");
    env.line("read PROG ZHELLO").ok();
    write(&env, with(update(SCRATCH, NEW), "dryRun", true)).ok();
    write(&env, update(STOCK, NEW)).exits(1);
    env.line("history").ok().says("no changes");
}

#[test]
fn a_logon_by_cookie_is_entered_with_its_user() {
    let env = open().unset("SAP_USER").unset("SAP_PASSWORD");
    let cookie = format!("MYSAPSSO2={}", env.sap.issue_sso_ticket());
    let env = env.set("SAP_COOKIE_STRING", cookie);
    write(&env, update(SCRATCH, NEW)).ok();
    env.line("activate CLAS ZCL_DEMO_ORDER").ok();
    assert_eq!(history(&env).iter().map(|entry| &entry["user"]).collect::<Vec<_>>(), [USER; 2]);
}

#[test]
fn a_team_server_enters_its_caller_and_not_the_key() {
    let server = client::Server::start(client::with_keys(open()));
    server.post(client::DEVELOPER, &client::call_of("SAPWrite", update(SCRATCH, NEW))).result();
    let caller = &server.events("tool_call_start")[0]["user"];
    let env = server.env.unset("SAP_TRANSPORT").unset("ARC1_API_KEYS");
    assert_eq!(&history(&env)[0]["caller"], caller);
    env.line("history").ok().says(&format!("{USER} for {}", caller.as_str().unwrap())).never_says(client::DEVELOPER);
}

#[test]
fn old_entries_go_by_age_and_by_size() {
    let env = open().set("ADTBOX_JOURNAL_MAX_BYTES", "50000");
    let sources = ["* 1\n", "* 2\n", "* 3\n", "* 4\n", "* 5\n"];
    sources.iter().for_each(|source| _ = write(&env, update(SCRATCH, source)).ok());
    assert_eq!((history(&env).len(), &previous(&env)[0]["text"]), (3, &json!("* 4\n")));

    let aged = fs::File::options().append(true).open(file_of(&env, &newest_id(&env))).unwrap();
    aged.set_modified(SystemTime::now() - Duration::from_secs(31 * 24 * 3600)).unwrap();
    let (aged, env) = (newest_id(&env), env.unset("ADTBOX_JOURNAL_MAX_BYTES"));
    write(&env, update(SCRATCH, NEW)).ok();
    assert_eq!((history(&env).len(), file_of(&env, &aged).exists()), (3, false));
}

#[test]
fn a_damaged_or_newer_entry_is_named_and_not_passed_over() {
    for (content, why) in [("{\"version\":2}\n", "a newer adtbox"), ("\0\0\0\n", "cannot be read")] {
        let env = open();
        write(&env, update(SCRATCH, NEW)).ok();
        env.write(&format!("{FOLDER}/99991231-235959-99900000.jsonl"), content);
        env.line("history").exits(3).says("write CLAS ZCL_SCRATCH").says(why);
        env.line("--json undo --yes").fails("IO_ERROR", &["99991231-235959-99900000"]);
        assert_eq!(changes(&env).len(), 1);
    }
}

#[test]
fn the_demo_has_a_journal_of_its_own_until_it_is_reset() {
    let env = open();
    env.run(&["--demo", "call", "SAPWrite", "--json", &update(SCRATCH, NEW).to_string()]).ok();
    assert_eq!(history(&env), [] as [Value; 0]);
    assert_eq!(env.line("--demo --json history").ok().json()["entries"][0]["system"], "demo");
    env.line("demo reset").ok();
    env.line("--demo history").ok().says("no changes");
}

/// Never change `tests/frozen` to make this pass.
#[test]
fn a_journal_of_the_first_release_is_still_listed_and_undone() {
    let env = Env::new();
    let demo = |arguments: Value| env.run(&["--demo", "call", "SAPWrite", "--json", &arguments.to_string()]).ok();
    demo(update(SCRATCH, NEW));
    let folder = env.path(".local/share/adtbox/demo-journal");
    fs::read_dir(&folder).unwrap().for_each(|file| fs::remove_file(file.unwrap().path()).unwrap());
    for file in fs::read_dir(workspace().join("tests/frozen/journal")).unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        env.write(&format!(".local/share/adtbox/demo-journal/{name}"), fs::read(file.path()).unwrap());
    }
    env.line("--demo history").ok().says("create PROG ZMADE in $TMP").says("delete PROG ZGONE");
    env.line("--demo undo --yes").ok().says("create PROG ZGONE in $TMP");
    env.line("--demo read PROG ZGONE --source-version inactive").ok().says("WRITE 'gone'.");
    env.line("--demo undo --yes").ok().says("write CLAS ZCL_SCRATCH");
    env.line("--demo read CLAS ZCL_SCRATCH --source-version inactive").ok().says("* frozen");
}

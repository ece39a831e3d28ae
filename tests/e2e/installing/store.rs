//! The store stays whole through interruptions and races, and says so when it is not.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::common::*;
use crate::support::wait_until;

#[test]
fn an_update_that_is_killed_during_the_download_leaves_the_previous_state() {
    let (env, web) = with_web_server(with_frozen());
    let before = index(&env);
    let url = web.answer("/next.wasm", reply("200 OK", FROZEN.len(), &second_build()[..1000]));
    let updating = env.spawn(&["plugin", "update", "frozen", &url]);
    wait_until("the download began", || !web.asked().is_empty());
    updating.signal("KILL");
    updating.finish().exits(-1);
    assert_eq!(index(&env), before);
    assert_eq!(running_build(&env), "build-0001");
}

#[test]
fn ctrl_c_at_the_question_leaves_the_previous_state() {
    let env = with_frozen();
    let before = index(&env);
    env.write("next.wasm", wanting_sql());
    let mut asking = at_terminal(&env, "plugin update frozen next.wasm", "effect sql");
    asking.input("\x03");
    assert_ne!(asking.finish().code, 0);
    assert_eq!(index(&env), before);
    update(&env, &second_build()).ok();
}

#[test]
fn a_component_that_cannot_be_stored_leaves_the_previous_state() {
    let env = with_frozen();
    let before = index(&env);
    env.write("next.wasm", second_build());
    let digest = plugin(&env, "inspect next.wasm").ok().json()["plugin"]["digest"].as_str().unwrap().to_owned();
    // Unlike a file mode, a folder in the way also stops root.
    fs::create_dir(env.path(&format!("{STORE}/{digest}.wasm"))).unwrap();
    plugin(&env, "update frozen next.wasm").fails("IO_ERROR", &["cannot be written"]);
    assert_eq!(index(&env), before);
    assert_eq!(running_build(&env), "build-0001");
}

#[test]
fn concurrent_installs_lose_nothing() {
    let (env, names) = (machine(), ["fourth", "second", "twelve"]);
    let files = names.map(|name| env.write(&format!("{name}.wasm"), renamed(name)));
    for installing in files.map(|file| env.spawn(&["plugin", "install", &file, "--yes"])) {
        installing.finish().ok();
    }
    assert_eq!(installed(&env), names);
    for name in names {
        env.line(&format!("{name} nothing")).ok();
    }
}

#[test]
fn a_name_that_is_taken_while_the_question_is_open_stays_with_the_first() {
    for (rival, why) in [(second_build(), "changed meanwhile"), (replaced(FROZEN, "frozen", "second"), "taken")] {
        let env = machine();
        let mut asking = at_terminal(&env, "plugin install frozen.wasm", "interface tools");
        install(&env, &rival).ok();
        let before = index(&env);
        asking.input("y\n");
        asking.finish().says(why);
        assert_eq!(index(&env), before);
    }
}

#[test]
fn a_damaged_or_newer_index_is_explained_and_never_overwritten() {
    let env = with_frozen();
    let whole = index(&env).to_string();
    for (text, why) in
        [(&whole[..100], "is damaged"), ("", "is damaged"), (r#"{"version":2,"plugins":[]}"#, "newer adtbox")]
    {
        env.write(INDEX, text);
        for line in ["list", "install frozen.wasm --yes", "remove frozen"] {
            plugin(&env, line).exits(2).fails("CONFIG_ERROR", &["installed.json", why]);
        }
        env.line("version").ok();
        assert_eq!(fs::read_to_string(env.path(INDEX)).unwrap(), text);
    }
}

#[test]
fn one_bad_record_is_reported_and_removable_and_the_rest_runs() {
    let env = with_frozen();
    let mut edited = index(&env);
    edited["plugins"]["broken"] = edited["plugins"]["frozen"].clone();
    edited["plugins"]["broken"]["manifest"] = "{".into();
    env.write(INDEX, edited.to_string());
    assert_eq!(plugin(&env, "list").ok().says("`broken`").json()["skipped"][0]["code"], "CONFIG_ERROR");
    plugin(&env, "remove broken").ok();
    act(&env, "nothing").ok().never_says("broken");
}

#[test]
fn a_store_that_others_can_write_is_not_trusted() {
    for path in [STORE, INDEX] {
        let env = with_frozen();
        fs::set_permissions(env.path(path), fs::Permissions::from_mode(0o777)).unwrap();
        env.line("--json tools").exits(2).fails("CONFIG_ERROR", &["other users can write"]);
    }
}

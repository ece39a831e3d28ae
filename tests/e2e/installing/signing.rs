//! Keys, signatures, a pinned key and the keys that policy trusts.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::common::*;
use crate::support::Env;

/// Gives the public key.
fn keygen(env: &Env, name: &str) -> String {
    plugin(env, &format!("keygen {name}")).ok().json()["publicKey"].as_str().unwrap().to_owned()
}

fn sign(env: &Env, file: &str, component: &[u8], key: &str) {
    env.write(file, component);
    plugin(env, &format!("sign {file} --key {key}.key")).ok();
}

fn trusting(env: Env, key: &str, is_required: bool) -> Env {
    let file =
        env.write("trust.toml", format!("[plugins]\nrequire-signature = {is_required}\ntrusted-keys = [{key:?}]"));
    env.set("ADTBOX_POLICY", file)
}

#[test]
fn a_secret_key_is_private_and_never_overwritten() {
    let env = machine();
    let key = keygen(&env, "team");
    assert_eq!(fs::metadata(env.path("team.key")).unwrap().permissions().mode() & 0o077, 0);
    plugin(&env, "keygen team").fails("CONFLICT", &["team.key"]);
    assert!(fs::read_to_string(env.path("team.pub")).unwrap().contains(&key));
    plugin(&env, "sign frozen.wasm --key team.pub").fails("CONFIG_ERROR", &["secret key"]);
    plugin(&env, "sign team.pub --key team.key").fails("CONFIG_ERROR", &["not a Wasm component"]);
    plugin(&env, "install frozen.wasm --yes --key team.key").fails("USAGE_ERROR", &["public key"]);
}

#[test]
fn an_encrypted_key_needs_its_password() {
    let env = machine().set("ADTBOX_SIGNING_PASSWORD", "correct horse");
    keygen(&env, "team");
    sign(&env, "frozen.wasm", FROZEN, "team");
    let env = env.unset("ADTBOX_SIGNING_PASSWORD");
    plugin(&env, "sign frozen.wasm --key team.key").fails("CONFIG_ERROR", &["ADTBOX_SIGNING_PASSWORD"]);
    plugin(&env, "install frozen.wasm --yes --key team.pub").ok();
}

/// `minisign -G -W` leaves the checksum zero, which the minisign crate takes for damage.
#[test]
fn a_key_without_a_checksum_is_referred_to_the_minisign_program() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let env = machine();
    keygen(&env, "team");
    let text = fs::read_to_string(env.path("team.key")).unwrap();
    let mut key = BASE64_STANDARD.decode(text.lines().last().unwrap()).unwrap();
    key.last_chunk_mut::<32>().unwrap().fill(0);
    env.write("team.key", format!("untrusted comment: no checksum\n{}\n", BASE64_STANDARD.encode(key)));
    plugin(&env, "sign frozen.wasm --key team.key").fails("CONFIG_ERROR", &["checksum", "minisign -Sm"]);
    assert!(!env.path("frozen.wasm.minisig").exists());
}

#[test]
fn keys_and_signatures_work_as_an_editor_saves_them() {
    let env = machine();
    let resave = |name: &str| {
        let text = fs::read_to_string(env.path(name)).unwrap();
        env.write(name, format!("\u{feff}\n{text}\n").replace('\n', "\r\n"));
    };
    let key = keygen(&env, "team");
    resave("team.key");
    resave("team.pub");
    sign(&env, "frozen.wasm", FROZEN, "team");
    resave("frozen.wasm.minisig");
    plugin(&env, "install frozen.wasm --yes --key team.pub").ok().says(&format!("signed by {key}"));
}

#[test]
fn only_an_intact_file_signed_by_the_required_key_installs() {
    for by_policy in [false, true] {
        let env = if by_policy { trusting(machine(), public_key(), true) } else { machine() };
        let key = if by_policy { String::new() } else { format!("--key {}", public_key()) };
        let install = |file| plugin(&env, &format!("install {file} --yes {key}"));
        keygen(&env, "stranger");
        sign(&env, "foreign.wasm", FROZEN, "stranger");
        for (file, component, signature) in
            [("altered", &second_build()[..], SIGNATURE), ("cut", FROZEN, &SIGNATURE[..90])]
        {
            env.write(&format!("{file}.wasm"), component);
            env.write(&format!("{file}.wasm.minisig"), signature);
        }
        let cases = [
            ("frozen.wasm", "not signed"),
            ("foreign.wasm", "not signed by"),
            ("altered.wasm", "altered"),
            ("cut.wasm", "not signed by"),
        ];
        for (file, why) in cases {
            install(file).fails("POLICY_DENIED", &[why]).never_says("It requests");
        }
        assert!(installed(&env).is_empty());
        env.write("frozen.wasm.minisig", SIGNATURE);
        install("frozen.wasm").ok().says(&format!("signed by {}", public_key()));
        act(&env, "nothing").ok();
    }
}

#[test]
fn the_key_is_pinned_for_updates_until_another_is_given() {
    let env = machine();
    keygen(&env, "team");
    keygen(&env, "successor");
    sign(&env, "frozen.wasm", FROZEN, "team");
    plugin(&env, "install frozen.wasm --yes --key team.pub").ok();
    update(&env, &second_build()).fails("POLICY_DENIED", &["not signed"]);
    sign(&env, "next.wasm", &second_build(), "successor");
    plugin(&env, "update frozen next.wasm --yes").fails("POLICY_DENIED", &["not signed by the key"]);
    assert_eq!(running_build(&env), "build-0001");
    plugin(&env, "update frozen next.wasm --key successor.pub").ok();
    plugin(&env, "update frozen frozen.wasm").fails("POLICY_DENIED", &["not signed by the key"]);
}

#[test]
fn a_trusted_key_that_is_not_required_still_catches_an_altered_file() {
    let env = trusting(machine(), public_key(), false);
    install(&env, FROZEN).ok().says("not signed by a key that you trust");
    env.write("next.wasm.minisig", SIGNATURE);
    update(&env, &second_build()).fails("POLICY_DENIED", &["altered"]);
}

#[test]
fn a_later_policy_stops_an_installed_plugin_that_it_cannot_verify() {
    for (signature, why) in [(None, "not signed"), (Some(SIGNATURE), "altered")] {
        let env = machine();
        if let Some(signature) = signature {
            env.write("given.wasm.minisig", signature);
        }
        install(&env, &second_build()).ok();
        let env = trusting(env, public_key(), true);
        act(&env, "nothing").fails("POLICY_DENIED", &[why]);
        env.line("plugin list").ok().says(why);
    }
}

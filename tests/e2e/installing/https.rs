//! Installing from a URL.

use super::common::*;
use crate::sap::relay::Proxy;

#[test]
fn a_url_installs_with_its_signature_and_updates_and_its_token_is_never_shown() {
    let (env, web) = with_web_server(machine());
    let url = web.serve("/frozen.wasm", FROZEN);
    web.serve("/frozen.wasm.minisig", SIGNATURE.as_bytes());
    plugin(&env, &format!("install {url}?token=secret --yes --key {}", public_key()))
        .ok()
        .says(&url)
        .never_says("secret");
    assert_eq!(web.asked()[0], "/frozen.wasm?token=secret");
    for line in ["list", "inspect frozen", "update frozen"] {
        plugin(&env, line).ok().never_says("secret");
    }
    web.serve("/frozen.wasm", &second_build());
    plugin(&env, "update frozen").fails("POLICY_DENIED", &["altered"]).never_says("secret");
    assert_eq!(running_build(&env), "build-0001");
}

#[test]
fn a_private_authority_must_be_named() {
    let env = machine();
    let web = WebServer::start(&env);
    let line = format!("install {} --yes", web.serve("/frozen.wasm", FROZEN));
    plugin(&env, &line).fails("DOWNLOAD_FAILED", &["ADTBOX_CA_FILE"]);
    plugin(&env.set("ADTBOX_CA_FILE", "company.pem"), &line).ok();
}

#[test]
fn plain_http_is_never_used_even_after_a_redirect() {
    let (env, web) = with_web_server(machine());
    let (url, plain) = (web.serve("/frozen.wasm", FROZEN), format!("{}/frozen.wasm", web.plain_url));
    for source in [&plain, &url.replace("//", "//me:secret@"), "oci:xé://"] {
        plugin(&env, &format!("install {source} --yes"))
            .exits(2)
            .fails("USAGE_ERROR", &["https://"])
            .never_says("secret");
    }
    let moved = web.answer("/moved.wasm", reply(&format!("302 Found\r\nlocation: {plain}"), 0, b""));
    plugin(&env, &format!("install {moved} --yes")).fails("DOWNLOAD_FAILED", &[]);
    assert!(web.asked().iter().all(|path| path == "/moved.wasm"));
}

#[test]
fn a_failed_or_oversized_download_installs_nothing() {
    let (env, web) = with_web_server(machine());
    web.answer("/shaky.wasm.minisig", reply("500 Broken", 0, b""));
    web.serve("/long.wasm.minisig", &vec![b'x'; 1 << 15]);
    let cases = [
        (web.answer("/gone.wasm", reply("404 Not Found", 0, b"")), "404"),
        (web.serve("/shaky.wasm", FROZEN), "500"),
        (web.serve("/long.wasm", FROZEN), "larger than"),
        (web.serve("/huge.wasm", &vec![0; (64 << 20) + 1]), "larger than"),
    ];
    for (url, why) in cases {
        plugin(&env, &format!("install {url}?token=secret --yes"))
            .fails("DOWNLOAD_FAILED", &[why])
            .never_says("secret");
    }
    assert!(installed(&env).is_empty());
}

#[test]
fn a_reference_without_a_registry_is_not_looked_for_anywhere() {
    let env = machine();
    let proxy = Proxy::start(env.sap.address(), Some(502));
    plugin(&env.set("ALL_PROXY", proxy.url()), "install oci://acme/frozen:1 --yes")
        .fails("DOWNLOAD_FAILED", &["names no registry"]);
    assert!(proxy.heads().is_empty());
}

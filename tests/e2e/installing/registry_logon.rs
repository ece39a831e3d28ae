//! Who gets a registry's logon. Web servers stand in for registries, because they show what reached them.

use super::common::*;
use crate::sap::relay::Proxy;
use crate::support::Env;

const MANIFEST: &str = "/v2/acme/frozen/manifests/1";

/// It asks for a Basic logon, and holds nothing.
fn registry(env: &Env) -> WebServer {
    let web = WebServer::start(env);
    web.answer("/v2/", reply("401 Unauthorized\r\nwww-authenticate: Basic realm=\"test\"", 0, b""));
    web
}

fn host(web: &WebServer) -> &str {
    web.plain_url.trim_start_matches("http://")
}

fn with_logon(env: Env) -> Env {
    env.set("ADTBOX_REGISTRY_USER", "ada").set("ADTBOX_REGISTRY_PASSWORD", "registry-secret")
}

fn install_from(web: &WebServer) -> String {
    format!("install oci://{}/acme/frozen:1 --yes", host(web))
}

#[track_caller]
fn got_logon(web: &WebServer) -> bool {
    assert!(!web.heads().is_empty(), "nothing reached it");
    web.heads().iter().any(|head| head.to_lowercase().contains("\nauthorization:"))
}

#[test]
fn only_the_named_registry_gets_it() {
    let env = with_logon(machine());
    let (named, other) = (registry(&env), registry(&env));
    let env = env.set("ADTBOX_REGISTRY_HOST", host(&named));
    plugin(&env, &install_from(&other)).fails("DOWNLOAD_FAILED", &["only to the registry in ADTBOX_REGISTRY_HOST"]);
    plugin(&env, &install_from(&named)).fails("DOWNLOAD_FAILED", &["ADTBOX_REGISTRY_USER"]).never_says("secret");
    assert_eq!((got_logon(&named), got_logon(&other)), (true, false));
}

#[test]
fn neither_a_redirect_nor_a_proxy_takes_it_elsewhere() {
    let env = with_logon(machine());
    let (named, other, proxy) = (registry(&env), registry(&env), Proxy::start(env.sap.address(), Some(502)));
    named.answer(MANIFEST, reply(&format!("307 Moved\r\nlocation: {}{MANIFEST}", other.plain_url), 0, b""));
    let env = env.set("ADTBOX_REGISTRY_HOST", host(&named)).set("HTTP_PROXY", proxy.url());
    plugin(&env, &install_from(&named)).fails("DOWNLOAD_FAILED", &[]);
    assert_eq!((got_logon(&named), got_logon(&other)), (true, false));
    assert!(proxy.heads().is_empty());
}

#[test]
fn a_logon_without_a_proper_host_in_the_environment_goes_nowhere() {
    let env = with_logon(machine());
    let web = registry(&env);
    env.write(".env", format!("ADTBOX_REGISTRY_HOST={}", host(&web)));
    plugin(&env, &install_from(&web)).exits(2).fails("CONFIG_ERROR", &["ADTBOX_REGISTRY_HOST", ".env"]);
    let env = env.set("ADTBOX_REGISTRY_HOST", &web.plain_url);
    plugin(&env, &install_from(&web)).exits(2).fails("CONFIG_ERROR", &["HOST:PORT"]);
    assert!(web.heads().is_empty());
}

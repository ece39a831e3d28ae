//! Trust, client certificates and proxies.

use base64::prelude::{BASE64_STANDARD, Engine};
use rcgen::{BasicConstraints, IsCa, date_time_ymd};

use super::common::*;
use super::relay::{CertificateAuthority, HIDDEN_HOST, Proxy, Relay};
use crate::support::Env;

/// A system with a certificate from a company's own authority, which `company.pem` holds.
fn private_system(name: &str, clients: Option<&CertificateAuthority>) -> (Env, Relay) {
    let (env, company) = (Env::new().writable(), CertificateAuthority::new("Company"));
    env.write("company.pem", company.pem());
    let front = Relay::tls(env.sap.address(), company.issue(name), clients);
    (front.before(env), front)
}

/// FF-9
#[test]
fn an_untrusted_certificate_names_the_ca_option_and_gets_no_password() {
    let (env, _front) = private_system("127.0.0.1", None);
    read(&env).exits(1).fails("SAP_TLS_ERROR", &["ADTBOX_CA_FILE"]);
    assert_eq!(env.sap.requests(), []);
    read(&env.set("SAP_INSECURE", "true")).ok().says("not verified");
}

/// FF-9
#[test]
fn a_private_authority_is_trusted_from_either_file_or_the_system_store() {
    for setting in ["ADTBOX_CA_FILE", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"] {
        let (env, _front) = private_system("127.0.0.1", None);
        update(&env.set(setting, "company.pem"), "ZCL_SCRATCH").ok();
    }
}

/// FF-9
#[test]
fn a_ca_file_adds_to_the_system_store() {
    let (env, _front) = private_system("127.0.0.1", None);
    read(&env.set("SSL_CERT_FILE", "company.pem").set("ADTBOX_CA_FILE", "system.pem")).ok();
}

/// FF-9
#[test]
fn a_pasted_bundle_with_stray_spaces_is_read() {
    let (env, _front) = private_system("127.0.0.1", None);
    let bundle = ["system.pem", "company.pem"].map(|name| std::fs::read_to_string(env.path(name)).unwrap());
    let lines: Vec<_> = bundle.join("subject=Company\n").lines().map(|line| format!("  {line} \r\n")).collect();
    env.write("pasted.pem", format!("\u{feff}{}", lines.concat()));
    read(&env.set("ADTBOX_CA_FILE", "pasted.pem")).ok();
}

/// FF-9
#[test]
fn a_bad_ca_file_is_a_configuration_error() {
    let (env, _front) = private_system("127.0.0.1", None);
    let env = env.set("ADTBOX_CA_FILE", "bad.pem");
    read(&env).exits(2).fails("CONFIG_ERROR", &["ADTBOX_CA_FILE", "bad.pem"]);
    let whole = std::fs::read(env.path("company.pem")).unwrap();
    let not_a_certificate = b"-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    for content in [&b""[..], &whole[..200], not_a_certificate, &[0x30, 0x82, 0x01, 0xff]] {
        env.write("bad.pem", content);
        read(&env).exits(2).fails("CONFIG_ERROR", &["ADTBOX_CA_FILE", "PEM"]);
    }
    assert_eq!(env.sap.requests(), []);
}

/// FF-9
#[test]
fn a_certificate_for_another_host_is_refused() {
    let (env, _front) = private_system(HIDDEN_HOST, None);
    let env = env.set("ADTBOX_CA_FILE", "company.pem");
    read(&env).fails("SAP_TLS_ERROR", &["host name"]);
    assert_eq!(env.sap.requests(), []);
}

/// FF-9
#[test]
fn a_certificate_that_no_ca_file_can_help_does_not_point_to_one() {
    let company = CertificateAuthority::new("Company");
    let cases = [
        (company.issue_with("127.0.0.1", |it| it.not_after = date_time_ymd(2020, 1, 1)), "renewed"),
        (company.issue_with("127.0.0.1", |it| it.is_ca = IsCa::Ca(BasicConstraints::Unconstrained)), "not itself"),
    ];
    for (identity, hint) in cases {
        let env = Env::new().set("ADTBOX_CA_FILE", "company.pem");
        env.write("company.pem", company.pem());
        let front = Relay::tls(env.sap.address(), identity, None);
        let env = front.before(env);
        read(&env).fails("SAP_TLS_ERROR", &[hint]).never_says("ADTBOX_CA_FILE");
        assert_eq!(env.sap.requests(), []);
    }
}

/// ADTBOX_CLIENT_CERT, ADTBOX_CLIENT_KEY
#[test]
fn a_client_certificate_comes_from_one_file_or_two() {
    let users = CertificateAuthority::new("Users");
    let (env, _front) = private_system("127.0.0.1", Some(&users));
    let env = env.set("ADTBOX_CA_FILE", "company.pem");
    read(&env).fails("SAP_TLS_ERROR", &["ADTBOX_CLIENT_CERT"]);

    let (certificate, key) = users.issue("developer");
    env.write("user.crt", certificate.pem());
    env.write("user.key", key.serialize_pem());
    env.write("other.key", users.issue("other").1.serialize_pem());
    env.write("user.pem", key.serialize_pem() + &certificate.pem());
    let env = env.set("ADTBOX_CLIENT_CERT", "user.crt");
    read(&env).exits(2).fails("CONFIG_ERROR", &["private key"]);
    let env = env.set("ADTBOX_CLIENT_KEY", "other.key");
    read(&env).exits(2).fails("CONFIG_ERROR", &["belong together"]);
    assert_eq!(env.sap.requests(), []);

    let env = env.set("ADTBOX_CLIENT_KEY", "user.key");
    read(&env).ok();
    update(&env.unset("ADTBOX_CLIENT_KEY").set("ADTBOX_CLIENT_CERT", "user.pem"), "ZCL_SCRATCH").ok();
}

/// FF-8
#[test]
fn a_host_behind_the_proxy_is_reached_in_either_spelling() {
    for setting in ["HTTP_PROXY", "http_proxy", "ALL_PROXY"] {
        let env = Env::new().writable().set("SAP_URL", format!("http://{HIDDEN_HOST}"));
        let proxy = Proxy::start(env.sap.address(), None);
        let env = env.set(setting, proxy.url());
        update(&env, "ZCL_SCRATCH").ok();
        assert!(env.sap.requests().iter().all(|request| request.header("host") == Some(HIDDEN_HOST)));
    }
}

/// FF-8
#[test]
fn https_goes_through_a_tunnel_that_gets_only_the_proxy_password() {
    for setting in ["HTTPS_PROXY", "https_proxy"] {
        let (env, front) = private_system(HIDDEN_HOST, None);
        let proxy = Proxy::start(front.address, None);
        let env = env.set("SAP_URL", format!("https://{HIDDEN_HOST}")).set("ADTBOX_CA_FILE", "company.pem");
        let env = env.set(setting, format!("http://me:p%40ss@{}", proxy.relay.address));
        read(&env).ok();
        let head = proxy.heads().remove(0);
        assert!(head.starts_with("CONNECT sap.invalid:443") && head.contains(&BASE64_STANDARD.encode("me:p@ss")));
        assert!(env.sap.requests().iter().all(|request| request.header("proxy-authorization").is_none()));
    }
}

/// FF-8
#[test]
fn no_proxy_bypasses_the_proxy_only_for_the_hosts_that_it_covers() {
    let cases = [
        ("NO_PROXY", "127.0.0.1", true),
        ("no_proxy", "other.invalid, 127.0.0.0/8", true),
        ("NO_PROXY", "*", true),
        ("NO_PROXY", "other.invalid", false),
    ];
    for (setting, value, is_bypassed) in cases {
        let env = Env::new();
        let proxy = Proxy::start(env.sap.address(), None);
        read(&env.set("HTTP_PROXY", proxy.url()).set(setting, value)).ok();
        assert_eq!(proxy.heads().is_empty(), is_bypassed, "{setting}={value}");
    }
}

/// FF-8
#[test]
fn errors_say_whether_the_proxy_or_sap_failed_and_hide_its_password() {
    let cases = [
        ("http", None, "SAP_PROXY_ERROR"),
        ("https", None, "SAP_PROXY_ERROR"),
        ("http", Some(407), "SAP_PROXY_ERROR"),
        ("https", Some(407), "SAP_PROXY_ERROR"),
        ("http", Some(502), "SAP_CONNECTION_ERROR"),
    ];
    for (scheme, refusal, code) in cases {
        let (env, front) = private_system(HIDDEN_HOST, None);
        let proxy = Proxy::start(front.address, refusal);
        let url = if refusal.is_some() { proxy.url() } else { dead_url() };
        let env = env.set("SAP_URL", format!("{scheme}://{HIDDEN_HOST}")).set("SAP_VERBOSE", "true");
        let env = env.set("ALL_PROXY", url.replace("//", "//me:proxy-secret@"));
        read(&env).fails(code, &["proxy", url.trim_start_matches("http://")]).never_says("proxy-secret");
    }
}

//! Installing from a real OCI registry, the program that `ADTBOX_TEST_REGISTRY` names.

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::Command;

use serde_json::{Value, json};

use super::common::*;
use crate::support::{Env, Running, wait_until};

const COMPONENT: &str = "application/wasm";
const MINISIG: &str = "application/vnd.adtbox.plugin.minisig";
const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";

struct Registry<'a> {
    env: &'a Env,
    address: SocketAddr,
    _process: Running,
}

impl<'a> Registry<'a> {
    fn start(env: &'a Env) -> Self {
        Self::with(env, "")
    }

    /// All registries of one `env` hold the same content.
    fn with(env: &'a Env, more_config: &str) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let storage = json!({ "filesystem": { "rootdirectory": env.path("registry") } });
        let config = format!("version: 0.1\nstorage: {storage}\nhttp: {}\n{more_config}", json!({ "addr": address }));
        let mut command = Command::new(std::env::var_os("ADTBOX_TEST_REGISTRY").expect("ADTBOX_TEST_REGISTRY"));
        command.env_clear().args(["serve", &env.write("registry.yml", config)]);
        let process = Running::start(command);
        wait_until("the registry listens", || TcpStream::connect(address).is_ok());
        Self { env, address, _process: process }
    }

    /// Gives one header of the reply.
    fn send(&self, request: &str, media_type: &str, body: &[u8], header: &str) -> String {
        let (address, length) = (self.address, body.len());
        let head = format!(
            "{request} HTTP/1.0\r\nhost: {address}\r\ncontent-type: {media_type}\r\ncontent-length: {length}\r\n\r\n"
        );
        let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply.lines().find_map(|line| line.strip_prefix(header)).unwrap_or_else(|| panic!("{reply}")).to_owned()
    }

    fn blob(&self, media_type: &str, content: &[u8]) -> Value {
        let sum = Command::new("sha256sum").arg(self.env.write("blob", content)).output().unwrap().stdout;
        let digest = format!("sha256:{}", String::from_utf8_lossy(&sum[..64]));
        let upload = self.send("POST /v2/acme/frozen/blobs/uploads/", "text/plain", b"", "Location: ");
        self.send(
            &format!("PUT {upload}&digest={digest}"),
            "application/octet-stream",
            content,
            "Docker-Content-Digest: ",
        );
        json!({ "mediaType": media_type, "digest": digest, "size": content.len() })
    }

    /// Gives the source by tag, and by digest.
    fn push(&self, tag: &str, layers: &[(&str, &[u8])]) -> (String, String) {
        let layers: Vec<_> = layers.iter().map(|(media_type, content)| self.blob(media_type, content)).collect();
        let config = self.blob("application/vnd.oci.empty.v1+json", b"{}");
        let manifest =
            json!({ "schemaVersion": 2, "mediaType": MANIFEST, "config": config, "layers": layers }).to_string();
        let digest = self.send(
            &format!("PUT /v2/acme/frozen/manifests/{tag}"),
            MANIFEST,
            manifest.as_bytes(),
            "Docker-Content-Digest: ",
        );
        let name = format!("oci://{}/acme/frozen", self.address);
        (format!("{name}:{tag}"), format!("{name}@{digest}"))
    }
}

#[test]
#[ignore = "needs docker-registry"]
fn an_update_follows_a_tag_and_stays_at_a_digest() {
    let env = machine();
    let registry = Registry::start(&env);
    let (by_tag, by_digest) = registry.push("stable", &[(COMPONENT, FROZEN)]);
    assert_eq!(plugin(&env, &format!("install {by_tag} --yes")).ok().json()["digest"], DIGEST);
    registry.push("stable", &[("application/vnd.wasm.content.layer.v1+wasm", &second_build())]);
    plugin(&env, "update frozen").ok();
    assert_eq!(running_build(&env), "build-0002");
    plugin(&env, &format!("update frozen {by_digest}")).ok();
    assert_eq!(plugin(&env, "update frozen").ok().json()["status"], "unchanged");
    assert_eq!(running_build(&env), "build-0001");
}

#[test]
#[ignore = "needs docker-registry"]
fn the_signature_layer_and_the_digests_are_checked() {
    let env = machine();
    let registry = Registry::start(&env);
    let install = |source: &str| plugin(&env, &format!("install {source} --yes --key {}", public_key()));
    let signature = (MINISIG, SIGNATURE.as_bytes());
    install(&registry.push("unsigned", &[(COMPONENT, FROZEN)]).0).fails("POLICY_DENIED", &["not signed"]);
    install(&registry.push("altered", &[(COMPONENT, &second_build()), signature]).0)
        .fails("POLICY_DENIED", &["altered"]);
    install(&registry.push("hollow", &[signature]).0).fails("DOWNLOAD_FAILED", &[COMPONENT]);
    let (signed, _) = registry.push("signed", &[signature, (COMPONENT, FROZEN)]);
    install(&format!("{signed}-absent")).fails("DOWNLOAD_FAILED", &[]);
    install(&signed).ok().says("signed by");

    let stored = env.path(&format!("registry/docker/registry/v2/blobs/sha256/{}/{DIGEST}/data", &DIGEST[..2]));
    fs::write(stored, second_build()).unwrap();
    plugin(&env, "update frozen").fails("DOWNLOAD_FAILED", &["digest"]);
}

#[test]
#[ignore = "needs docker-registry"]
fn a_private_registry_takes_the_logon_that_is_meant_for_it() {
    const BCRYPT_OF_PASSWORD: &str = "$2b$04$abcdefghijklmnopqrstuu2fZl/x3nh66sAonKfBpDesaK60ZV4zW";
    let (site, env) = (machine(), machine().set("ADTBOX_REGISTRY_USER", "ada"));
    Registry::start(&site).push("1", &[(COMPONENT, FROZEN)]);
    let users = site.write("htpasswd", format!("ada:{BCRYPT_OF_PASSWORD}\n"));
    let private =
        Registry::with(&site, &format!("auth: {}", json!({ "htpasswd": { "realm": "test", "path": users } })));
    let line = format!("install oci://{}/acme/frozen:1 --yes", private.address);

    let env = env.set("ADTBOX_REGISTRY_PASSWORD", "registry-secret").set("ADTBOX_REGISTRY_HOST", "other.invalid");
    plugin(&env, &line).fails("DOWNLOAD_FAILED", &["ADTBOX_REGISTRY_HOST"]);
    let env = env.set("ADTBOX_REGISTRY_HOST", private.address.to_string());
    plugin(&env, &line).ok().never_says("registry-secret");
    assert!(!index(&env).to_string().contains("registry-secret"));
    plugin(&env.set("ADTBOX_REGISTRY_PASSWORD", "wrong-secret"), "update frozen")
        .fails("DOWNLOAD_FAILED", &["ADTBOX_REGISTRY_PASSWORD"])
        .never_says("wrong-secret");
}

//! Variants of the frozen plugin, a web server to fetch them from, and views of the store.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;

use adtbox_manifest::{manifest_section, with_manifest};
use serde_json::{Value, json};

use crate::sap::relay::{CertificateAuthority, Relay};
use crate::support::{Env, Run, Running};

pub const FROZEN: &[u8] = include_bytes!("../../frozen/frozen.wasm");
pub const DIGEST: &str = "a862731856b7d53438b79e87562276ccff63d2c2e2dc2d9a692a3f8c4dfd2128";
pub const SIGNATURE: &str = include_str!("../../frozen/frozen.wasm.minisig");
pub const PUBLIC_KEY_FILE: &str = include_str!("../../frozen/frozen.pub");
pub const TOOL: &str = "Custom_Frozen";
pub const ROUTE: &str = "/sap/zfrozen/status";
pub const STORE: &str = "data/plugins";
pub const INDEX: &str = "data/plugins/installed.json";

pub fn public_key() -> &'static str {
    PUBLIC_KEY_FILE.lines().last().unwrap()
}

/// Nothing is installed, and `frozen.wasm` lies in the working directory.
pub fn machine() -> Env {
    let env = Env::new();
    env.write("frozen.wasm", FROZEN);
    let data = env.path("data");
    env.set("ADTBOX_DATA_DIR", data.to_str().unwrap())
}

pub fn with_frozen() -> Env {
    let env = machine();
    install(&env, FROZEN).ok();
    env
}

/// Runs `adtbox --json plugin ...`.
pub fn plugin(env: &Env, line: &str) -> Run {
    env.line(&format!("--json plugin {line}"))
}

pub fn install(env: &Env, component: &[u8]) -> Run {
    env.write("given.wasm", component);
    plugin(env, "install given.wasm --yes")
}

/// It succeeds only if nothing needs asking.
pub fn update(env: &Env, component: &[u8]) -> Run {
    env.write("next.wasm", component);
    plugin(env, "update frozen next.wasm")
}

pub fn act(env: &Env, action: &str) -> Run {
    env.call(TOOL, json!({ "action": action }))
}

/// Which build answers.
#[track_caller]
pub fn running_build(env: &Env) -> Value {
    act(env, "greet").ok().json()["build"].take()
}

/// The names of the plugins that are not built in.
#[track_caller]
pub fn installed(env: &Env) -> Vec<String> {
    let list = plugin(env, "list").ok().json();
    let own = list["plugins"].as_array().unwrap().iter().filter(|plugin| plugin["source"] != "built in");
    own.map(|plugin| plugin["name"].as_str().unwrap().to_owned()).collect()
}

pub fn index(env: &Env) -> Value {
    serde_json::from_slice(&fs::read(env.path(INDEX)).unwrap()).unwrap()
}

/// Equal lengths keep every offset in the component valid.
pub fn replaced(component: &[u8], old: &str, new: &str) -> Vec<u8> {
    assert_eq!(old.len(), new.len());
    let mut changed = component.to_vec();
    for (at, _) in component.windows(old.len()).enumerate().filter(|(_, bytes)| *bytes == old.as_bytes()) {
        changed[at..at + new.len()].copy_from_slice(new.as_bytes());
    }
    assert!(changed != component, "it holds no {old}");
    changed
}

/// Other code with the same request.
pub fn second_build() -> Vec<u8> {
    replaced(FROZEN, "build-0001", "build-0002")
}

/// Another plugin. The name has six letters, and its tool is `Custom_` and the name in capitals.
pub fn renamed(name: &str) -> Vec<u8> {
    replaced(&replaced(FROZEN, "frozen", name), "Frozen", &name.to_uppercase())
}

pub fn without_manifest() -> Vec<u8> {
    replaced(FROZEN, "adtbox-manifest", "adtbox-replaced")
}

/// The same code, with one value of its manifest replaced.
pub fn declaring(pointer: &str, value: impl Into<Value>) -> Vec<u8> {
    let mut manifest: Value = serde_json::from_slice(manifest_section(FROZEN).unwrap()).unwrap();
    *manifest.pointer_mut(pointer).unwrap() = value.into();
    with_manifest(without_manifest(), manifest.to_string().as_bytes())
}

pub fn wanting_sql() -> Vec<u8> {
    declaring("/tools/0/actions/0/effects", json!(["sql"]))
}

/// Runs adtbox at a terminal, and returns once it has shown the line that holds `last_line`.
pub fn at_terminal(env: &Env, line: &str, last_line: &str) -> Running {
    let (adtbox, mut script) = (env.command(&[]), Command::new("script"));
    let variables = adtbox.get_envs().filter_map(|(name, value)| Some((name, value?)));
    script.env_clear().envs(variables).env("PROGRAM", adtbox.get_program()).current_dir(env.path(""));
    script.args(["--quiet", "--return", "--command", &format!("exec \"$PROGRAM\" {line}"), "/dev/null"]);
    let mut running = Running::start(script);
    while !running.read_line().contains(last_line) {}
    running
}

#[derive(Default)]
struct Site {
    /// Whole HTTP replies, by path.
    replies: BTreeMap<String, Vec<u8>>,
    /// The head of each request.
    heads: Vec<String>,
}

/// Serves files over HTTPS with a private authority's certificate, which `company.pem` holds.
pub struct WebServer {
    site: Arc<Mutex<Site>>,
    front: Relay,
    /// The same files without TLS.
    pub plain_url: String,
}

impl WebServer {
    pub fn start(env: &Env) -> Self {
        let (listener, site) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Site>>::default());
        let (address, company) = (listener.local_addr().unwrap(), CertificateAuthority::new("Company"));
        env.write("company.pem", company.pem());
        let served = site.clone();
        thread::spawn(move || {
            // They stay open, so a reply that is cut short stalls its download.
            let mut connections = Vec::new();
            for mut client in listener.incoming().flatten() {
                let (mut reader, mut head) = (BufReader::new(&client), String::new());
                while reader.read_line(&mut head).unwrap_or(0) > "\r\n".len() {}
                let known = served.lock().unwrap().replies.get(target(&head).split('?').next().unwrap()).cloned();
                served.lock().unwrap().heads.push(head);
                _ = client.write_all(&known.unwrap_or_else(|| reply("404 Not Found", 0, b"")));
                connections.push(client);
            }
        });
        Self {
            site,
            front: Relay::tls(address, company.issue("127.0.0.1"), None),
            plain_url: format!("http://{address}"),
        }
    }

    /// Gives the file's URL.
    pub fn serve(&self, path: &str, content: &[u8]) -> String {
        self.answer(path, reply("200 OK", content.len(), content))
    }

    pub fn answer(&self, path: &str, reply: Vec<u8>) -> String {
        self.site.lock().unwrap().replies.insert(path.to_owned(), reply);
        format!("https://{}{path}", self.front.address)
    }

    pub fn heads(&self) -> Vec<String> {
        self.site.lock().unwrap().heads.clone()
    }

    /// The paths and queries that it was asked for.
    pub fn asked(&self) -> Vec<String> {
        self.heads().iter().map(|head| target(head).to_owned()).collect()
    }
}

fn target(head: &str) -> &str {
    head.split(' ').nth(1).unwrap_or_default()
}

pub fn reply(status: &str, length: usize, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {status}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n").as_bytes(), body].concat()
}

pub fn with_web_server(env: Env) -> (Env, WebServer) {
    let web = WebServer::start(&env);
    (env.set("ADTBOX_CA_FILE", "company.pem"), web)
}

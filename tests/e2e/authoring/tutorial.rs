//! Follows `docs/plugin-tutorial.md` block by block. The word after a block's language says what to do with it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use super::machine::{compile, turn_to_build, with_compilers};
use crate::support::{Env, Mcp, Running, workspace};

struct Reader {
    env: Env,
    folder: PathBuf,
    /// What the last step printed.
    printed: String,
    server: Option<Mcp>,
}

impl Reader {
    fn shell(&self, script: &str) -> Command {
        let adtbox = self.env.command(&[]);
        let variables = adtbox.get_envs().filter_map(|(name, value)| Some((name, value?)));
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).env_clear().envs(variables).current_dir(&self.folder);
        shell
    }

    fn follow(&mut self, info: &str, block: &str) {
        let (step, file) = info.split_once('=').unwrap_or((info, ""));
        let path = self.folder.join(file);
        match step {
            "sh" => {
                self.printed = compile(self.shell(&format!("{block}pwd > \"$HOME/.folder\""))).ok().stdout;
                self.folder = fs::read_to_string(self.env.path(".folder")).unwrap().trim_end().into();
            }
            "sh watch" => {
                let mut watching = Running::start(self.shell(&format!("exec {block}")));
                self.printed.clear();
                while !self.printed.contains(" passed, ") {
                    self.printed += &watching.read_line();
                }
            }
            "text" => block.lines().for_each(|line| assert!(self.printed.contains(line), "{line}\n{}", self.printed)),
            "rust write" => fs::write(path, block).unwrap(),
            "toml append" => fs::write(&path, fs::read_to_string(&path).unwrap() + "\n" + block).unwrap(),
            "rust replace-export" => {
                let old = fs::read_to_string(&path).unwrap();
                let (kept, _) = old.split_once("adtbox_sdk::export!").unwrap();
                fs::write(path, format!("{kept}{block}")).unwrap();
            }
            "json server" => {
                let server = &serde_json::from_str::<Value>(block).unwrap()["mcpServers"]["adtbox"];
                let words = [&server["command"]].into_iter().chain(server["args"].as_array().unwrap());
                let line = words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ");
                self.server = Some(Mcp::connect(Running::start(self.shell(&format!("exec {line}")))));
            }
            "json call" => {
                let (mut server, call) = (self.server.take().unwrap(), serde_json::from_str::<Value>(block).unwrap());
                assert!(server.tools().iter().any(|tool| tool["name"] == call["name"]));
                self.printed = server.request("tools/call", call).to_string();
            }
            "json manifest" => _ = adtbox_manifest::Manifest::parse(block.as_bytes()).unwrap(),
            "python from" => assert!(fs::read_to_string(workspace().join(file)).unwrap().contains(block), "{block}"),
            _ => panic!("nothing checks a block of `{info}`"),
        }
    }
}

#[test]
fn every_step_of_the_tutorial_works() {
    let page = fs::read_to_string(workspace().join("docs/plugin-tutorial.md")).unwrap();
    let env = ["SAP_URL", "SAP_CLIENT", "SAP_USER", "SAP_PASSWORD"].into_iter().fold(with_compilers(), Env::unset);
    let mut reader = Reader { folder: env.path(""), env, printed: String::new(), server: None };
    let _turn = turn_to_build();
    for fenced in page.split("```").skip(1).step_by(2) {
        let (info, block) = fenced.split_once('\n').unwrap();
        reader.follow(info, block);
    }
    reader.env.line("plugin list").ok().says("acme-size");
}

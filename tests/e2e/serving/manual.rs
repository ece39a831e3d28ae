//! The example of docs/server.md.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;

use super::client::VIEWER;
use crate::support::{Env, Running, wait_until, workspace};

#[test]
fn the_example_serves_the_demo_to_curl() {
    let (env, page) = (Env::new(), fs::read_to_string(workspace().join("docs/server.md")).unwrap());
    let blocks: Vec<_> = page.split("```sh\n").skip(1).filter_map(|it| it.split("```").next()).collect();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let start = |script: &str| {
        let (like, mut shell) = (env.command(&[]), Command::new("/bin/sh"));
        let folder = Path::new(env!("CARGO_BIN_EXE_adtbox")).parent().unwrap();
        shell.args(["-ec", script]).current_dir(env.path(""));
        shell.env_clear().envs(like.get_envs().map(|(name, value)| (name, value.unwrap())));
        shell.env("PATH", format!("{}:/usr/bin:/bin", folder.display()));
        shell.env("KEY", VIEWER).env("PORT", address.port().to_string());
        Running::start(shell)
    };
    let server = start(&blocks[0].replace("\nadtbox", "\nexec adtbox"));
    wait_until("it listened", || TcpStream::connect(address).is_ok());
    start(blocks[1]).finish().ok().says("REPORT");
    server.signal("INT");
    server.finish().ok();
}

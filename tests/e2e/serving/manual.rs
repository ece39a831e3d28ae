//! The example of docs/server.md.

use std::net::{TcpListener, TcpStream};

use super::client::VIEWER;
use crate::support::{Env, blocks, page, wait_until};

#[test]
fn the_example_serves_the_demo_to_curl() {
    let text = page("docs/server.md");
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let (env, scripts) = (Env::new().set("KEY", VIEWER).set("PORT", address.port().to_string()), blocks(&text, "sh"));
    let server = env.script(&scripts[0].replace("\nadtbox", "\nexec adtbox"));
    wait_until("it listened", || TcpStream::connect(address).is_ok());
    env.script(scripts[1]).finish().ok().says("REPORT");
    server.signal("INT");
    server.finish().ok();
}

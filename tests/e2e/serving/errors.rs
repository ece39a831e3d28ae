//! Minimal errors, and the details of requests in the log.

use adtbox_sim::{Fault, FaultAction, PASSWORD};

use super::client::*;
use crate::support::Env;

fn locked() -> Env {
    let env = Env::new().writable();
    env.sap.lock_as("COLLEAGUE", "PROG", "ZHELLO");
    env
}

#[test]
fn over_http_the_owner_of_a_lock_is_hidden_unless_that_is_switched_off() {
    let hidden = Server::start(with_keys(locked())).call(DEVELOPER, "SAPWrite", delete());
    assert_eq!(code_of(&hidden), "OBJECT_LOCKED");
    assert!(!hidden.to_string().contains("COLLEAGUE"), "{hidden:#}");
    assert!(
        ["SAP answered 403", "SM12", "ARC1_MINIMAL_ERRORS"].iter().all(|it| text_of(&hidden).contains(it)),
        "{hidden:#}"
    );
    let server = Server::start(with_keys(locked()).set("ARC1_MINIMAL_ERRORS", "false"));
    assert!(text_of(&server.call(DEVELOPER, "SAPWrite", delete())).contains("COLLEAGUE"));
}

#[test]
fn on_stdio_and_the_command_line_it_is_hidden_only_when_asked() {
    assert!(text_of(&locked().mcp().call("SAPWrite", delete())).contains("COLLEAGUE"));
    with_keys(locked()).call("SAPWrite", delete()).fails("OBJECT_LOCKED", &["COLLEAGUE"]);
    let env = locked().set("ARC1_MINIMAL_ERRORS", "true");
    assert!(!env.mcp().call("SAPWrite", delete()).to_string().contains("COLLEAGUE"));
    env.call("SAPWrite", delete()).fails("OBJECT_LOCKED", &["[hidden]"]).never_says("COLLEAGUE");
}

#[test]
fn every_line_of_a_message_is_hidden_but_no_refusal_of_adtbox() {
    let server = Server::start(with_keys(Env::new()));
    let body = "No \"authorization\":\nS_DEVELOP for request A4HK900123".to_owned();
    server.env.sap.inject(Fault::on("GET", "zhello", FaultAction::Reply { status: 400, headers: Vec::new(), body }));
    let result = server.call(VIEWER, "SAPRead", hello()).to_string();
    assert!(
        result.contains("SAP answered 400") && !result.contains("S_DEVELOP") && !result.contains("A4HK9"),
        "{result}"
    );
    let refused = server.call(ADMIN, "SAPWrite", delete());
    assert!(text_of(&refused).contains("allowWrites=false") && !text_of(&refused).contains("MINIMAL"), "{refused:#}");
}

/// SET-35
#[test]
fn http_debug_adds_headers_and_sizes_but_no_content_or_secret() {
    let last_request = |env: Env| {
        let server = Server::start(with_keys(env));
        server.reads(VIEWER);
        assert!(!server.log().contains(PASSWORD) && !server.log().to_uppercase().contains("REPORT Z"));
        server.events("http_request").into_iter().rfind(|event| event["path"].to_string().contains("/source/")).unwrap()
    };
    assert!(last_request(Env::new())["responseHeaders"].is_null());
    let event = last_request(Env::new().set("ARC1_LOG_HTTP_DEBUG", "true"));
    assert!(event["responseHeaders"]["content-type"].as_str().unwrap().starts_with("text/plain"));
    assert!(event["requestHeaders"].is_object() && event["responseBody"].as_str().unwrap().starts_with("[REDACTED "));
    assert!(!event.to_string().to_lowercase().contains("cookie"), "{event:#}");
}

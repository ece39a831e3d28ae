//! Origins, hosts and the headers that protect a browser.

use super::client::*;
use crate::support::Env;

const ALLOWED: &str = "https://app.invalid";
const ALLOW_ORIGIN: &str = "access-control-allow-origin";

fn read_with(server: &Server, headers: &[(&str, &str)]) -> Reply {
    let key = bearer(VIEWER);
    server.request("POST /mcp", &[headers, &[("authorization", key.as_str())]].concat(), &call_of("SAPRead", hello()))
}

#[test]
fn a_page_of_another_origin_reaches_nothing() {
    let server = Server::start(with_keys(Env::new()).set("ARC1_ALLOWED_ORIGINS", "HTTPS://App.invalid:443/"));
    for origin in
        ["https://other.invalid", "http://app.invalid", "https://app.invalid:444", "https://app.invalid.x", "null"]
    {
        let reply = read_with(&server, &[("origin", origin)]).is(403, "ARC1_ALLOWED_ORIGINS");
        assert_eq!(reply.header(ALLOW_ORIGIN), None);
        assert_eq!(server.events("cors_rejected").pop().unwrap()["origin"], origin);
    }
    assert_eq!(server.env.sap.requests(), []);

    let asked = [("origin", ALLOWED), ("access-control-request-headers", "authorization,mcp-name")];
    let preflight = server.request("OPTIONS /mcp", &asked, "").is(200, "");
    assert_eq!(preflight.header(ALLOW_ORIGIN), Some(ALLOWED));
    assert_eq!(preflight.header("access-control-allow-headers"), Some("authorization,mcp-name"));
    assert_eq!(read_with(&server, &[("origin", ALLOWED)]).is(200, "result").header(ALLOW_ORIGIN), Some(ALLOWED));
    let challenge = server.request("POST /mcp", &[("origin", ALLOWED)], &ping()).is(401, "");
    assert!(challenge.header("access-control-expose-headers").unwrap().contains("www-authenticate"));
    read_with(&server, &[("origin", &format!("http://{}", server.address))]).is(200, "result");
}

#[test]
fn an_open_server_does_not_answer_to_a_name_that_was_pointed_at_it() {
    let open = over_http(Env::new()).set("ARC1_ALLOW_HTTP_NO_AUTH", "true");
    let server = Server::start(open.set("ARC1_PUBLIC_URL", "https://adtbox.invalid/team"));
    for host in ["rebound.invalid", "localhost.rebound.invalid", "127.0.0.1.rebound.invalid", ""] {
        read_with(&server, &[("host", host), ("origin", &format!("http://{host}"))]).is(403, "ADTBOX_ALLOWED_HOSTS");
    }
    assert_eq!(server.env.sap.requests(), []);
    for host in ["localhost:8080", "[::1]:8080", "ADTBOX.invalid"] {
        read_with(&server, &[("host", host)]).is(200, "result");
    }
}

#[test]
fn with_keys_only_a_list_restricts_the_host() {
    read_with(&Server::start(with_keys(Env::new())), &[("host", "any.invalid")]).is(200, "result");
    let server = Server::start(with_keys(Env::new()).set("ADTBOX_ALLOWED_HOSTS", "Team.invalid"));
    read_with(&server, &[("host", "any.invalid")]).is(403, "any.invalid");
    read_with(&server, &[("host", "team.invalid:8080")]).is(200, "result");
    server.request("GET /health", &[("host", "any.invalid")], "").is(200, "ok");
}

/// SET-27
#[test]
fn every_reply_has_the_security_headers() {
    let server = Server::start(with_keys(Env::new()));
    let replies =
        [server.get("/health", ""), server.get("/nowhere", ""), server.post("", ""), server.post(VIEWER, &ping())];
    for (reply, status) in replies.iter().zip([200, 404, 401, 200]) {
        assert_eq!((reply.status, reply.header("x-content-type-options")), (status, Some("nosniff")));
        assert!(reply.header("content-security-policy").unwrap().contains("frame-ancestors 'none'"));
        assert!(reply.header("strict-transport-security").is_some() && reply.header("referrer-policy").is_some());
    }
}

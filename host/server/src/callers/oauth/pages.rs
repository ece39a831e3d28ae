//! The two pages that a user can see while signing in.

use axum::http::StatusCode;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse, Response};
use url::{Position, Url};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'";
const STYLE: &str = ":root{color-scheme:light dark}\
    body{font:1rem/1.5 system-ui,sans-serif;max-width:34rem;margin:4rem auto;padding:0 1rem;overflow-wrap:anywhere}\
    a{display:inline-block;padding:.5rem 1.5rem;border-radius:.4rem;background:#0a58ca;color:#fff;text-decoration:none}";

pub(super) fn consent(client: Option<&str>, redirect: &Url, onward: &Url) -> Response {
    let client = escaped(client.unwrap_or("(no name)"));
    let (place, onward) = (escaped(&redirect[..Position::BeforePath]), escaped(onward.as_str()));
    let body = format!(
        "<p>An application that calls itself <b><bdi>{client}</bdi></b> asks to work in the SAP system with your rights.\
         <p>The access will go to <b>{place}</b>.\
         <p>Go on only if you have just started this sign-in yourself, and know that address. Otherwise close this page.\
         <p><a href=\"{onward}\">Allow and sign in</a>"
    );
    page(StatusCode::OK, "Allow access?", &body)
}

pub(super) struct Failed(pub &'static str);

impl IntoResponse for Failed {
    fn into_response(self) -> Response {
        page(StatusCode::BAD_REQUEST, "Sign-in failed", &format!("<p>{}<p>Start again from your MCP client.", self.0))
    }
}

fn page(status: StatusCode, title: &str, body: &str) -> Response {
    let html = format!(
        "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\
         <title>{title}</title><style>{STYLE}</style><h1>{title}</h1>{body}"
    );
    (status, [(CONTENT_SECURITY_POLICY, POLICY)], Html(html)).into_response()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

//! Dynamic client registration (RFC 7591), and where each client may have a user sent.

use std::sync::Arc;

use adtbox_runtime::audit::{Event, Level};
use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Failure, Proxy, now};
use crate::callers::provider::is_loopback;

pub(super) const AUTH_METHODS: [&str; 3] = ["client_secret_post", "client_secret_basic", "none"];
const ID_PREFIX: &str = "arc1-";
/// The id travels in URLs.
const MAX_ID_BYTES: usize = 2048;
const APP_SCHEMES: &[&str] = &["claude", "cursor", "vscode", "vscode-insiders"];
/// The HTTPS hosts open to a client that uses the binding's own id and secret. A dot stands for any subdomain.
const BINDING_HOSTS: &[&str] = &[
    ".hana.ondemand.com",
    ".applicationstudio.cloud.sap",
    "claude.ai",
    "callback.mistral.ai",
    "global.consent.azure-apim.net",
];

/// What a registered client's id holds, under ARC-1's names.
#[derive(Serialize, Deserialize)]
pub(super) struct Registration {
    #[serde(rename = "v")]
    version: u8,
    #[serde(rename = "iat")]
    issued_at: i64,
    #[serde(rename = "ru")]
    redirect_uris: Vec<String>,
    #[serde(rename = "am", skip_serializing_if = "Option::is_none")]
    auth_method: Option<String>,
    #[serde(rename = "cn", skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

pub(super) struct Client {
    pub id: String,
    /// A public client has none.
    pub secret: Option<String>,
    /// The binding's own client has none.
    pub registration: Option<Registration>,
}

#[derive(Deserialize)]
pub(super) struct Application {
    redirect_uris: Vec<String>,
    token_endpoint_auth_method: Option<String>,
    client_name: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Registered {
    client_id: String,
    client_id_issued_at: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    client_secret: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    client_secret_expires_at: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    client_name: Option<String>,
    redirect_uris: Vec<String>,
    token_endpoint_auth_method: String,
    grant_types: [&'static str; 2],
    response_types: [&'static str; 1],
}

pub(super) async fn register(
    State(proxy): State<Arc<Proxy>>,
    application: Result<Json<Application>, JsonRejection>,
) -> Result<(StatusCode, Json<Registered>), Failure> {
    let bad = |why| Failure("invalid_client_metadata", why);
    let Json(application) = application.map_err(|_| bad("the body must be JSON with `redirect_uris`"))?;
    let Application { redirect_uris, token_endpoint_auth_method, client_name } = application;
    if redirect_uris.is_empty() || !redirect_uris.iter().all(|uri| redirect_url(uri).is_some()) {
        let why = "each redirect URI must be HTTPS, HTTP on loopback, or that of a known editor";
        return Err(Failure("invalid_redirect_uri", why));
    }
    let method = token_endpoint_auth_method.unwrap_or_else(|| AUTH_METHODS[0].to_owned());
    if !AUTH_METHODS.contains(&method.as_str()) {
        return Err(bad("that `token_endpoint_auth_method` is not supported"));
    }
    let (issued_at, name) = (now(), client_name.map(|name| format!("{name:.100}")));
    let registration = Registration { version: 1, issued_at, redirect_uris, auth_method: Some(method.clone()), name };
    let client_id = format!("{ID_PREFIX}{}", proxy.client_ids.close(&registration));
    if client_id.len() > MAX_ID_BYTES {
        return Err(bad("the redirect URIs are too many or too long"));
    }
    let event = Event::OauthClientRegistered {
        registered_client_id: &client_id,
        client_name: registration.name.as_deref(),
        redirect_uri_count: registration.redirect_uris.len(),
        id_bytes: client_id.len(),
    };
    proxy.audit.emit(Level::Info, &event);
    let client_secret = proxy.secret_of(&client_id, &registration);
    let expiry = proxy.client_life.map_or(0, |life| issued_at + i64::from(life));
    let registered = Registered {
        client_id,
        client_id_issued_at: issued_at,
        client_secret_expires_at: client_secret.is_some().then_some(expiry),
        client_secret,
        client_name: registration.name,
        redirect_uris: registration.redirect_uris,
        token_endpoint_auth_method: method,
        grant_types: ["authorization_code", "refresh_token"],
        response_types: ["code"],
    };
    Ok((StatusCode::CREATED, Json(registered)))
}

impl Proxy {
    pub(super) fn client(&self, id: &str) -> Result<Client, Failure> {
        if id == self.binding.client_id {
            let secret = Some(self.binding.client_secret.expose_secret().to_owned());
            return Ok(Client { id: id.to_owned(), secret, registration: None });
        }
        let registration = self.registration(id).map_err(|reason| {
            let event = Event::OauthClientLookupFailed { registered_client_id: &format!("{id:.200}"), reason };
            self.audit.emit(if reason == "expired" { Level::Info } else { Level::Warn }, &event);
            Failure("invalid_client", "the client is not registered, or no longer")
        })?;
        Ok(Client { id: id.to_owned(), secret: self.secret_of(id, &registration), registration: Some(registration) })
    }

    fn registration(&self, id: &str) -> Result<Registration, &'static str> {
        let registration: Registration = self.client_ids.open(id.strip_prefix(ID_PREFIX).ok_or("unknown_prefix")?)?;
        match self.client_life {
            _ if registration.version != 1 => Err("invalid_payload"),
            Some(life) if now() - registration.issued_at > i64::from(life) => Err("expired"),
            _ => Ok(registration),
        }
    }

    fn secret_of(&self, id: &str, registration: &Registration) -> Option<String> {
        (registration.auth_method.as_deref() != Some("none")).then(|| self.client_ids.derive(&format!("secret:{id}")))
    }

    /// Where the user goes after signing in. A client with one registered URI need not name it.
    pub(super) fn redirect_of(&self, client: &Client, asked: Option<&str>) -> Result<Url, Failure> {
        let registered = client.registration.as_ref().map(|registration| registration.redirect_uris.as_slice());
        let only = registered.filter(|uris| uris.len() == 1).map(|uris| uris[0].as_str());
        let asked = asked.or(only).unwrap_or_default();
        let allowed = redirect_url(asked).filter(|url| match registered {
            Some(uris) => uris.iter().filter_map(|uri| redirect_url(uri)).any(|uri| portless(&uri) == portless(url)),
            None => url.scheme() != "https" || url.host_str().is_some_and(is_binding_host),
        });
        let shown = format!("{asked:.300}");
        let (registered_client_id, redirect_uri) = (client.id.as_str(), shown.as_str());
        if allowed.is_none() {
            self.audit.emit(Level::Warn, &Event::OauthRedirectUriRejected { registered_client_id, redirect_uri });
        } else if registered.is_none() {
            self.audit.emit(Level::Info, &Event::OauthRedirectUriRegistered { registered_client_id, redirect_uri });
        }
        allowed.ok_or(Failure("invalid_request", "that redirect URI is not allowed for this client"))
    }
}

fn redirect_url(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok().filter(|url| !url.authority().contains('@') && url.fragment().is_none())?;
    let is_safe = match url.scheme() {
        "https" => true,
        "http" => is_loopback(&url),
        scheme => APP_SCHEMES.contains(&scheme),
    };
    is_safe.then_some(url)
}

/// RFC 8252: a program on the user's machine takes whichever port is free.
fn portless(url: &Url) -> Url {
    let mut url = url.clone();
    if url.scheme() == "http" {
        _ = url.set_port(None);
    }
    url
}

fn is_binding_host(host: &str) -> bool {
    BINDING_HOSTS.iter().any(|allowed| host == *allowed || allowed.starts_with('.') && host.ends_with(allowed))
}

//! The documents that tell a client where to sign in. Their URLs never come from a request.

use adtbox_policy::Scope;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::Server;

const RESOURCE: &str = "/.well-known/oauth-protected-resource";
const AUTHORIZATION_SERVER: &str = "/.well-known/oauth-authorization-server";

impl Server {
    pub(super) fn resource_metadata_url(&self) -> Option<String> {
        self.authorization_server().map(|_| format!("{}{RESOURCE}/mcp", self.base()))
    }

    /// With the scopes to ask it for.
    fn authorization_server(&self) -> Option<(String, Vec<String>)> {
        if let Some(proxy) = &self.oauth {
            return Some((proxy.issuer(), Scope::ALL.iter().map(|scope| scope.as_str().to_owned()).collect()));
        }
        let oidc = self.settings.callers.oidc.as_ref().filter(|oidc| oidc.discovery)?;
        Some((oidc.issuer.clone(), oidc.advertised_scopes.clone()))
    }
}

/// The RFCs put a public URL's path after the well-known name, and a proxy that removes it leaves none.
pub(super) fn routes(server: &Server) -> Router {
    let Some((issuer, scopes)) = server.authorization_server() else { return Router::new() };
    // RFC 9728.
    let mut resource = json!({
        "resource": format!("{}/mcp", server.base()),
        "authorization_servers": [issuer],
        "bearer_methods_supported": ["header"],
        "resource_name": server.identity.name,
    });
    if !scopes.is_empty() {
        resource["scopes_supported"] = scopes.into();
    }
    let prefix = server.public_url.path().trim_end_matches('/');
    let mut documents: Vec<(String, Value)> =
        ["", "/mcp", &format!("{prefix}/mcp")].map(|end| (format!("{RESOURCE}{end}"), resource.clone())).into();
    if let Some(proxy) = &server.oauth {
        documents.extend(["", prefix].map(|end| (format!("{AUTHORIZATION_SERVER}{end}"), proxy.metadata())));
    }
    documents.dedup();
    documents.into_iter().fold(Router::new().without_v07_checks(), |router, (path, document)| {
        router.route(&path, get(move || std::future::ready(Json(document.clone()))))
    })
}

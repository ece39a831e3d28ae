//! Who is calling: a bearer token goes through a chain of authenticators and becomes a [`Caller`].

mod api_keys;
mod jwt;
mod key_set;
pub(crate) mod oauth;
mod oidc;
mod provider;
mod xsuaa;

use std::sync::Arc;

use adtbox_adt::{Error, Result, code};
use adtbox_policy::{Layer, PackageAllowlist, Scope, Scopes};
use adtbox_runtime::audit::Audit;
use adtbox_sap::NamedFile;
use futures_util::future::BoxFuture;
use jiff::Timestamp;
use secrecy::SecretString;
use serde::Serialize;

pub use self::api_keys::ApiKey;
use self::api_keys::ApiKeys;
pub use self::oidc::OidcSettings;
pub use self::provider::provider_url;
pub use self::xsuaa::{XsuaaBinding, XsuaaSettings};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AuthMode {
    /// The server was told to run without authentication.
    None,
    ApiKey,
    Oidc,
    Xsuaa,
}

#[derive(Clone, Debug)]
pub struct Caller {
    /// The same across restarts and replicas, and never that of another caller. Limits count by it.
    pub user_id: String,
    /// What the audit log calls it.
    pub name: String,
    pub email: Option<String>,
    /// The OAuth client that the token was issued to, or `api-key:PROFILE`.
    pub client_id: Option<String>,
    pub scopes: Scopes,
    /// The packages that it may change, if the server allows them too.
    pub packages: PackageAllowlist,
    pub mode: AuthMode,
    pub expires_at: Option<Timestamp>,
    /// The bearer token, if it is a JWT.
    pub jwt: Option<SecretString>,
}

impl Caller {
    /// One that only its scopes bind.
    pub fn new(mode: AuthMode, user_id: String, name: String, scopes: Scopes) -> Self {
        let packages = PackageAllowlist::all();
        Self { user_id, name, email: None, client_id: None, scopes, packages, mode, expires_at: None, jwt: None }
    }

    pub fn layer(&self) -> Layer {
        Layer::caller(self.scopes.clone(), self.packages.clone())
    }
}

pub trait Authenticator: Send + Sync {
    /// Nothing for a token that is not of its kind. An error has the code `UNAUTHENTICATED` or `SERVER_UNAVAILABLE`.
    fn authenticate<'a>(&'a self, bearer: &'a str) -> BoxFuture<'a, Result<Option<Arc<Caller>>>>;
}

pub struct CallerSettings {
    pub keys: Vec<ApiKey>,
    pub oidc: Option<OidcSettings>,
    pub xsuaa: Option<XsuaaSettings>,
    /// Trusted beside the system's roots, for identity providers.
    pub ca_files: Vec<NamedFile>,
}

impl CallerSettings {
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.oidc.is_none() && self.xsuaa.is_none()
    }
}

pub(crate) enum Callers {
    Anyone(Arc<Caller>),
    Chain(Vec<Box<dyn Authenticator>>),
}

impl Callers {
    pub fn new(settings: &CallerSettings, audit: &Audit) -> Result<Self> {
        if settings.is_empty() {
            let anyone =
                Caller::new(AuthMode::None, "anonymous".into(), "anonymous".into(), Scopes(vec![Scope::Admin]));
            return Ok(Self::Anyone(Arc::new(anyone)));
        }
        let mut chain: Vec<Box<dyn Authenticator>> = vec![Box::new(ApiKeys::new(&settings.keys))];
        if let Some(oidc) = &settings.oidc {
            chain.push(Box::new(oidc::authenticator(oidc, &settings.ca_files, audit)?));
        }
        if let Some(xsuaa) = &settings.xsuaa {
            chain.push(Box::new(xsuaa::authenticator(&xsuaa.binding, &settings.ca_files, audit)?));
        }
        Ok(Self::Chain(chain))
    }

    pub async fn identify(&self, bearer: Option<&str>) -> Result<Arc<Caller>> {
        let chain = match self {
            Self::Anyone(caller) => return Ok(caller.clone()),
            Self::Chain(chain) => chain,
        };
        let bearer = bearer.ok_or_else(|| {
            Error::new(code::UNAUTHENTICATED, "the request has no token")
                .with_hint("send a key or token as `Authorization: Bearer TOKEN`")
        })?;
        for authenticator in chain {
            if let Some(caller) = authenticator.authenticate(bearer).await? {
                return Ok(caller);
            }
        }
        Err(invalid_token("is no key of this server, and from no issuer that it trusts"))
    }
}

pub(crate) fn invalid_token(why: &str) -> Error {
    Error::new(code::UNAUTHENTICATED, format!("the token {why}"))
        .with_hint("it may have expired or been revoked; sign in again, or ask for a new key")
}

//! Access tokens of SAP's XSUAA, for the one tenant that the application is bound in.

use adtbox_adt::Result;
use adtbox_policy::{Scope, Scopes};
use adtbox_runtime::audit::Audit;
use adtbox_sap::NamedFile;
use jsonwebtoken::{Algorithm, Validation};
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use super::jwt::{Claims, Issuer, Verifier, Words};
use super::key_set::{KeySet, KeySource};
use super::{AuthMode, Caller, invalid_token, provider, provider_url};

/// SAP's libraries allow for this difference between the clocks.
const CLOCK_TOLERANCE: u64 = 60;

pub struct XsuaaSettings {
    pub binding: XsuaaBinding,
    /// For the ids of registered clients. The binding's secret serves if there is none.
    pub signing_secret: Option<SecretString>,
    /// The seconds for which such an id is valid, unless it is for ever.
    pub client_life: Option<u32>,
}

#[derive(Clone)]
pub struct XsuaaBinding {
    pub(super) url: Url,
    pub(super) client_id: String,
    pub(super) client_secret: SecretString,
    /// `xsappname`, which begins each of the application's scopes.
    pub(super) application: String,
    zone: String,
}

impl XsuaaBinding {
    /// The error says what is wrong with `VCAP_SERVICES`, and shows none of it.
    pub fn find(services: &str) -> Result<Self, String> {
        let services: Value = serde_json::from_str(services).map_err(|_| "is not JSON")?;
        let credentials = services["xsuaa"][0].get("credentials").ok_or("has no `xsuaa` binding")?;
        let field = |name: &str| {
            let given = credentials[name].as_str().filter(|value| !value.is_empty());
            given.map(String::from).ok_or_else(|| format!("has an `xsuaa` binding without `{name}`"))
        };
        Ok(Self {
            url: provider_url(&field("url")?)
                .map_err(|problem| format!("has an `xsuaa` binding whose `url` {problem}"))?,
            client_id: field("clientid")?,
            client_secret: field("clientsecret")?.into(),
            application: field("xsappname")?,
            zone: field("zoneid").or_else(|_| field("tenantid")).or_else(|_| field("identityzoneid"))?,
        })
    }

    pub(super) fn endpoint(&self, path: &str) -> Url {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{path}", self.url.path().trim_end_matches('/')));
        url
    }

    /// XSUAA derives audiences from scopes, so each counts up to its first dot. The client that got the token is
    /// one too, and a broker's clone has the broker's name after a bar.
    fn is_addressed(&self, claims: &Claims) -> bool {
        let named = claims.aud.as_ref().map(Words::all).filter(|named| !named.is_empty());
        let named = named.or_else(|| claims.scope.as_ref().map(Words::all)).unwrap_or_default();
        let applications = named.into_iter().filter_map(|audience| audience.split('.').next());
        applications.chain(claims.azp.as_deref()).any(|audience| {
            let broker = audience.rsplit_once('|').map(|(_, broker)| broker).filter(|broker| broker.contains("!b"));
            [self.client_id.as_str(), self.application.as_str()]
                .into_iter()
                .any(|own| own == audience || Some(own) == broker)
        })
    }
}

pub(super) fn authenticator(
    binding: &XsuaaBinding,
    ca_files: &[NamedFile],
    audit: &Audit,
) -> Result<Verifier<XsuaaBinding>> {
    let keys =
        KeySet::start(KeySource::At(binding.endpoint("token_keys")), provider::client(&binding.url, ca_files)?, audit);
    Ok(Verifier::new(binding.clone(), keys))
}

impl Issuer for XsuaaBinding {
    /// Its `iss` varies, and tenants can share a signing key, so the zone is what tells.
    fn may_have_issued(&self, claims: &Claims) -> bool {
        claims.zid.as_ref() == Some(&self.zone)
    }

    fn demand(&self, validation: &mut Validation) {
        validation.algorithms = vec![Algorithm::RS256];
        validation.leeway = CLOCK_TOLERANCE;
        validation.validate_aud = false;
    }

    fn caller(&self, claims: &Claims) -> Result<Caller> {
        if !self.is_addressed(claims) {
            return Err(invalid_token("is for another audience"));
        }
        if claims.jti.as_ref().is_some_and(|id| id.ends_with("-r")) {
            return Err(invalid_token("is a refresh token"));
        }
        let (subject, name) = claims.subject_and_name()?;
        let granted = claims.scope.as_ref().map(Words::all).unwrap_or_default().into_iter();
        let own = granted.filter_map(|scope| scope.strip_prefix(self.application.as_str())?.strip_prefix('.'));
        let scopes = Scopes(own.filter_map(Scope::parse).collect());
        Ok(Caller {
            email: claims.email.clone(),
            client_id: claims.client().cloned(),
            ..Caller::new(AuthMode::Xsuaa, format!("xsuaa:{}#{subject}", self.zone), name, scopes)
        })
    }
}

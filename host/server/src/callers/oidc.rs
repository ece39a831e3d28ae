//! Access tokens of an OpenID provider.

use adtbox_adt::{Error, Result};
use adtbox_policy::{Scope, Scopes};
use adtbox_runtime::audit::Audit;
use adtbox_sap::NamedFile;
use jsonwebtoken::Validation;

use super::jwt::{Claims, Issuer, Verifier, Words};
use super::key_set::{KeySet, KeySource};
use super::{AuthMode, Caller, provider, provider_url};

#[derive(Clone)]
pub struct OidcSettings {
    pub issuer: String,
    pub audience: String,
    /// In seconds.
    pub clock_tolerance: u32,
    /// Whether protected-resource metadata names the issuer.
    pub discovery: bool,
    pub advertised_scopes: Vec<String>,
}

pub(super) fn authenticator(
    settings: &OidcSettings,
    ca_files: &[NamedFile],
    audit: &Audit,
) -> Result<Verifier<OidcSettings>> {
    let client = provider::client(&provider_url(&settings.issuer).map_err(Error::config)?, ca_files)?;
    Ok(Verifier::new(settings.clone(), KeySet::start(KeySource::OfIssuer(settings.issuer.clone()), client, audit)))
}

impl Issuer for OidcSettings {
    fn may_have_issued(&self, claims: &Claims) -> bool {
        claims.iss.as_ref() == Some(&self.issuer)
    }

    fn demand(&self, validation: &mut Validation) {
        validation.leeway = self.clock_tolerance.into();
        validation.set_issuer(&[&self.issuer]);
        validation.set_audience(&[&self.audience]);
        validation.set_required_spec_claims(&["exp", "iss", "aud"]);
    }

    fn caller(&self, claims: &Claims) -> Result<Caller> {
        let (subject, name) = claims.subject_and_name()?;
        let granted = claims.scope.as_ref().or(claims.scp.as_ref()).map(Words::all).unwrap_or_default();
        let scopes = Scopes(granted.into_iter().filter_map(Scope::parse).collect());
        Ok(Caller {
            email: claims.email.clone(),
            client_id: claims.client().cloned(),
            // A subject is unique only for its issuer, and a server may be given another one.
            ..Caller::new(AuthMode::Oidc, format!("oidc:{}#{subject}", self.issuer), name, scopes)
        })
    }
}

//! The settings that say who may call a server over HTTP.

use adtbox_adt::{Error, Result};
use adtbox_policy::{PROFILES, Profile};
use adtbox_server::callers::{ApiKey, CallerSettings, OidcSettings, XsuaaBinding, XsuaaSettings, provider_url};
use secrecy::ExposeSecret;

use super::{Settings, split_list, table};

const SHORT_SECRET: usize = 16;
const MAX_CLOCK_TOLERANCE: u32 = 3600;
const CLIENT_LIFE: (u32, u32) = (60, 90 * 24 * 60 * 60);

impl Settings {
    pub(super) fn callers(&self) -> Result<CallerSettings> {
        let callers = CallerSettings {
            keys: self.api_keys()?,
            oidc: self.oidc()?,
            xsuaa: self.xsuaa()?,
            ca_files: self.ca_files(),
        };
        match (callers.is_empty(), self.boolean(&table::ALLOW_HTTP_NO_AUTH)?) {
            (true, false) => {
                return Err(Error::config("the HTTP server has no authentication").with_hint(
                    "set ARC1_API_KEYS, SAP_OIDC_ISSUER or SAP_XSUAA_AUTH; \
                     ARC1_ALLOW_HTTP_NO_AUTH=true lets anyone who reaches it act as the SAP user",
                ));
            }
            (true, true) => {
                self.warn("the HTTP server has no authentication: anyone who reaches it acts as the SAP user".into())
            }
            (false, _) => {}
        }
        Ok(callers)
    }

    /// An entry is named by its position, since any part of it may be the key.
    fn api_keys(&self) -> Result<Vec<ApiKey>> {
        let Some(text) = self.secret(&table::API_KEYS)? else { return Ok(Vec::new()) };
        let profiles = PROFILES.iter().map(|profile| profile.name).collect::<Vec<_>>().join(", ");
        let hint = format!("write each entry as KEY:PROFILE, with one of {profiles}");
        let mut keys: Vec<ApiKey> = Vec::new();
        for (position, entry) in (1..).zip(split_list(text.expose_secret())) {
            let bad = |problem: &str| {
                self.invalid(&table::API_KEYS, &format!("cannot be used: entry {position} {problem}")).with_hint(&hint)
            };
            let (key, profile) = entry.rsplit_once(':').ok_or_else(|| bad("has no profile"))?;
            let profile =
                Profile::named(&profile.trim().to_ascii_lowercase()).ok_or_else(|| bad("has an unknown profile"))?;
            let key = key.trim();
            if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
                return Err(bad("needs a key of ASCII characters without spaces"));
            }
            if key.starts_with("${") {
                return Err(bad("holds a reference that nothing has resolved"));
            }
            if keys.iter().any(|earlier| earlier.key.expose_secret() == key) {
                return Err(bad("repeats an earlier key"));
            }
            if key.len() < SHORT_SECRET {
                self.warn(format!(
                    "key {position} of ARC1_API_KEYS is short enough to guess; try `openssl rand -hex 32`"
                ));
            }
            keys.push(ApiKey { key: key.into(), profile });
        }
        if keys.is_empty() {
            return Err(self.invalid(&table::API_KEYS, "holds only commas").with_hint(hint));
        }
        Ok(keys)
    }

    fn oidc(&self) -> Result<Option<OidcSettings>> {
        let Some(issuer) = self.text(&table::OIDC_ISSUER) else {
            return match [&table::OIDC_AUDIENCE, &table::OIDC_SCOPES].into_iter().find(|setting| self.is_set(setting)) {
                Some(setting) => Err(self.invalid(setting, "is set, but SAP_OIDC_ISSUER is not")),
                None => Ok(None),
            };
        };
        provider_url(issuer).map_err(|problem| self.invalid(&table::OIDC_ISSUER, problem))?;
        let audience = self.text(&table::OIDC_AUDIENCE).ok_or_else(|| {
            self.invalid(&table::OIDC_ISSUER, "is set, but SAP_OIDC_AUDIENCE is not")
                .with_hint("without it, a token for any other application would be accepted")
        })?;
        let tolerance = |text: &str| text.parse::<u32>().ok().filter(|seconds| *seconds <= MAX_CLOCK_TOLERANCE);
        let scopes = self.list(&table::OIDC_SCOPES).into_iter().flat_map(str::split_whitespace);
        Ok(Some(OidcSettings {
            issuer: issuer.to_owned(),
            audience: audience.to_owned(),
            clock_tolerance: self.parsed(&table::OIDC_CLOCK_TOLERANCE, "from 0 to 3600", tolerance)?,
            discovery: self.boolean(&table::OIDC_DISCOVERY)?,
            advertised_scopes: scopes.map(String::from).collect(),
        }))
    }

    fn xsuaa(&self) -> Result<Option<XsuaaSettings>> {
        if !self.boolean(&table::XSUAA_AUTH)? {
            return Ok(None);
        }
        let binding = XsuaaBinding::find(self.text(&table::VCAP_SERVICES).unwrap_or("{}")).map_err(|problem| {
            Error::config(format!("SAP_XSUAA_AUTH is on, but VCAP_SERVICES {problem}"))
                .with_hint("bind an XSUAA instance whose credentials have a client secret")
        })?;
        let signing_secret = self.secret(&table::DCR_SIGNING_SECRET)?;
        if signing_secret.as_ref().is_some_and(|secret| secret.expose_secret().len() < SHORT_SECRET) {
            self.warn("ARC1_DCR_SIGNING_SECRET is short enough to guess; try `openssl rand -hex 32`".into());
        }
        let seconds = Some(self.whole(&table::DCR_TTL)?).filter(|seconds| *seconds > 0);
        let client_life = seconds.map(|seconds| seconds.clamp(CLIENT_LIFE.0, CLIENT_LIFE.1));
        Ok(Some(XsuaaSettings { binding, signing_secret, client_life }))
    }
}

//! A remote's URL, and the hosts that policy allows.
//!
//! SAP is the one that connects, so only a URL that every parser reads alike is accepted.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};

use adtbox_adt::Result;

use crate::denial;

const HTTPS: &str = "https://";
const HTTPS_PORT: u16 = 443;
const MAX_URL: usize = 2048;

/// A name or address in lower case, and a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RemoteHost {
    name: String,
    port: u16,
}

impl RemoteHost {
    /// No error quotes the URL, which may hold a secret.
    pub fn of_url(url: &str) -> Result<Self> {
        let refuse = |why: &str| {
            denial(
                format!("the remote's URL {why}"),
                "use the form https://git.example.com/team/repo.git, and give a logon apart from the URL",
            )
        };
        let Some((_, rest)) = url.split_at_checked(HTTPS.len()).filter(|(it, _)| it.eq_ignore_ascii_case(HTTPS)) else {
            return Err(refuse("must start with https://"));
        };
        if url.contains('@') {
            return Err(refuse("must not hold a user or a password"));
        }
        if url.len() > MAX_URL || !url.chars().all(|c| c.is_ascii_graphic() && !"\\?#".contains(c)) {
            return Err(refuse("must be up to 2048 ASCII characters, with no blank, backslash, query or fragment"));
        }
        Self::parse(rest.split('/').next().unwrap_or_default()).ok_or_else(|| refuse("has no plain host and port"))
    }

    /// `HOST` or `HOST:PORT`.
    pub fn parse(text: &str) -> Option<Self> {
        let (name, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((name, port)) if port.starts_with(|c: char| c.is_ascii_digit()) => (name, port.parse().ok()?),
            Some(_) => return None,
            None => (text, HTTPS_PORT),
        };
        let host = Self { name: name.to_ascii_lowercase(), port };
        let is_label = |it: &str| !it.is_empty() && it.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        // Resolvers read `0x7f.1` and `2130706433` as addresses.
        let is_number = |it: &str| it.starts_with("0x") || it.chars().all(|c| c.is_ascii_digit());
        let is_name = host.name.split('.').all(is_label) && !host.name.rsplit('.').next().is_some_and(is_number);
        (is_name || host.address().is_some()).then_some(host)
    }

    fn address(&self) -> Option<IpAddr> {
        match self.name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(inner) => inner.parse().ok().map(IpAddr::V6),
            None => self.name.parse().ok().map(IpAddr::V4),
        }
    }

    /// By its text alone. No name is resolved.
    pub(super) fn is_internal(&self) -> bool {
        let is_internal = |address: Ipv4Addr| {
            let is_special = matches!(address.octets(), [0, ..] | [100, 64..128, ..]);
            is_special || address.is_loopback() || address.is_private() || address.is_link_local()
        };
        match self.address() {
            Some(IpAddr::V4(address)) => is_internal(address),
            // `::1` and `::` read as addresses in 0.0.0.0/8.
            Some(IpAddr::V6(it)) => {
                it.is_unique_local() || it.is_unicast_link_local() || it.to_ipv4().is_some_and(is_internal)
            }
            None => self.name.rsplit('.').next() == Some("localhost"),
        }
    }
}

impl fmt::Display for RemoteHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.port == HTTPS_PORT { f.write_str(&self.name) } else { write!(f, "{}:{}", self.name, self.port) }
    }
}

/// `HOST`, or `*.DOMAIN` for every name below a domain. Either may have a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostPattern {
    host: RemoteHost,
    is_domain: bool,
}

impl HostPattern {
    pub(crate) fn parse(entry: &str) -> Result<Self, String> {
        let domain = entry.trim().strip_prefix("*.");
        let host = RemoteHost::parse(domain.unwrap_or(entry.trim()));
        host.map(|host| Self { host, is_domain: domain.is_some() }).ok_or_else(|| {
            "a host has the form git.example.com, git.example.com:8443 or *.example.com, with no scheme or path".into()
        })
    }

    pub(crate) fn matches(&self, host: &RemoteHost) -> bool {
        let before = host.name.strip_suffix(&self.host.name);
        host.port == self.host.port
            && before.is_some_and(|it| if self.is_domain { it.ends_with('.') } else { it.is_empty() })
    }
}

impl fmt::Display for HostPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_domain { "*." } else { "" }, self.host)
    }
}

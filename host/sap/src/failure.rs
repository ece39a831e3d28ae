//! Says which link of the chain failed, and whether a change may have arrived all the same.

use std::error::Error as StdError;
use std::time::Duration;
use std::{io, iter};

use adtbox_adt::{Error, code};
use adtbox_policy::Conduct;

/// Where a request was going.
pub(crate) struct Destination<'a> {
    pub host: &'a str,
    pub proxy: Option<&'a str>,
    pub timeout: Duration,
    pub conduct: Conduct,
}

impl Destination<'_> {
    pub fn explain(&self, error: &reqwest::Error) -> Error {
        let (host, why) = (self.host, causes(error));
        if let Some(tls) = chain(error).find_map(|cause| cause.downcast_ref::<rustls::Error>()) {
            let explained =
                Error::new(code::SAP_TLS_ERROR, format!("TLS with {host} failed: {tls}")).with_hint(tls_hint(tls));
            // Under TLS 1.3 a refused client certificate shows only after the handshake, as an alert.
            let never_arrived = error.is_connect() || matches!(tls, rustls::Error::AlertReceived(_));
            return if never_arrived { explained } else { self.after_sending(explained) };
        }
        match self.proxy {
            Some(proxy) if error.is_connect() => {
                proxy_error(format!("the proxy {proxy} gave no connection to {host}: {why}"))
            }
            None if error.is_connect() => {
                Error::new(code::SAP_CONNECTION_ERROR, format!("SAP cannot be reached at {host}: {why}"))
                    .with_hint("check SAP_URL, that the system is up, and your VPN or proxy settings")
            }
            _ if error.is_timeout() => self.after_sending(self.timed_out()),
            _ => self.after_sending(
                Error::new(
                    code::SAP_CONNECTION_ERROR,
                    format!("the connection to {host} broke before the reply was whole: {why}"),
                )
                .with_hint("try again, and check that SAP_URL has the right scheme and port"),
            ),
        }
    }

    fn timed_out(&self) -> Error {
        let setting = if self.conduct.is_long_change() { "ADTBOX_LONG_TIMEOUT" } else { "ADTBOX_REQUEST_TIMEOUT" };
        Error::new(code::TIMEOUT, format!("SAP did not answer within {} s ({setting})", self.timeout.as_secs()))
            .with_hint(format!("try again, or raise {setting}"))
    }

    /// A failure after the request has left.
    pub fn after_sending(&self, error: Error) -> Error {
        if self.conduct.mutates() { outcome_unknown(&error.message) } else { error }
    }
}

pub(crate) fn outcome_unknown(why: &str) -> Error {
    Error::new(code::OUTCOME_UNKNOWN, format!("the outcome is unknown, because {why}")).with_hint(
        "the request was not repeated; read the object's inactive and active versions to see what SAP has now",
    )
}

pub(crate) fn proxy_error(message: String) -> Error {
    Error::new(code::SAP_PROXY_ERROR, message)
        .with_hint("check HTTP_PROXY and HTTPS_PROXY, or add the SAP host to NO_PROXY")
}

fn tls_hint(error: &rustls::Error) -> &'static str {
    use rustls::CertificateError::{Expired, ExpiredContext, NotValidForName, NotValidForNameContext, Other};
    match error {
        rustls::Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
            "use a host name in SAP_URL that the certificate lists as a subject alternative name"
        }
        rustls::Error::InvalidCertificate(Expired | ExpiredContext { .. }) => {
            "have the server's certificate renewed in transaction STRUST, or check this machine's clock"
        }
        // Such as a self-signed certificate that is marked as an authority, or one of X.509 version 1.
        rustls::Error::InvalidCertificate(Other(_)) => {
            "no CA file makes a certificate of this form valid: the server needs a version 3 certificate \
             that is not itself an authority; on a test system, SAP_INSECURE=true skips the check"
        }
        rustls::Error::InvalidCertificate(_) => {
            "to trust a private certificate authority, name its PEM file in ADTBOX_CA_FILE"
        }
        rustls::Error::AlertReceived(_) => "the server may want a client certificate: see ADTBOX_CLIENT_CERT",
        _ => "check that this port speaks HTTPS",
    }
}

/// The causes without the error itself, whose text holds the URL and so perhaps a lock handle.
pub(crate) fn causes(error: &reqwest::Error) -> String {
    let mut texts: Vec<_> =
        chain(error).map(ToString::to_string).filter(|text| !text.starts_with("client error")).collect();
    texts.dedup();
    texts.join(": ")
}

fn chain(error: &reqwest::Error) -> impl Iterator<Item = &(dyn StdError + 'static)> {
    // `source` of an I/O error skips the error that it wraps.
    iter::successors(error.source(), |&cause| match cause.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
        Some(wrapped) => Some(wrapped as &dyn StdError),
        None => cause.source(),
    })
}

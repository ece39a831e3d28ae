//! Signs what the server hands out and must recognize later. Anyone can read the content.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hmac::{Hmac, Mac};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

const SIGNATURE_BYTES: usize = 16;

pub(super) struct Seal([u8; 32]);

impl Seal {
    /// Each purpose has a key of its own, so that one kind of value cannot pass for another.
    pub fn new(secret: &str, purpose: &str) -> Self {
        Self(mac(secret.as_bytes(), purpose))
    }

    pub fn close(&self, content: &impl Serialize) -> String {
        let payload = BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(content).unwrap_or_default());
        format!("{payload}.{}", self.signature(&payload))
    }

    /// The error is the reason for the audit log.
    pub fn open<T: DeserializeOwned>(&self, sealed: &str) -> Result<T, &'static str> {
        let (payload, signature) = sealed.rsplit_once('.').ok_or("malformed")?;
        if !is_same(signature, &self.signature(payload)) {
            return Err("bad_signature");
        }
        let json = BASE64_URL_SAFE_NO_PAD.decode(payload).unwrap_or_default();
        serde_json::from_slice(&json).map_err(|_| "invalid_payload")
    }

    /// A secret that only this server can derive from the text.
    pub fn derive(&self, text: &str) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(mac(&self.0, text))
    }

    fn signature(&self, payload: &str) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(&mac(&self.0, payload)[..SIGNATURE_BYTES])
    }
}

fn mac(key: &[u8], text: &str) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(text).finalize().into_bytes().into()
}

/// As PKCE's method S256 writes it.
pub(super) fn digest(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(bytes))
}

pub(super) fn is_same(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}

//! Signs or encrypts what the server hands out and must recognize later.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use hmac::{Hmac, Mac};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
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

    /// Anyone can read the content.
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

    /// Nothing if the system has no random numbers.
    pub fn encrypt(&self, content: &impl Serialize) -> Option<String> {
        let (mut nonce, mut bytes) = ([0; NONCE_LEN], serde_json::to_vec(content).ok()?);
        getrandom::fill(&mut nonce).ok()?;
        self.key()?.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes).ok()?;
        Some(BASE64_URL_SAFE_NO_PAD.encode([&nonce[..], &bytes].concat()))
    }

    pub fn decrypt<T: DeserializeOwned>(&self, encrypted: &str) -> Option<T> {
        let mut bytes = BASE64_URL_SAFE_NO_PAD.decode(encrypted).ok()?;
        let (nonce, rest) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
        let json = self.key()?.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), rest).ok()?;
        serde_json::from_slice(json).ok()
    }

    fn key(&self) -> Option<LessSafeKey> {
        UnboundKey::new(&CHACHA20_POLY1305, &self.0).ok().map(LessSafeKey::new)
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

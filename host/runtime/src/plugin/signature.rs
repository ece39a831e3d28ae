//! Minisign signatures of plugin files, checked against the keys that policy or the installer trusts.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use adtbox_adt::{Error, Result, code};
use adtbox_policy::Organization;
use minisign::{PublicKey, SignatureBox};

pub const SUFFIX: &str = ".minisig";

pub fn path_beside(file: &Path) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    path.push(SUFFIX);
    path.into()
}

/// Whether the signature claims to be by this key. Only [`verify`] shows that it is.
pub fn names_key(signature: Option<&str>, key: &str) -> bool {
    parse(signature)
        .zip(PublicKey::from_base64(key).ok())
        .is_some_and(|(signature, key)| signature.keynum() == key.keynum())
}

/// The trusted keys that the signature must hold up under. It fails if a file requires one and has no such key.
pub fn required_keys<'a>(
    plugin: &str,
    signature: Option<&str>,
    organization: &'a Organization,
) -> Result<Vec<&'a str>> {
    let keys = organization.trust().filter_map(|trust| match trust.keys.iter().find(|key| names_key(signature, key)) {
        Some(key) => Some(Ok(key.as_str())),
        None if trust.is_required => {
            let problem = if signature.is_some() { "is not signed by a trusted key" } else { "is not signed" };
            let message = format!("plugin `{plugin}` {problem}, and the policy {} requires that", trust.file);
            Some(Err(Error::new(code::POLICY_DENIED, message)
                .with_hint("its publisher can sign it with `adtbox plugin sign`")))
        }
        None => None,
    });
    keys.collect()
}

pub fn verify(plugin: &str, content: &[u8], signature: Option<&str>, key: &str) -> Result<()> {
    let refuse = |problem: &str| Err(Error::new(code::POLICY_DENIED, format!("plugin `{plugin}` {problem}")));
    match (signature, parse(signature), PublicKey::from_base64(key)) {
        (None, ..) => refuse("is not signed"),
        (_, Some(parsed), Ok(public)) if names_key(signature, key) => {
            match minisign::verify(&public, &parsed, Cursor::new(content), true, false, false) {
                Ok(()) => Ok(()),
                Err(_) => refuse("has been altered since it was signed"),
            }
        }
        _ => refuse(&format!("is not signed by the key {key}")),
    }
}

fn parse(signature: Option<&str>) -> Option<SignatureBox> {
    SignatureBox::from_string(signature?.trim_start_matches('\u{feff}').trim_start()).ok()
}

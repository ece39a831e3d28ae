//! What makes a finding the same one in a later run. Positions play no part, so lines may shift.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use crate::Finding;

/// The words, in English and German, before a line number in a message.
const LINE_WORDS: [&str; 4] = ["line", "lines", "row", "zeile"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Identity {
    /// The object if there is one, since its file's path depends on the checkout.
    pub place: String,
    pub rule: String,
    pub message: String,
}

impl Identity {
    pub fn of(finding: &Finding) -> Self {
        let path = finding.object_or_file().replace('\\', "/");
        Self {
            place: path.trim_start_matches("./").to_owned(),
            rule: finding.rule.clone(),
            message: without_line_numbers(&finding.message),
        }
    }
}

/// The finding's source line, as the pretty printer cannot change it.
pub(crate) fn code_of(finding: &Finding) -> Option<String> {
    let words: Vec<_> = finding.source_line.as_ref()?.trim_start_matches('\u{feff}').split_whitespace().collect();
    Some(words.join(" ").to_lowercase())
}

fn without_line_numbers(message: &str) -> String {
    let mut after_line_word = false;
    let words = message.split_whitespace().map(|word| {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_line_number = after_line_word && rest.len() < word.len();
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
        after_line_word = LINE_WORDS.iter().any(|it| it.eq_ignore_ascii_case(bare));
        if is_line_number { format!("#{rest}") } else { word.to_owned() }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// One fingerprint for each finding, in order. Identical findings are numbered, so no two are equal.
pub(crate) fn fingerprints<'a>(findings: impl Iterator<Item = &'a Finding>) -> impl Iterator<Item = String> {
    let mut seen = BTreeMap::<u128, usize>::new();
    findings.map(move |finding| {
        let Identity { place, rule, message } = Identity::of(finding);
        let mut hash = Sha256::new();
        for part in [place, rule, message, code_of(finding).unwrap_or_default()] {
            hash.update(part);
            hash.update([0xff]); // Never a byte of UTF-8.
        }
        let digest = hash.finalize()[..16].iter().fold(0, |digest, byte| digest << 8 | u128::from(*byte));
        let occurrence = seen.entry(digest).or_default();
        *occurrence += 1;
        format!("{digest:032x}:{occurrence}")
    })
}

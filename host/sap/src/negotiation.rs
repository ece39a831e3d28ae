//! Media types are versioned by release, so after 406 or 415 another one is offered.

use adtbox_adt::Response;
use adtbox_adt::reply::Exception;

const MAX_RETRIES: usize = 5;

/// The value of `Accept` or `Content-Type`, and the values that SAP has refused.
pub(crate) struct Offer {
    pub current: Option<String>,
    wildcard: &'static str,
    refused: Vec<String>,
}

impl Offer {
    /// SAP answers 400 to a missing `Accept`.
    pub fn accept(first: Option<&str>) -> Self {
        Self { current: Some(first.unwrap_or("*/*").to_owned()), wildcard: "*/*", refused: Vec::new() }
    }

    pub fn content_type(first: Option<&str>) -> Self {
        Self { current: first.map(String::from), wildcard: "application/*", refused: Vec::new() }
    }

    /// Moves on to the type that SAP names, else to the next lower version, else to the wildcard.
    pub fn advance(&mut self, refusal: &Response) -> bool {
        let Some(current) = self.current.clone().filter(|_| self.refused.len() < MAX_RETRIES) else { return false };
        let message = Exception::of(refusal).message;
        let words = message.split([' ', ',']).map(|word| word.trim_end_matches('.'));
        let named = words.filter(|word| word.starts_with("application/") && word.chars().all(|c| c.is_ascii_graphic()));
        let specific = named.map(String::from).chain(lower_version(&current));
        self.refused.push(current);
        let is_last_try = self.refused.len() == MAX_RETRIES;
        let mut candidates = specific.filter(|_| !is_last_try).chain([self.wildcard.to_owned()]);
        self.current = candidates.find(|candidate| !self.refused.contains(candidate));
        self.current.is_some()
    }
}

/// `….v4+xml` gives `….v3+xml`.
fn lower_version(media_type: &str) -> Option<String> {
    let (versioned, format) = media_type.split_once('+')?;
    let (stem, version) = versioned.rsplit_once(".v")?;
    let lower = version.parse::<u8>().ok()?.checked_sub(1).filter(|lower| *lower > 0)?;
    Some(format!("{stem}.v{lower}+{format}"))
}

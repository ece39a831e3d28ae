//! Which two versions of a source show what a request changes, and how sure that is.

use adtbox_sdk::reply::Revision;
use serde::{Serialize, Serializer};

const ACTIVE: u32 = 0;
const DRAFT: u32 = 99_999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baseline {
    /// The request's version against the one before it.
    PriorRevision,
    /// The active source against the last version, though SAP does not say that the request changed it.
    Unverified,
    /// The request's version is the first, so all lines count as added.
    NoPriorSnapshot,
    /// The history has gaps or is out of order, so the diff may show more or less than the request changes.
    Ambiguous,
    /// Nothing was compared.
    Unavailable,
}

impl Baseline {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::PriorRevision => "prior-revision",
            Self::Unverified => "prior-revision-unverified",
            Self::NoPriorSnapshot => "no-prior-snapshot",
            Self::Ambiguous => "baseline-ambiguous",
            Self::Unavailable => "baseline-unavailable",
        }
    }
}

impl Serialize for Baseline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

pub struct Pair {
    pub before: Option<Revision>,
    /// Nothing stands for the active source.
    pub after: Option<Revision>,
    pub baseline: Baseline,
}

/// `ids` are those of the request and its tasks. Nothing if the request is released and left no version.
pub fn choose(revisions: Vec<Revision>, ids: &[&str], is_released: bool) -> Option<Pair> {
    let is_own = |revision: &Revision| revision.transport.as_deref().is_some_and(|id| ids.contains(&id));
    let claims_active = revisions.iter().any(|it| number_of(it) == Some(ACTIVE) && is_own(it));
    let has_strays = revisions.iter().any(|it| number_of(it).is_none());
    // SAP lists them in neither the order of their numbers nor that of their dates.
    let mut stored: Vec<_> = revisions.into_iter().filter_map(|it| Some((number_of(&it)?, it))).collect();
    stored.retain(|(number, _)| ![ACTIVE, DRAFT].contains(number));
    stored.sort_by_key(|(number, _)| *number);

    let mut after = None;
    if is_released {
        stored.truncate(stored.iter().rposition(|(_, it)| is_own(it))? + 1);
    }
    let starts_at_one = stored.first().is_none_or(|(number, _)| *number == 1);
    // One request can leave several versions, and the baseline lies before them all.
    while let Some((_, own)) = stored.pop_if(|(_, it)| is_own(it)) {
        after.get_or_insert(own);
    }
    let (after, before) = (after.filter(|_| is_released), stored.pop().map(|(_, it)| it));
    let is_interleaved = stored.iter().any(|(_, it)| is_own(it));
    let dates = before.iter().chain(&after).map(|it| &it.timestamp).filter(|date| !date.is_empty());
    let baseline = match (&before, is_released || claims_active) {
        _ if has_strays || is_interleaved || !dates.is_sorted() => Baseline::Ambiguous,
        (Some(_), true) => Baseline::PriorRevision,
        (Some(_), false) => Baseline::Unverified,
        (None, true) if starts_at_one => Baseline::NoPriorSnapshot,
        (None, _) => Baseline::Ambiguous,
    };
    Some(Pair { before, after, baseline })
}

/// Where the id is no number, the address holds one.
fn number_of(revision: &Revision) -> Option<u32> {
    let mut candidates = [revision.id.as_str()].into_iter().chain(revision.uri.rsplit('/'));
    candidates.find_map(|it| it.parse().ok().filter(|_| it.len() == 5))
}

pub fn label(revision: &Revision) -> String {
    let number = number_of(revision).map_or(revision.id.clone(), |number| format!("{number:05}"));
    revision.transport.as_ref().map_or(number.clone(), |id| format!("{number} ({id})"))
}

#[cfg(test)]
mod tests {
    use super::Baseline::*;
    use super::*;

    /// Each word is a number, and `+` if the request made that version. Gives the numbers before and after.
    fn chosen(history: &str, is_released: bool) -> Option<(Baseline, [Option<u32>; 2])> {
        let revisions = history.split_whitespace().map(|word| Revision {
            id: format!("{:0>5}", word.trim_end_matches('+')),
            author: String::new(),
            timestamp: String::new(),
            version_title: None,
            transport: Some(if word.ends_with('+') { "OWN" } else { "OTHER" }.to_owned()),
            uri: String::new(),
        });
        let Pair { before, after, baseline } = choose(revisions.collect(), &["OWN"], is_released)?;
        Some((baseline, [before, after].map(|it| number_of(&it?))))
    }

    #[test]
    fn an_open_request_compares_the_active_source_with_the_last_version_of_another() {
        for (history, baseline, before) in [
            ("2 0+ 1", PriorRevision, Some(2)),
            ("3+ 0+ 99999+ 2 1", PriorRevision, Some(2)),
            ("2 0 1", Unverified, Some(2)),
            ("0+", NoPriorSnapshot, None),
            ("0", Ambiguous, None),
            ("", Ambiguous, None),
            ("0+ 2 1+", Ambiguous, Some(2)),
            ("0+ 1 odd", Ambiguous, Some(1)),
        ] {
            assert_eq!(chosen(history, false), Some((baseline, [before, None])), "{history}");
        }
    }

    #[test]
    fn a_released_request_compares_its_last_version_with_the_one_before_its_first() {
        for (history, expected) in [
            ("3 0 2+ 1", Some((PriorRevision, [Some(1), Some(2)]))),
            ("3+ 0 2+ 1", Some((PriorRevision, [Some(1), Some(3)]))),
            ("2 0 1+", Some((NoPriorSnapshot, [None, Some(1)]))),
            ("42+", Some((Ambiguous, [None, Some(42)]))),
            ("3+ 2 1+", Some((Ambiguous, [Some(2), Some(3)]))),
            ("0+ 1", None),
        ] {
            assert_eq!(chosen(history, true), expected, "{history}");
        }
    }
}

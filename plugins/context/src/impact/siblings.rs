//! Views in one package whose names differ only in a last number, such as ZI_SALES and ZI_SALES2. If
//! the others have metadata extensions and this one has none, it was probably forgotten in a copy.

use adtbox_sdk::reply::SearchHit;
use adtbox_sdk::reply::navigation::Usage;
use adtbox_sdk::{ObjectRef, Result, adt, short_type};
use serde::Serialize;

use super::downstream::Downstream;
use crate::fetch::tolerate;

/// A shorter stem would match a whole namespace.
const MIN_STEM: usize = 3;
const MAX_HITS: u32 = 100;

pub struct Siblings<'a> {
    pub view: &'a ObjectRef,
    pub own_extensions: usize,
    pub max_candidates: usize,
    pub include_indirect: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Analysis {
    enabled: bool,
    stem: String,
    search_query: String,
    include_indirect: bool,
    max_candidates: usize,
    target: View,
    considered_candidates: usize,
    checked_candidates: Vec<View>,
    skipped: Skipped,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct View {
    name: String,
    package_name: String,
    metadata_extensions: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    downstream_total: Option<usize>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Skipped {
    #[serde(rename = "self")]
    itself: usize,
    non_ddls: usize,
    package_mismatch: usize,
    name_mismatch: usize,
    over_limit: usize,
}

fn stem_of(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

fn is_view(hit: &SearchHit) -> bool {
    short_type(&hit.object_type) == "DDLS"
}

impl Siblings<'_> {
    /// Nothing if the check cannot run, and then a warning says why.
    pub fn compare(&self, warnings: &mut Vec<String>) -> Result<Option<Analysis>> {
        let (name, stem) = (self.view.name(), stem_of(self.view.name()));
        let mut skip = |why: String| {
            warnings.push(format!("Sibling consistency check skipped: {why}"));
            Ok(None)
        };
        if stem.len() < MIN_STEM {
            return skip(format!("the stem `{stem}` is too short"));
        }
        let search_query = format!("{stem}*");
        let [own, similar] = adt::send_each([name, &search_query].map(|it| SearchHit::request(it, MAX_HITS)))
            .map(|reply| tolerate(reply.and_then(SearchHit::parse_all)));
        let (own, similar) = match (own?, similar?) {
            (Ok(own), Ok(similar)) => (own, similar),
            (Err(error), _) | (_, Err(error)) => return skip(error.message),
        };
        let Some(own) = own.into_iter().find(|hit| is_view(hit) && hit.object_name == name) else {
            return skip(format!("the search does not tell the package of {name}"));
        };
        if similar.len() >= MAX_HITS as usize {
            warnings.push(format!("Siblings were looked for among the first {MAX_HITS} hits of {search_query} only."));
        }

        let (mut skipped, mut candidates) = (Skipped::default(), Vec::new());
        for hit in similar {
            match () {
                () if !is_view(&hit) => skipped.non_ddls += 1,
                () if hit.object_name == name => skipped.itself += 1,
                () if hit.package_name != own.package_name => skipped.package_mismatch += 1,
                () if stem_of(&hit.object_name) != stem => skipped.name_mismatch += 1,
                () => candidates.push(hit),
            }
        }
        let considered_candidates = candidates.len();
        candidates.truncate(self.max_candidates);
        skipped.over_limit = considered_candidates - candidates.len();
        Ok(Some(Analysis {
            enabled: true,
            stem: stem.to_owned(),
            search_query,
            include_indirect: self.include_indirect,
            max_candidates: self.max_candidates,
            target: View::of(own, self.own_extensions, None),
            considered_candidates,
            checked_candidates: self.check(candidates, warnings)?,
            skipped,
        }))
    }

    fn check(&self, candidates: Vec<SearchHit>, warnings: &mut Vec<String>) -> Result<Vec<View>> {
        let replies = adt::send_all(candidates.iter().map(|hit| Usage::request(&hit.uri)));
        let mut checked = Vec::new();
        for (hit, reply) in candidates.into_iter().zip(replies) {
            match tolerate(reply.and_then(Usage::parse_all))? {
                Ok(rows) => {
                    let users = Downstream::of(rows, self.include_indirect);
                    checked.push(View::of(hit, users.metadata_extensions(), Some(users.summary.total)));
                }
                Err(error) => warnings.push(format!("The sibling {} was not checked: {error}", hit.object_name)),
            }
        }
        Ok(checked)
    }
}

impl View {
    fn of(hit: SearchHit, metadata_extensions: usize, downstream_total: Option<usize>) -> Self {
        Self { name: hit.object_name, package_name: hit.package_name, metadata_extensions, downstream_total }
    }
}

impl Analysis {
    pub fn finding(&self) -> Option<String> {
        let extended = self.checked_candidates.iter().filter(|view| view.metadata_extensions > 0);
        let extended: Vec<_> = extended.map(|view| view.name.as_str()).collect();
        (self.target.metadata_extensions == 0 && !extended.is_empty())
            .then(|| format!("{} has no metadata extension, unlike {}.", self.target.name, extended.join(", ")))
    }
}

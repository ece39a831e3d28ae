//! The users of a view, by what they are.

use std::collections::{BTreeMap, HashMap};

use adtbox_sdk::reply::navigation::Usage;
use serde::Serialize;

const EXTENSIONS: &str = "metadataExtensions";
const OTHER: &str = "other";
const BUCKETS: [(&str, &[&str]); 10] = [
    ("projectionViews", &["DDLS"]),
    ("bdefs", &["BDEF"]),
    ("serviceDefinitions", &["SRVD"]),
    ("serviceBindings", &["SRVB"]),
    ("accessControls", &["DCLS"]),
    (EXTENSIONS, &["DDLX"]),
    ("abapConsumers", &["CLAS", "INTF", "PROG", "FUGR"]),
    ("tables", &["TABL"]),
    ("documentation", &["SKTD"]),
    (OTHER, &[]),
];

#[derive(Serialize)]
pub struct Downstream {
    #[serde(flatten)]
    buckets: BTreeMap<&'static str, Vec<Usage>>,
    /// It counts what a limit cuts off, too.
    pub summary: Summary,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub total: usize,
    pub direct: usize,
    indirect: usize,
    by_bucket: BTreeMap<&'static str, usize>,
}

impl Downstream {
    pub fn of(rows: Vec<Usage>, include_indirect: bool) -> Self {
        let mut buckets: BTreeMap<_, _> = BUCKETS.iter().map(|(name, _)| (*name, Vec::new())).collect();
        let (mut direct, mut indirect) = (0, 0);
        for (user, is_direct) in objects(rows).into_iter().filter(|(_, is_direct)| *is_direct || include_indirect) {
            *if is_direct { &mut direct } else { &mut indirect } += 1;
            let bucket = BUCKETS.iter().find(|(_, types)| types.iter().any(|kind| user.has_type(kind)));
            buckets.entry(bucket.map_or(OTHER, |(name, _)| name)).or_default().push(user);
        }
        let by_bucket = buckets.iter().map(|(name, users)| (*name, users.len())).collect();
        Self { buckets, summary: Summary { total: direct + indirect, direct, indirect, by_bucket } }
    }

    pub fn metadata_extensions(&self) -> usize {
        self.summary.by_bucket[EXTENSIONS]
    }

    /// Each bucket by itself, so that many classes cannot hide one behavior definition. Gives those that were cut.
    pub fn truncate(&mut self, most: usize) -> Vec<String> {
        self.buckets.values_mut().for_each(|users| users.truncate(most));
        let cut = self.summary.by_bucket.iter().filter(|(_, count)| **count > most);
        cut.map(|(name, count)| format!("{name} ({count})")).collect()
    }

    pub fn all(&self) -> impl Iterator<Item = &Usage> {
        self.buckets.values().flatten()
    }
}

/// Each object once, without the packages above it and the parts below it. Its use is direct unless SAP
/// grades it, and no grade of the object or of a part says so.
fn objects(mut rows: Vec<Usage>) -> Vec<(Usage, bool)> {
    /// Deeper than SAP's tree, and an end to one that runs in a circle.
    const MAX_DEPTH: usize = 8;
    rows.retain(|row| !row.has_type("DEVC"));
    let index: HashMap<_, _> = rows.iter().enumerate().rev().map(|(at, row)| (row.uri.as_str(), at)).collect();
    let parent = |at: &usize| index.get(rows[*at].parent_uri.as_deref()?).copied();
    let mut grades = BTreeMap::<usize, Option<bool>>::new();
    for (at, row) in rows.iter().enumerate() {
        let top = std::iter::successors(Some(at), parent).take(MAX_DEPTH).last().unwrap_or(at);
        let grade = grades.entry(top).or_default();
        *grade = (*grade).max(row.usage_information.as_ref().map(|it| it.direct));
    }
    let graded = rows.into_iter().enumerate().filter_map(|(at, row)| Some((row, grades.get(&at)?.unwrap_or(true))));
    graded.collect()
}

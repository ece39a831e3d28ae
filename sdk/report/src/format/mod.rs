//! One writer for each format, as methods of [`Report`].

mod checkstyle;
mod gitlab;
mod junit;
mod sarif;
mod text;

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

pub use text::{Colour, Grouping};

use crate::{Finding, Report, Severity};

impl Report {
    /// The gaps as errors, for the formats that have no other place for them.
    fn gap_findings(&self) -> Vec<Finding> {
        let as_finding =
            |gap| Finding { object: Some(self.tool.clone()), ..Finding::new("incomplete", Severity::Error, gap) };
        self.gaps.iter().map(as_finding).collect()
    }
}

/// Groups sorted by name, each with its findings by file and position.
fn grouped<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
    name_of: fn(&Finding) -> &str,
) -> BTreeMap<&'a str, Vec<&'a Finding>> {
    let mut groups = BTreeMap::<_, Vec<&Finding>>::new();
    for finding in findings {
        groups.entry(name_of(finding)).or_default().push(finding);
    }
    groups.values_mut().for_each(|group| group.sort_by_key(|&finding| (&finding.file, finding.start)));
    groups
}

/// A JSON array whose items are made as they are written, so that only one is in memory at a time.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

fn json_document(document: &impl Serialize) -> String {
    serde_json::to_string(document).expect("strings and numbers are valid JSON") + "\n"
}

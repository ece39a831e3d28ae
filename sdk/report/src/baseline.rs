//! The findings that a team has accepted for now, so that only new ones fail.

use std::collections::BTreeMap;

use adtbox_adt::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::identity::{Identity, code_of};
use crate::{Finding, Report};

const VERSION: u64 = 1;

/// How often a finding occurs, by its source line. `None` where that is not known.
type Occurrences = BTreeMap<Option<String>, usize>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baseline {
    tool: String,
    accepted: BTreeMap<Identity, Occurrences>,
}

#[derive(Deserialize)]
struct Header {
    version: u64,
}

#[derive(Deserialize)]
struct File {
    tool: String,
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(rename = "in")]
    place: String,
    rule: String,
    message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    count: usize,
}

impl Baseline {
    /// Accepts every finding of a report. An incomplete run is refused: it would drop what it did not see.
    pub fn of(report: &Report) -> Result<Self> {
        if let Some(gap) = report.gaps.first() {
            return Err(Error::invalid_argument(format!("an incomplete run cannot be a baseline: {gap}")));
        }
        let mut baseline = Self { tool: report.tool.clone(), accepted: BTreeMap::new() };
        report.findings.iter().for_each(|finding| baseline.accept(Identity::of(finding), code_of(finding), 1));
        Ok(baseline)
    }

    /// Reads a file that [`Self::to_json`] wrote for `tool`.
    pub fn parse(bytes: &[u8], tool: &str) -> Result<Self> {
        let refuse = |why: String| {
            Error::invalid_argument(format!("the baseline cannot be read: {why}"))
                .with_hint("write a new one with --write-baseline")
        };
        let text = str::from_utf8(bytes).map_err(|_| refuse("it is not UTF-8".into()))?.trim_start_matches('\u{feff}');
        let Header { version } = serde_json::from_str(text).map_err(|error| refuse(error.to_string()))?;
        if version != VERSION {
            return Err(refuse(format!("it has version {version}, and this release reads version {VERSION}")));
        }
        let file: File = serde_json::from_str(text).map_err(|error| refuse(error.to_string()))?;
        if !file.tool.eq_ignore_ascii_case(tool) {
            return Err(refuse(format!("it holds findings of {:?}, not of {tool:?}", file.tool)));
        }
        let mut baseline = Self { tool: tool.to_owned(), accepted: BTreeMap::new() };
        for Entry { place, rule, message, code, count } in file.findings {
            baseline.accept(Identity { place, rule, message }, code, count);
        }
        Ok(baseline)
    }

    fn accept(&mut self, identity: Identity, code: Option<String>, count: usize) {
        if count > 0 {
            let total = self.accepted.entry(identity).or_default().entry(code).or_default();
            *total = total.saturating_add(count);
        }
    }

    /// Sorted, one finding to a line, so that a review shows what was added and what was fixed.
    pub fn to_json(&self) -> String {
        let tool = serde_json::Value::from(self.tool.as_str());
        let mut json = format!("{{\n  \"version\": {VERSION},\n  \"tool\": {tool},\n  \"findings\": [");
        let mut separator = "\n    ";
        for (identity, occurrences) in &self.accepted {
            for (code, &count) in occurrences {
                let Identity { place, rule, message } = identity.clone();
                let entry = Entry { place, rule, message, code: code.clone(), count };
                json += separator;
                json += &serde_json::to_string(&entry).expect("strings and numbers are valid JSON");
                separator = ",\n    ";
            }
        }
        json + "\n  ]\n}\n"
    }

    /// For each finding, whether it is new. An entry covers only as many findings as it counts.
    /// Source lines must agree where both sides know them.
    pub fn are_new(mut self, findings: &[Finding]) -> Vec<bool> {
        // Exact matches go first, so that a loose one cannot use up another finding's entry.
        let exact = findings.iter().map(|finding| !self.take(finding, |_, code| Some(code)));
        let mut are_new: Vec<bool> = exact.collect();
        for (finding, is_new) in findings.iter().zip(&mut are_new).filter(|(_, is_new)| **is_new) {
            *is_new = !self.take(finding, |accepted, code| match code {
                Some(_) => Some(None),
                None => accepted.keys().next().cloned(),
            });
        }
        are_new
    }

    /// Uses up one occurrence, with the source line that `choose` picks.
    fn take(&mut self, finding: &Finding, choose: fn(&Occurrences, Option<String>) -> Option<Option<String>>) -> bool {
        let Some(accepted) = self.accepted.get_mut(&Identity::of(finding)) else { return false };
        let chosen = choose(accepted, code_of(finding)).and_then(|code| accepted.remove_entry(&code));
        let Some((code, count)) = chosen else { return false };
        if count > 1 {
            accepted.insert(code, count - 1);
        }
        true
    }
}

impl Report {
    /// Takes out the findings that the baseline accepts.
    pub fn apply_baseline(&mut self, baseline: Baseline) {
        let before = self.findings.len();
        let mut are_new = baseline.are_new(&self.findings).into_iter();
        self.findings.retain(|_| are_new.next() == Some(true));
        self.in_baseline += before - self.findings.len();
    }
}

//! What a review's results amount to: for one object and check, for a check, and for the request.

use adtbox_report::Verdict;
use serde::Serialize;

use super::model::{Check, Finding, Object, Progress, Review};

/// Ordered so that a check has the `max` of its objects' statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    NotApplicable,
    /// The user left the check out.
    Skipped,
    Passed,
    Failed,
    Incomplete,
}

/// Something that should have been checked and was not.
#[derive(Serialize)]
pub struct Gap {
    /// None if it concerns the whole review.
    pub check: Option<Check>,
    pub objects: Vec<String>,
    pub reason: String,
}

impl Progress {
    pub fn gaps(&self) -> Vec<&str> {
        match self {
            Self::Due => vec!["the check did not run"],
            Self::Incomplete(reasons) => reasons.iter().map(String::as_str).collect(),
            Self::Done | Self::Empty => Vec::new(),
        }
    }
}

impl Review {
    /// A review with a gap is incomplete, whatever it found.
    pub fn verdict(&self) -> Verdict {
        match Check::ALL.map(|check| self.status(check)).into_iter().max() {
            _ if !self.gaps().is_empty() => Verdict::Incomplete,
            Some(Status::Passed) => Verdict::Passed,
            Some(Status::Failed) => Verdict::Failed,
            _ => Verdict::Incomplete,
        }
    }

    pub fn blocks(&self, finding: &Finding) -> bool {
        finding.severity >= self.fail_on
    }

    pub fn status(&self, check: Check) -> Status {
        let least = if self.skipped.contains(&check) { Status::Skipped } else { Status::NotApplicable };
        self.objects.iter().map(|object| self.status_of(object, check)).fold(least, Status::max)
    }

    pub fn status_of(&self, object: &Object, check: Check) -> Status {
        match object.progress.get(&check) {
            Some(_) if self.skipped.contains(&check) => Status::Skipped,
            Some(Progress::Due | Progress::Incomplete(_)) => Status::Incomplete,
            _ if object.findings.iter().any(|it| it.check == check && self.blocks(it)) => Status::Failed,
            Some(Progress::Done) => Status::Passed,
            None | Some(Progress::Empty) => Status::NotApplicable,
        }
    }

    /// The objects that a check missed for the same reason share one gap.
    pub fn gaps(&self) -> Vec<Gap> {
        let of_whole = |reason: &str| Gap { check: None, objects: Vec::new(), reason: reason.to_owned() };
        let mut gaps: Vec<_> = self.gaps.iter().map(|reason| of_whole(reason)).collect();
        for check in Check::ALL.into_iter().filter(|check| !self.skipped.contains(check)) {
            for object in &self.objects {
                for reason in object.progress.get(&check).map(Progress::gaps).unwrap_or_default() {
                    match gaps.iter_mut().find(|gap| gap.check == Some(check) && gap.reason == reason) {
                        Some(gap) => gap.objects.push(object.label()),
                        None => {
                            gaps.push(Gap { check: Some(check), objects: vec![object.label()], ..of_whole(reason) })
                        }
                    }
                }
            }
        }
        if gaps.is_empty() {
            gaps.extend(self.why_nothing_was_judged().map(of_whole));
        }
        gaps
    }

    /// A diff judges nothing, so it alone is no reason to pass.
    fn why_nothing_was_judged(&self) -> Option<&'static str> {
        if Check::ALL.into_iter().any(|check| check != Check::Diff && self.status(check) >= Status::Passed) {
            return None;
        }
        Some(match (self.objects.is_empty(), self.uncovered.is_empty()) {
            (true, true) => "the request is empty, so nothing was checked",
            (true, false) => "no check covers any of the request's entries, so nothing was checked",
            (false, _) => "every check that could judge these objects was left out, so nothing was checked",
        })
    }

    /// The most severe first, and then in the order of the objects and their lines.
    pub fn findings(&self) -> Vec<(&Object, &Finding)> {
        let all = self.objects.iter().flat_map(|object| object.findings.iter().map(move |finding| (object, finding)));
        let mut all: Vec<_> = all.collect();
        all.sort_by_key(|(_, finding)| std::cmp::Reverse(finding.severity));
        all
    }
}

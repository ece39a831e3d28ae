//! The review for servers that show tests: a suite for each check, and in it a case for each object.

use adtbox_report::XmlWriter;

use super::words;
use crate::review::model::{Check, Object, Progress, Review};
use crate::review::verdict::Status;

const WHOLE: &str = "Request";

struct Case {
    name: String,
    status: Status,
    message: String,
    findings: String,
}

pub fn write(review: &Review) -> String {
    let of_checks = Check::ALL.map(|check| (check.title(), cases_of(review, check)));
    let suites: Vec<_> = [(WHOLE, cases_of_whole(review))].into_iter().chain(of_checks).collect();
    let all: Vec<_> = suites.iter().flat_map(|(_, cases)| cases).collect();
    XmlWriter::document(|xml| {
        group(xml, "testsuites", &format!("Review of {}", review.id), &all, |xml| {
            for (name, cases) in suites.iter().filter(|(_, cases)| !cases.is_empty()) {
                let cases: Vec<_> = cases.iter().collect();
                group(xml, "testsuite", name, &cases, |xml| cases.iter().for_each(|case| case.write(xml, name)));
            }
        });
    })
}

fn cases_of_whole(review: &Review) -> Vec<Case> {
    let case = |name: &str, status, message| Case { name: name.to_owned(), status, message, findings: String::new() };
    let gaps: Vec<_> = review.gaps().into_iter().filter(|gap| gap.check.is_none()).map(|gap| gap.reason).collect();
    let status = if gaps.is_empty() { Status::Passed } else { Status::Incomplete };
    let skipped = review.skipped.iter().map(|it| case(it.title(), Status::Skipped, "left out with --skip".to_owned()));
    let uncovered = review.uncovered.iter().map(|it| case(&it.entry, Status::Skipped, it.reason.to_owned()));
    [case("the request can be reviewed", status, gaps.join("; "))].into_iter().chain(skipped).chain(uncovered).collect()
}

fn cases_of(review: &Review, check: Check) -> Vec<Case> {
    let case = |object: &Object| {
        let findings = object.findings.iter().filter(|finding| finding.check == check).map(|finding| {
            let (place, origin) = (words::place(object, finding), words::origin(finding));
            format!("{place}: {}: {} [{origin}]\n", finding.severity.label(), finding.message)
        });
        let status = review.status_of(object, check);
        let message = match status {
            Status::Incomplete => object.progress.get(&check).map(Progress::gaps).unwrap_or_default().join("; "),
            _ => words::cell(review, object, check),
        };
        Case { name: object.label(), status, message, findings: findings.collect() }
    };
    review.objects.iter().map(case).filter(|case| case.status > Status::Skipped).collect()
}

fn group(xml: &mut XmlWriter, tag: &'static str, name: &str, cases: &[&Case], children: impl FnOnce(&mut XmlWriter)) {
    let count = |status| cases.iter().filter(|case| case.status == status).count().to_string();
    let [failures, errors, skipped] = &[Status::Failed, Status::Incomplete, Status::Skipped].map(count);
    let tests = &cases.len().to_string();
    let attributes =
        [("name", name), ("tests", tests), ("failures", failures), ("errors", errors), ("skipped", skipped)];
    xml.element(tag, &attributes, children);
}

impl Case {
    fn write(&self, xml: &mut XmlWriter, suite: &str) {
        let (attributes, message) = ([("classname", suite), ("name", &self.name)], ("message", self.message.as_str()));
        let (element, details) = match self.status {
            Status::Failed => ("failure", vec![message]),
            Status::Incomplete => ("error", vec![("type", "incomplete"), message]),
            Status::Skipped | Status::NotApplicable => ("skipped", vec![message]),
            Status::Passed if self.findings.is_empty() => return xml.empty("testcase", &attributes),
            Status::Passed => ("system-out", Vec::new()),
        };
        xml.element("testcase", &attributes, |xml| xml.text(element, &details, &self.findings));
    }
}

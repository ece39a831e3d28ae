//! Findings as JUnit XML, for the CI servers that only show tests.

use super::grouped;
use crate::{Finding, Report, XmlWriter};

impl Report {
    /// A suite for each object or file and a case for each finding: a failure if it reaches the threshold,
    /// else skipped. One more case says whether the run was complete, so that a clean run is not an empty report.
    pub fn junit(&self) -> String {
        let all: Vec<_> = self.findings.iter().collect();
        let run_cases = self.gaps.len().max(1);
        XmlWriter::document(|xml| {
            let totals = self.counts(&all).with_run(run_cases, self.gaps.len());
            totals.write(xml, "testsuites", &self.tool, |xml| {
                let run = Counts::default().with_run(run_cases, self.gaps.len());
                run.write(xml, "testsuite", &self.tool, |xml| self.write_completeness(xml));
                for (name, findings) in grouped(&self.findings, Finding::object_or_file) {
                    self.counts(&findings).write(xml, "testsuite", name, |xml| {
                        // Servers merge the cases of one name, so each gets its number.
                        (1..).zip(&findings).for_each(|(number, finding)| self.write_case(xml, number, finding));
                    });
                }
            });
        })
    }

    fn counts(&self, findings: &[&Finding]) -> Counts {
        let failures = findings.iter().filter(|finding| self.fails(finding)).count();
        Counts { tests: findings.len(), failures, errors: 0, skipped: findings.len() - failures }
    }

    fn write_completeness(&self, xml: &mut XmlWriter) {
        if self.gaps.is_empty() {
            xml.empty("testcase", &[("classname", &self.tool), ("name", "the run is complete")]);
        }
        for (number, gap) in (1..).zip(&self.gaps) {
            let name = format!("the run is complete ({number})");
            xml.element("testcase", &[("classname", &self.tool), ("name", &name)], |xml| {
                xml.empty("error", &[("type", "incomplete"), ("message", gap)]);
            });
        }
    }

    fn write_case(&self, xml: &mut XmlWriter, number: usize, finding: &Finding) {
        let name = format!("{} ({number})", finding.rule_name());
        let mut attributes = vec![("classname", finding.object_or_file()), ("name", &name)];
        attributes.extend(finding.file.as_deref().map(|file| ("file", file)));
        let mut detail = finding.place();
        detail.extend(finding.source_line.iter().flat_map(|line| ["\n", line.trim()]));
        xml.element("testcase", &attributes, |xml| {
            let message = ("message", finding.message.as_str());
            if self.fails(finding) {
                xml.text("failure", &[("type", finding.severity.label()), message], &detail);
            } else {
                xml.text("skipped", &[message], &detail);
            }
        });
    }
}

#[derive(Default)]
struct Counts {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
}

impl Counts {
    fn with_run(self, cases: usize, errors: usize) -> Self {
        Self { tests: self.tests + cases, errors, ..self }
    }

    fn write(&self, xml: &mut XmlWriter, element: &'static str, name: &str, children: impl FnOnce(&mut XmlWriter)) {
        let [tests, failures, errors, skipped] =
            &[self.tests, self.failures, self.errors, self.skipped].map(|count| count.to_string());
        let attributes =
            [("name", name), ("tests", tests), ("failures", failures), ("errors", errors), ("skipped", skipped)];
        xml.element(element, &attributes, children);
    }
}

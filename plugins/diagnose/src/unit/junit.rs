//! JUnit XML: SAP's own or one made from the evidence. It is never green unless the verdict is.

use adtbox_report::printable;
use adtbox_sdk::reply::unit::{Junit, JunitCounts};
use adtbox_sdk::xml::{Element, ns};
use serde::Serialize;

use super::audit::Audit;
use super::coverage::Coverage;
use super::evidence::{Alert, Evidence, Outcome, Status, Summary, Test};
use super::runner::{Run, Trail};

/// The `junit` result format.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct JunitResult<'a> {
    protocol: &'static str,
    outcome: Outcome,
    summary: Summary,
    junit: String,
    #[serde(flatten)]
    trail: Option<&'a Trail>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<&'a Coverage>,
    source_selection_evidence: &'a Audit,
    #[serde(skip_serializing_if = "Option::is_none")]
    incomplete_reason: Option<String>,
}

impl<'a> JunitResult<'a> {
    pub fn of(run: &'a Run) -> Self {
        let evidence = &run.evidence;
        Self {
            protocol: if run.trail.is_some() { "public-api" } else { "legacy-generated" },
            outcome: evidence.outcome,
            summary: evidence.summary,
            junit: report(run, evidence.objection().as_deref()),
            trail: run.trail.as_ref(),
            coverage: evidence.coverage.as_ref(),
            source_selection_evidence: &evidence.source_selection_evidence,
            incomplete_reason: evidence.incomplete_reason(),
        }
    }
}

/// `objection` says why the run does not pass. If no test shows that, one added case does.
pub fn report(run: &Run, objection: Option<&str>) -> String {
    let (mut root, counts) = match &run.junit {
        Some(Junit { root, counts }) => (root.clone(), *counts),
        None => generated(&run.evidence),
    };
    if let Some(objection) = objection.filter(|_| !counts.is_red()) {
        let error = tag("error", &[("type", "verdict"), ("message", objection)]);
        let case = tag("testcase", &[("classname", "adtbox"), ("name", "ABAP Unit verdict")]).with_children([error]);
        let own = JunitCounts { tests: 1, errors: 1, ..JunitCounts::default() };
        root.children.push(counted(tag("testsuite", &[("name", "adtbox")]), own).with_children([case]));
        root = counted(root, JunitCounts { tests: counts.tests + 1, errors: 1, ..counts });
    }
    make_printable(&mut root);
    root.to_xml()
}

fn generated(evidence: &Evidence) -> (Element, JunitCounts) {
    let by_class = evidence.tests.chunk_by(|a, b| (&a.program, &a.test_class) == (&b.program, &b.test_class));
    let suites = by_class.map(|tests| {
        let name = format!("{}.{}", tests[0].program, tests[0].test_class);
        counted(tag("testsuite", &[("name", &name)]), counts_of(tests))
            .with_children(tests.iter().map(|it| case(&name, it)))
    });
    let counts = counts_of(&evidence.tests);
    let mut root = counted(tag("testsuites", &[("name", "ABAP Unit")]), counts).with_children(suites);

    let alerts =
        evidence.alerts.iter().map(|alert| format!("{} {}", alert.place(), described(alert)).trim().to_owned());
    let diagnostics: Vec<_> = alerts.chain(evidence.incomplete_reasons.iter().cloned()).collect();
    if !diagnostics.is_empty() {
        let output = Element { text: diagnostics.join("\n"), ..tag("system-err", &[]) };
        root.children
            .push(counted(tag("testsuite", &[("name", "Alerts")]), JunitCounts::default()).with_children([output]));
    }
    (root, counts)
}

fn case(class: &str, test: &Test) -> Element {
    let seconds = format!("{:.3}", test.duration_ms.unwrap_or_default() / 1000.0);
    let case = tag("testcase", &[("classname", class), ("name", &test.test_method), ("time", &seconds)]);
    let Some(cause) = test.alerts.iter().find(|alert| alert.status() == test.status) else { return case };
    let (kind, message) = (("type", &*cause.said.kind), ("message", &*cause.said.title));
    let outcome = match test.status {
        Status::Failed => tag("failure", &[kind, message]),
        Status::Error => tag("error", &[kind, message]),
        Status::Skipped => tag("skipped", &[message]),
        Status::Passed => tag("system-out", &[]),
    };
    case.with_children([Element {
        text: test.alerts.iter().map(described).collect::<Vec<_>>().join("\n\n"),
        ..outcome
    }])
}

fn described(alert: &Alert) -> String {
    let frames = alert.said.stack.iter().map(|frame| format!("\n  at {}", frame.description));
    alert.message.clone() + &frames.collect::<String>()
}

fn counts_of(tests: &[Test]) -> JunitCounts {
    let count = |status| tests.iter().filter(|test| test.status == status).count();
    JunitCounts {
        tests: tests.len(),
        failures: count(Status::Failed),
        errors: count(Status::Error),
        skipped: count(Status::Skipped),
    }
}

fn counted(mut element: Element, JunitCounts { tests, failures, errors, skipped }: JunitCounts) -> Element {
    for (name, count) in [("tests", tests), ("failures", failures), ("errors", errors), ("skipped", skipped)] {
        element.attributes.retain(|attribute| attribute.name != name);
        element = element.with_attribute(ns::NONE, name, &count.to_string());
    }
    element
}

fn tag(name: &str, attributes: &[(&str, &str)]) -> Element {
    Element::new(ns::NONE, name).with_plain(attributes)
}

fn make_printable(element: &mut Element) {
    for text in element.attributes.iter_mut().map(|attribute| &mut attribute.value).chain([&mut element.text]) {
        *text = printable(text).into_owned();
    }
    element.children.iter_mut().for_each(make_printable);
}

//! The result of a run. An alert can hang on any of its four levels.

use serde::Serialize;

use super::{ALL_DURATIONS, HARMLESS_ONLY, element, link_below, object_sets};
use crate::reply::non_empty;
use crate::xml::{Element, ns};
use crate::{AdtPath, Error, ObjectRef, Request, Response, Result};

const NAMESPACE: &str = "http://www.sap.com/adt/aunit";

#[derive(Debug, Default)]
pub struct RunResult {
    pub alerts: Vec<Alert>,
    pub programs: Vec<Program>,
    /// Where to ask for the coverage, if it was measured.
    pub measurement: Option<AdtPath>,
}

#[derive(Debug)]
pub struct Program {
    pub name: String,
    pub uri: String,
    pub alerts: Vec<Alert>,
    pub classes: Vec<TestClass>,
}

#[derive(Debug)]
pub struct TestClass {
    pub name: String,
    /// 7.50 reports neither this nor the duration.
    pub risk_level: Option<String>,
    pub duration_category: Option<String>,
    pub alerts: Vec<Alert>,
    pub methods: Vec<TestMethod>,
}

#[derive(Debug)]
pub struct TestMethod {
    pub name: String,
    pub milliseconds: Option<f64>,
    pub alerts: Vec<Alert>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Alert {
    /// Such as `failedAssertion`, `exception`, `abortion` or `warning`.
    pub kind: String,
    /// `tolerable`, `critical` or `fatal`.
    pub severity: String,
    pub title: String,
    /// Nested details come after the one that holds them.
    pub details: Vec<String>,
    pub stack: Vec<StackEntry>,
}

#[derive(Clone, Debug, Serialize)]
pub struct StackEntry {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub uri: String,
    #[serde(rename = "type", skip_serializing_if = "String::is_empty")]
    pub kind: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
}

impl RunResult {
    /// Runs the harmless tests of these classes, programs and function groups, and waits for the result.
    pub fn request(objects: &[ObjectRef], with_coverage: bool) -> Request {
        let plain = |name, attributes| element(ns::NONE, name, attributes);
        let strategy = [("sameProgram", "true"), ("assignedTests", "false"), ("publicApi", "false")];
        let coverage = [("active", if with_coverage { "true" } else { "false" })];
        let body = Element::new(NAMESPACE, "runConfiguration").with_children([
            plain("external", &[]).with_children([plain("coverage", &coverage)]),
            plain("options", &[]).with_children([
                plain("uriType", &[("value", "semantic")]),
                plain("testDeterminationStrategy", &strategy),
                plain("testRiskLevels", HARMLESS_ONLY),
                plain("testDurations", ALL_DURATIONS),
            ]),
            object_sets(objects),
        ]);
        Request::post(AdtPath::new("abapunit/testruns"))
            .accept("application/vnd.sap.adt.abapunit.testruns.result.v2+xml")
            .body("application/vnd.sap.adt.abapunit.testruns.config.v4+xml", body.to_xml())
    }

    pub fn parse(response: Response) -> Result<Self> {
        let root = response.xml()?.expecting(NAMESPACE, "runResult")?;
        let link = root.select("external/coverage").into_iter().next().map(|coverage| coverage.core("uri"));
        Ok(Self {
            alerts: alerts_of(&root),
            programs: root.children("program").map(program).collect::<Result<_>>()?,
            measurement: link.and_then(|link| link_below(link, &["runtime/traces/coverage/measurements"]).ok()),
        })
    }
}

fn program(program: &Element) -> Result<Program> {
    Ok(Program {
        name: name_of(program)?,
        uri: program.core("uri").to_owned(),
        alerts: alerts_of(program),
        classes: program.select("testClasses/testClass").into_iter().map(class).collect::<Result<_>>()?,
    })
}

fn class(class: &Element) -> Result<TestClass> {
    Ok(TestClass {
        name: name_of(class)?,
        risk_level: non_empty(class.plain("riskLevel")),
        duration_category: non_empty(class.plain("durationCategory")),
        alerts: alerts_of(class),
        methods: class.select("testMethods/testMethod").into_iter().map(method).collect::<Result<_>>()?,
    })
}

fn method(method: &Element) -> Result<TestMethod> {
    let seconds = method.plain("executionTime").parse::<f64>().ok().filter(|time| time.is_finite() && *time >= 0.0);
    Ok(TestMethod {
        name: name_of(method)?,
        milliseconds: seconds.filter(|_| matches!(method.plain("unit"), "s" | "")).map(|it| (it * 1e6).round() / 1e3),
        alerts: alerts_of(method),
    })
}

fn name_of(element: &Element) -> Result<String> {
    non_empty(element.core("name")).ok_or_else(|| Error::invalid_response(format!("a <{}> has no name", element.name)))
}

fn alerts_of(parent: &Element) -> Vec<Alert> {
    let entry = |entry: &Element| StackEntry {
        uri: entry.core("uri").to_owned(),
        kind: entry.core("type").to_owned(),
        name: entry.core("name").to_owned(),
        description: entry.core("description").to_owned(),
    };
    let alert = |alert: &Element| Alert {
        kind: alert.plain("kind").to_owned(),
        severity: alert.plain("severity").to_owned(),
        title: alert.text_at("title").to_owned(),
        details: details_of(alert),
        stack: alert.select("stack/stackEntry").into_iter().map(entry).collect(),
    };
    parent.select("alerts/alert").into_iter().map(alert).collect()
}

fn details_of(parent: &Element) -> Vec<String> {
    let with_nested = |detail: &Element| non_empty(detail.plain("text").trim()).into_iter().chain(details_of(detail));
    parent.select("details/detail").into_iter().flat_map(with_nested).collect()
}

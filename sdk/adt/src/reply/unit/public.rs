//! SAP's published API: start a run, poll it, and fetch its JUnit report.

use serde::Serialize;

use super::{ALL_DURATIONS, HARMLESS_ONLY, element, link_below};
use crate::xml::{Element, ns};
use crate::{AdtPath, Error, ObjectRef, Request, Response, Result};

const NAMESPACE: &str = "http://www.sap.com/adt/api/aunit";
const RUNS: &str = "api/abapunit/runs";
const STATUS: &str = "application/vnd.sap.adt.api.abapunit.run-status.v1+xml";
const JUNIT: &str = "application/vnd.sap.adt.api.junit.run-result.v1+xml";
const DETAILED: &str = "application/vnd.sap.adt.api.abapunit.run-result.v1+xml";

/// What a user asks to test.
#[derive(Clone, Debug)]
pub enum Subject {
    Object(ObjectRef),
    Package { name: String, with_subpackages: bool },
}

#[derive(Debug)]
pub struct RunStatus {
    /// Such as `RUNNING` or `FINISHED`.
    pub status: String,
    /// Asks for the [`Junit`] report.
    pub junit: Option<Request>,
    /// Asks for the same run as a [`super::RunResult`]. Not every system offers it.
    pub detailed: Option<Request>,
}

impl RunStatus {
    /// Discovery omits the API, so this asks for a run that cannot exist.
    pub fn probe_request() -> Request {
        Request::get(AdtPath::new(RUNS).join(&"0".repeat(32))).accept(STATUS)
    }

    /// Reads the reply to the probe.
    pub fn is_offered(probe: Response) -> Result<bool> {
        if matches!(probe.status, 400 | 403..=406 | 415) { Ok(false) } else { probe.ok().map(|_| true) }
    }

    /// Starts the subject's harmless tests.
    pub fn start_request(subject: &Subject) -> Request {
        let (kind, member) = match subject {
            Subject::Object(object) => (
                "osl:flatObjectSet",
                element(ns::OSL, "object", &[("name", object.name()), ("type", object.kind().code)]),
            ),
            Subject::Package { name, with_subpackages } => {
                let attributes = [("includeSubpackages", &*with_subpackages.to_string()), ("name", name)];
                ("osl:packageSet", element(ns::OSL, "package", &attributes))
            }
        };
        let own = |name, attributes| element(NAMESPACE, name, attributes);
        let body = own("run", &[("title", "adtbox"), ("context", "adtbox")]).with_children([
            own("options", &[]).with_children([
                own("measurements", &[("type", "none")]),
                own("scope", &[("ownTests", "true"), ("foreignTests", "false")]),
                own("riskLevel", HARMLESS_ONLY),
                own("duration", ALL_DURATIONS),
            ]),
            Element::new(ns::OSL, "objectSet").with_attribute(ns::XSI, "type", kind).with_children([member]),
        ]);
        Request::post(AdtPath::new(RUNS)).body("application/vnd.sap.adt.api.abapunit.run.v2+xml", body.to_xml())
    }

    /// The run that a start created.
    pub fn location(started: Response) -> Result<AdtPath> {
        link_below(started.ok()?.header("location").unwrap_or_default(), &[RUNS])
    }

    pub fn request(run: &AdtPath) -> Request {
        Request::get(run.clone()).query("withLongPolling", true).accept(STATUS)
    }

    pub fn parse(response: Response) -> Result<Self> {
        let root = response.xml()?.expecting(NAMESPACE, "run")?;
        let status = root.child("progress").map(|progress| progress.plain("status")).filter(|it| !it.is_empty());
        let result = |media_type| {
            let link = root.children("link").find(|link| link.plain("type") == media_type);
            let path = link.map(|link| link_below(link.plain("href"), &["api/abapunit/results", "abapunit/results"]));
            path.map(|path| Ok(Request::get(path?).accept(media_type))).transpose()
        };
        Ok(Self {
            status: status.ok_or_else(|| Error::invalid_response("the run has no status"))?.to_owned(),
            junit: result(JUNIT)?,
            detailed: result(DETAILED)?,
        })
    }

    pub fn is_finished(&self) -> bool {
        ["finished", "completed"].contains(&&*self.status.to_lowercase())
    }

    /// Whether it ended without a result. An unknown status is waited out.
    pub fn is_aborted(&self) -> bool {
        ["fail", "error", "cancel", "abort"].iter().any(|word| self.status.to_lowercase().contains(word))
    }
}

#[derive(Debug)]
pub struct Junit {
    pub root: Element,
    pub counts: JunitCounts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct JunitCounts {
    pub tests: usize,
    pub failures: usize,
    pub errors: usize,
    pub skipped: usize,
}

impl Junit {
    /// Refuses a report whose counters and cases tell different stories.
    pub fn parse(response: Response) -> Result<Self> {
        let root = response.xml()?.expecting(ns::NONE, "testsuites")?;
        let counter = |name| {
            let count = root.plain(name).parse::<usize>();
            count.map_err(|_| Error::invalid_response(format!("the JUnit report does not count its {name}")))
        };
        let counts = JunitCounts {
            tests: counter("tests")?,
            failures: counter("failures")?,
            errors: counter("errors")?,
            skipped: counter("skipped")?,
        };
        let cases = root.select("testsuite/testcase");
        let has_red_case = cases.iter().any(|case| case.child("failure").or(case.child("error")).is_some());
        if !counts.is_red() && (has_red_case || cases.len() != counts.tests) {
            return Err(Error::invalid_response("the JUnit report's counters do not match its test cases"));
        }
        Ok(Self { root, counts })
    }
}

impl JunitCounts {
    pub fn is_red(&self) -> bool {
        self.failures > 0 || self.errors > 0
    }
}

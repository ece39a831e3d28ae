//! One run from start to end: read the source, run the tests, read the source again.

use adtbox_sdk::reply::unit::{CoverageTree, Junit, RunResult, RunStatus, Subject};
use adtbox_sdk::{Error, ObjectRef, Request, Result, adt, code, context};
use serde::Serialize;

use super::audit::Audit;
use super::coverage::{Coverage, Unavailable};
use super::evidence::Evidence;
use super::snapshot::{self, Reader, Snapshot};
use crate::waiting::{Backoff, as_gap};

const RUNNING: &str = "Running the tests";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Synchronous,
    WithCoverage,
    /// The public API where the system has it.
    Public,
}

impl Protocol {
    pub fn choose(wants_junit: bool, wants_coverage: bool) -> Self {
        match (wants_junit, wants_coverage) {
            (_, true) => Self::WithCoverage,
            (true, _) => Self::Public,
            _ => Self::Synchronous,
        }
    }
}

pub struct Run {
    pub evidence: Evidence,
    /// SAP's own report.
    pub junit: Option<Junit>,
    /// Present if the public API was used.
    pub trail: Option<Trail>,
    /// Asks for the coverage of each statement.
    pub statements: Option<Request>,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trail {
    run_path: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    result_path: String,
    polls: u32,
}

/// What is known so far. It outlives a step that fails.
#[derive(Default)]
struct Findings {
    roots: Vec<ObjectRef>,
    result: RunResult,
    junit: Option<Junit>,
    trail: Option<Trail>,
    audit: Option<Audit>,
}

/// Fails only if SAP refuses or cannot be reached. Whatever else stops it makes the run incomplete.
pub fn run(subject: &Subject, protocol: Protocol) -> Result<Run> {
    let mut found = Findings::default();
    let gaps = Vec::from_iter(found.gather(subject, protocol).err().map(as_gap).transpose()?);
    let audit = found.audit.unwrap_or_else(|| Audit::unavailable(gaps.concat()));
    let mut evidence = Evidence::new(&found.result, audit, found.junit.as_ref().map(|junit| junit.counts), gaps);
    let mut statements = None;
    if protocol == Protocol::WithCoverage {
        evidence.set_coverage(measure(&found.result, &found.roots).and_then(|tree| {
            statements = tree.statements;
            Coverage::of(&tree.nodes)
        }));
    }
    Ok(Run { evidence, junit: found.junit, trail: found.trail, statements })
}

impl Findings {
    fn gather(&mut self, subject: &Subject, protocol: Protocol) -> Result<()> {
        self.roots = snapshot::roots(subject)?;
        let mut reader = Reader::default();
        let before = match (reader.snapshot(&self.roots, "Reading the source"), subject) {
            (Err(error), Subject::Object(object)) if error.is_absent() => exists(object).map(|()| Err(error))?,
            (Err(error), _) if stops_all(&error) => return Err(error),
            (before, _) => before,
        };
        // The tests run even if the source is in doubt, because their results still help.
        if !self.roots.is_empty() {
            context::progress(0, None, RUNNING);
            self.execute(subject, protocol)?;
        }
        let verified = before.and_then(|before| self.verify(subject, &before, &mut reader));
        self.audit = Some(verified.unwrap_or_else(|error| Audit::unavailable(error.message)));
        Ok(())
    }

    fn verify(&self, subject: &Subject, before: &Snapshot, reader: &mut Reader) -> Result<Audit> {
        let changed = |what: &str| Err(Error::new(code::CHECK_INCOMPLETE, format!("{what} changed during the run")));
        if snapshot::roots(subject)? != self.roots {
            return changed("the package's objects");
        }
        match before.difference(&reader.snapshot(&self.roots, "Checking that the source is unchanged")?) {
            Some(path) => changed(&format!("the source {path}")),
            None => Ok(Audit::of(&self.roots, before, &self.result)),
        }
    }

    fn execute(&mut self, subject: &Subject, protocol: Protocol) -> Result<()> {
        let is_public = protocol == Protocol::Public && RunStatus::is_offered(adt::send(RunStatus::probe_request())?)?;
        // JUnit does not name the classes that SAP refused. Where the run has no detailed result, a second run gives one.
        let detailed = if is_public { self.execute_publicly(subject)? } else { None };
        let request = detailed.unwrap_or_else(|| RunResult::request(&self.roots, protocol == Protocol::WithCoverage));
        self.result = RunResult::parse(adt::send(request)?)?;
        Ok(())
    }

    fn execute_publicly(&mut self, subject: &Subject) -> Result<Option<Request>> {
        let run = RunStatus::location(adt::send(RunStatus::start_request(subject))?)?;
        let trail = self.trail.insert(Trail { run_path: run.to_string(), ..Trail::default() });
        let mut backoff = Backoff::new();
        let status = loop {
            trail.polls += 1;
            let status = RunStatus::parse(adt::send(RunStatus::request(&run))?)?;
            if status.is_finished() || status.is_aborted() {
                break status;
            }
            context::progress(0, None, RUNNING);
            backoff.pause();
        };
        let ended = format!("the run ended as {:.40}, without a JUnit report", status.status);
        let is_finished = status.is_finished();
        let request = status.junit.filter(|_| is_finished).ok_or_else(|| Error::new(code::CHECK_INCOMPLETE, ended))?;
        trail.result_path = request.path.to_string();
        self.junit = Some(Junit::parse(adt::send(request)?)?);
        Ok(status.detailed)
    }
}

/// After these, no request for a run would fare better.
fn stops_all(error: &Error) -> bool {
    !(error.is_absent()
        || as_gap(error.clone()).is_ok()
        || error.is(code::SAP_HTTP_ERROR)
        || error.is(code::INVALID_ARGUMENT))
}

/// Tells a misspelt name from a missing include.
fn exists(object: &ObjectRef) -> Result<()> {
    match adt::send(object.metadata_request())?.ok() {
        Err(error) if error.is_absent() => Err(Error { message: format!("{object} was not found"), ..error }),
        _ => Ok(()),
    }
}

fn measure(result: &RunResult, roots: &[ObjectRef]) -> Result<CoverageTree, Unavailable> {
    let measurement = result.measurement.as_ref().ok_or(Unavailable::MeasurementNotReported)?;
    let tree = adt::send(CoverageTree::request(measurement, roots)).and_then(CoverageTree::parse);
    tree.map_err(|error| {
        context::log(context::Level::Warn, &format!("the coverage cannot be read: {error}"));
        Unavailable::RequestFailed
    })
}

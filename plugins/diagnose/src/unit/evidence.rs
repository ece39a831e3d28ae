//! The structured result of a run, and the outcome that it proves.

use adtbox_sdk::reply::unit::{self, JunitCounts, RunResult};
use serde::Serialize;

use super::audit::{self, Audit};
use super::coverage::{Coverage, Unavailable};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    pub outcome: Outcome,
    pub summary: Summary,
    selection: Selection,
    pub tests: Vec<Test>,
    /// Those of the run, of programs and of classes. They never count as tests.
    pub alerts: Vec<Alert>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    pub coverage_evidence: CoverageEvidence,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage_unavailable_reason: Option<Unavailable>,
    pub source_selection_evidence: Audit,
    /// What did not run or cannot be shown to have run. A failed run can have these too.
    pub incomplete_reasons: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    Failed,
    NoTests,
    Incomplete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CoverageEvidence {
    Available,
    Unavailable,
    NotRequested,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Summary {
    pub tests: usize,
    pub passed: usize,
    pub failures: usize,
    pub errors: usize,
    pub skipped: usize,
    pub warnings: usize,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Selection {
    max_risk: &'static str,
    durations: [&'static str; 3],
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Test {
    pub program: String,
    pub test_class: String,
    pub test_method: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    risk_level: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration_category: Option<String>,
    pub alerts: Vec<Alert>,
}

/// Ordered so that a method has the `max` of what its alerts mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Skipped,
    Error,
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Run,
    Program,
    Class,
    Method,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Alert {
    pub scope: Scope,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub program: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub test_class: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    test_method: String,
    #[serde(flatten)]
    pub said: unit::Alert,
    pub message: String,
}

impl Alert {
    fn all(said: &[unit::Alert], scope: Scope, [program, test_class, test_method]: [&str; 3]) -> Vec<Self> {
        let alert = |said: &unit::Alert| {
            let parts: Vec<_> = [&said.title].into_iter().chain(&said.details).filter(|it| !it.is_empty()).collect();
            Self {
                scope,
                program: program.to_owned(),
                test_class: test_class.to_owned(),
                test_method: test_method.to_owned(),
                message: parts.into_iter().cloned().collect::<Vec<_>>().join(" — "),
                said: said.clone(),
            }
        };
        said.iter().map(alert).collect()
    }

    /// By kind and severity where they suffice, because SAP translates the text.
    pub fn status(&self) -> Status {
        match (&*self.said.kind, &*self.said.severity) {
            ("failedAssertion", _) => Status::Failed,
            ("abortion", "tolerable") => Status::Skipped,
            ("warning", _) if self.scope == Scope::Method && self.said.title.starts_with("No execution") => {
                Status::Skipped
            }
            ("warning" | "noTestClasses", "tolerable" | "tolerant") => Status::Passed,
            // Above a method, SAP says so of a program that it cannot compile.
            ("warning", _) if self.scope != Scope::Method => Status::Skipped,
            _ => Status::Error,
        }
    }

    fn is_warning(&self) -> bool {
        self.said.kind == "warning" || self.said.severity == "tolerable"
    }

    /// Such as `ZCL_ORDER LTC_ORDER`, or nothing for the whole run.
    pub fn place(&self) -> String {
        format!("{} {}", self.program, self.test_class).trim().to_owned()
    }
}

impl Evidence {
    /// `gaps` are the reasons that the caller has to distrust the run.
    pub fn new(result: &RunResult, audit: Audit, native: Option<JunitCounts>, mut gaps: Vec<String>) -> Self {
        let (tests, alerts) = flatten(result);
        let count = |status| tests.iter().filter(|test| test.status == status).count();
        let all_alerts = alerts.iter().chain(tests.iter().flat_map(|test| &test.alerts));
        let summary = Summary {
            tests: tests.len(),
            passed: count(Status::Passed),
            failures: count(Status::Failed),
            errors: count(Status::Error) + alerts.iter().filter(|alert| alert.status() >= Status::Error).count(),
            skipped: count(Status::Skipped),
            warnings: all_alerts.filter(|alert| alert.is_warning()).count(),
        };
        let has_failed = summary.failures + summary.errors > 0 || native.is_some_and(|counts| counts.is_red());
        let is_sound = gaps.is_empty() && audit.status == audit::Status::Verified;

        gaps.extend(audit.reason.iter().filter(|reason| !gaps.contains(reason)).cloned().collect::<Vec<_>>());
        gaps.extend(audit.gaps.iter().cloned());
        gaps.extend(gaps_in(result, &alerts));
        if summary.tests > 0 && summary.skipped == summary.tests {
            gaps.push("every test was skipped".to_owned());
        }
        if let Some(native) =
            native.filter(|it| !has_failed && (it.tests, it.skipped) != (summary.tests, summary.skipped))
        {
            gaps.push(format!(
                "SAP's JUnit report has {} tests, {} of them skipped, but its detailed result has {} and {}",
                native.tests, native.skipped, summary.tests, summary.skipped
            ));
        }
        let outcome = match summary.tests {
            _ if has_failed && is_sound => Outcome::Failed,
            _ if !gaps.is_empty() => Outcome::Incomplete,
            0 => Outcome::NoTests,
            _ => Outcome::Passed,
        };
        Self {
            outcome,
            summary,
            selection: Selection { max_risk: "harmless", durations: ["short", "medium", "long"] },
            tests,
            alerts,
            coverage: None,
            coverage_evidence: CoverageEvidence::NotRequested,
            coverage_unavailable_reason: None,
            source_selection_evidence: audit,
            incomplete_reasons: gaps,
        }
    }

    pub fn set_coverage(&mut self, coverage: Result<Coverage, Unavailable>) {
        self.coverage_evidence =
            if coverage.is_ok() { CoverageEvidence::Available } else { CoverageEvidence::Unavailable };
        self.coverage_unavailable_reason = coverage.as_ref().err().copied();
        self.coverage = coverage.ok();
    }

    /// Why this is no pass.
    pub fn objection(&self) -> Option<String> {
        match self.outcome {
            Outcome::Passed => None,
            Outcome::NoTests => Some("there are no tests".to_owned()),
            Outcome::Incomplete => self.incomplete_reason(),
            Outcome::Failed => {
                let alerts = self.tests.iter().flat_map(|test| &test.alerts).chain(&self.alerts);
                let first = alerts.into_iter().find(|alert| alert.status() >= Status::Error);
                Some(first.map_or_else(
                    || "SAP's JUnit report shows a failure".to_owned(),
                    |it| format!("{}: {}", it.place(), it.message),
                ))
            }
        }
    }

    pub fn incomplete_reason(&self) -> Option<String> {
        (!self.incomplete_reasons.is_empty()).then(|| self.incomplete_reasons.join("; "))
    }
}

fn flatten(result: &RunResult) -> (Vec<Test>, Vec<Alert>) {
    let (mut tests, mut alerts) = (Vec::new(), Alert::all(&result.alerts, Scope::Run, [""; 3]));
    for program in &result.programs {
        alerts.extend(Alert::all(&program.alerts, Scope::Program, [&program.name, "", ""]));
        for class in &program.classes {
            alerts.extend(Alert::all(&class.alerts, Scope::Class, [&program.name, &class.name, ""]));
            tests.extend(class.methods.iter().map(|method| {
                let alerts = Alert::all(&method.alerts, Scope::Method, [&program.name, &class.name, &method.name]);
                Test {
                    program: program.name.clone(),
                    test_class: class.name.clone(),
                    test_method: method.name.clone(),
                    status: alerts.iter().map(Alert::status).max().unwrap_or(Status::Passed),
                    duration_ms: method.milliseconds,
                    risk_level: class.risk_level.clone(),
                    duration_category: class.duration_category.clone(),
                    alerts,
                }
            }));
        }
    }
    (tests, alerts)
}

/// What the reply itself shows not to have run, or to have run against the request.
fn gaps_in(result: &RunResult, alerts: &[Alert]) -> Vec<String> {
    let has_tests = result.programs.iter().flat_map(|program| &program.classes).any(|class| !class.methods.is_empty());
    let is_gap = |alert: &&Alert| match alert.status() {
        Status::Skipped => true,
        // A warning about a whole run or program, with nothing run, may be the reason for that.
        Status::Passed => !has_tests && alert.scope != Scope::Class && alert.said.kind != "noTestClasses",
        _ => false,
    };
    let mut gaps: Vec<_> =
        alerts.iter().filter(is_gap).map(|alert| format!("SAP reports: {}", alert.said.title)).collect();
    for program in &result.programs {
        for class in &program.classes {
            let name = format!("{} of {}", class.name, program.name);
            match (class.risk_level.as_deref(), class.methods.is_empty(), class.alerts.first()) {
                (_, true, Some(alert)) => gaps.push(format!("SAP ran no test in {name}: {}", alert.title)),
                (None | Some("harmless"), ..) => {}
                (Some(risk), ..) => gaps.push(format!("SAP reports the risk level {risk} for {name}")),
            }
        }
    }
    gaps
}

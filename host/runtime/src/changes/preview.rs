//! The dry run: what an authorized change set would do, from reads alone.

use std::collections::HashMap;
use std::fmt::Write;
use std::time::Duration;

use adtbox_adt::{Error, ObjectRef, Part, Result, code, normalize_source};
use adtbox_policy::GitRequest;
use adtbox_sap::locked;
use serde::Serialize;
use similar::TextDiff;

use super::Step;
use super::plan::{Plan, Planned};
use crate::call::{Call, limit_exceeded};
use crate::{Conclusion, Outcome};

/// Past this, the diff is still right but may not be the shortest.
const DIFF_EFFORT: Duration = Duration::from_secs(2);
const MAX_FAILURES: usize = 100;

#[derive(Default)]
pub(crate) struct Preview {
    changes: Vec<Change>,
    stopped_at: Option<String>,
    /// What the plugin asked for and did not get. It may have gone on regardless.
    failures: Vec<Error>,
    /// What earlier steps would have made, for later ones to build on.
    new_objects: HashMap<ObjectRef, Planned>,
    sources: HashMap<(ObjectRef, Part), String>,
    bytes: usize,
}

#[derive(Serialize)]
struct Change {
    action: &'static str,
    #[serde(rename = "type")]
    kind: &'static str,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    include: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    package: Option<String>,
    transport: Option<String>,
    /// For a change to a transport request, what it comes to.
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    /// Empty if the source would stay as it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    dry_run: bool,
    complete: bool,
    changes: &'a [Change],
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped_at: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    failures: &'a [Error],
}

impl Preview {
    pub(super) fn created(&self, object: &ObjectRef) -> Option<Planned> {
        self.new_objects.get(object).cloned()
    }

    /// Ends the preview, and gives the error that the plugin gets instead of SAP's answer.
    pub fn stop_at(&mut self, step: String) -> Error {
        let step = self.stopped_at.get_or_insert(step);
        Error::new(code::DRY_RUN_INCOMPLETE, format!("a dry run cannot see past `{step}`"))
    }

    /// A step that changes a request or a task, which has no package and no diff.
    pub fn add_transport_step(
        &mut self,
        (action, kind, name): (&'static str, &'static str, &str),
        request: Option<&str>,
        detail: String,
    ) {
        let (name, transport, detail) = (name.to_owned(), request.map(String::from), Some(detail));
        self.changes.push(Change { action, kind, name, include: None, package: None, transport, detail, diff: None });
    }

    /// A change to an abapGit repository. It ends the preview, since only abapGit knows what follows.
    pub fn end_with_git_step(
        &mut self,
        action: &'static str,
        url: String,
        request: &GitRequest,
        step: String,
    ) -> Error {
        if !self.has_stopped() {
            let (package, transport) = (Some(request.repository.package.clone()), request.transport.clone());
            let kind = "repository";
            self.changes.push(Change {
                action,
                kind,
                name: url,
                include: None,
                package,
                transport,
                detail: None,
                diff: None,
            });
        }
        self.stop_at(step)
    }

    pub fn note_failure(&mut self, error: &Error) {
        if !error.is(code::DRY_RUN_INCOMPLETE) && self.failures.len() < MAX_FAILURES && !self.failures.contains(error) {
            self.failures.push(error.clone());
        }
    }

    pub fn has_stopped(&self) -> bool {
        self.stopped_at.is_some()
    }

    pub fn outcome(&self) -> Outcome {
        let mut text = String::from("Dry run: nothing was changed.\n");
        for Change { action, kind, name, include, package, transport, detail, diff } in &self.changes {
            let include = include.map(|part| format!(" include {part}")).unwrap_or_default();
            let transport = transport.as_ref().map(|id| format!(", transport {id}")).unwrap_or_default();
            let place = package.as_ref().map(|package| format!("package {package}{transport}"));
            let detail = place.as_deref().or(detail.as_deref()).unwrap_or_default();
            _ = writeln!(text, "\nWould {action} {kind} {name}{include} ({detail})");
            text.push_str(
                diff.as_deref().map_or("", |diff| if diff.is_empty() { "The source is the same.\n" } else { diff }),
            );
        }
        self.failures.iter().for_each(|failure| _ = writeln!(text, "\nWould fail: {failure}"));
        match &self.stopped_at {
            Some(step) => _ = writeln!(text, "\nThe preview is incomplete: it cannot see past `{step}`."),
            None if self.changes.is_empty() && self.failures.is_empty() => text.push_str("\nThere is nothing to do."),
            None => {}
        }
        let stopped_at = self.stopped_at.as_deref();
        let complete = stopped_at.is_none() && self.failures.is_empty();
        let report = Report { dry_run: true, complete, changes: &self.changes, stopped_at, failures: &self.failures };
        let conclusion = if report.complete { Conclusion::Passed } else { Conclusion::Incomplete };
        Outcome { conclusion, ..Outcome::of(text.trim_end_matches('\n').to_owned(), &report) }
    }
}

impl Call {
    pub(super) async fn preview(&self, steps: &[Step], plan: &Plan) -> Result<()> {
        if let Some(step) = &locked(&self.scope.preview).stopped_at {
            return Err(Error::new(code::DRY_RUN_INCOMPLETE, format!("the dry run has ended at `{step}`")));
        }
        for step in steps {
            for (object, planned) in
                step.objects().iter().filter_map(|object| Some((object, plan.of(object)?))).collect::<Vec<_>>()
            {
                let (action, part, diff) = match step {
                    Step::Create { .. } => {
                        self.require_free_name(object).await?;
                        locked(&self.scope.preview).new_objects.insert(object.clone(), planned.clone());
                        ("create", Part::Main, None)
                    }
                    Step::Write { part, source, .. } => {
                        ("update", *part, Some(self.diff(object, *part, normalize_source(source)).await?))
                    }
                    Step::Delete { .. } => {
                        ("delete", Part::Main, Some(self.diff(object, Part::Main, String::new()).await?))
                    }
                    Step::Activate { .. } => {
                        ("activate", Part::Main, Some(self.draft_diff(object).await?).filter(|diff| !diff.is_empty()))
                    }
                };
                let mut preview = locked(&self.scope.preview);
                preview.bytes += diff.as_ref().map_or(0, String::len);
                if preview.bytes > self.scope.limits.output_bytes {
                    return Err(limit_exceeded("has too large a preview", "ADTBOX_MAX_OUTPUT_BYTES"));
                }
                preview.changes.push(Change {
                    action,
                    kind: object.kind().code,
                    name: object.name().to_owned(),
                    include: (part != Part::Main).then(|| part.as_str()),
                    package: Some(planned.package.clone()),
                    detail: None,
                    transport: planned.transport.clone().filter(|_| step.edited().is_some()),
                    diff,
                });
            }
        }
        Ok(())
    }

    async fn require_free_name(&self, object: &ObjectRef) -> Result<()> {
        match self.look_up(object.metadata_request()).await?.ok() {
            Ok(_) => Err(Error::new(code::CONFLICT, format!("{object} exists already"))
                .with_hint("choose another name, or update it")),
            Err(error) if error.is_absent() => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// From what a write would replace: the user's draft if there is one, else the active source.
    async fn diff(&self, object: &ObjectRef, part: Part, new: String) -> Result<String> {
        let key = (object.clone(), part);
        let previewed = locked(&self.scope.preview).sources.get(&key).cloned();
        let old = match previewed {
            Some(old) => old,
            None => self.source_or_empty(object, part, None).await?,
        };
        let diff = unified(&old, &new, &format!("{} {}", object.name(), part.as_str()), ["current", "new"]);
        locked(&self.scope.preview).sources.insert(key, new);
        Ok(diff)
    }

    /// What activation would make active, beyond the writes that this preview has shown.
    async fn draft_diff(&self, object: &ObjectRef) -> Result<String> {
        let mut diffs = String::new();
        for part in if object.kind().code == "CLAS" { &Part::ALL[..] } else { &[Part::Main] } {
            let active = self.source_or_empty(object, *part, Some("active")).await?;
            let draft = self.source_or_empty(object, *part, None).await?;
            diffs += &unified(&active, &draft, &format!("{} {}", object.name(), part.as_str()), ["active", "draft"]);
        }
        Ok(diffs)
    }

    async fn source_or_empty(&self, object: &ObjectRef, part: Part, version: Option<&str>) -> Result<String> {
        if locked(&self.scope.preview).new_objects.contains_key(object) {
            return Ok(String::new());
        }
        match self.look_up(object.source_request(part).optional_query("version", version)).await?.source() {
            Err(error) if error.is_absent() => Ok(String::new()),
            source => source,
        }
    }
}

fn unified(old: &str, new: &str, label: &str, [before, after]: [&str; 2]) -> String {
    // SAP stores lines, so a last line end is no difference.
    let [old, new] = [old, new]
        .map(|text| if text.is_empty() || text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") });
    let diff = TextDiff::configure().timeout(DIFF_EFFORT).diff_lines(&old, &new);
    diff.unified_diff().header(&format!("{label} ({before})"), &format!("{label} ({after})")).to_string()
}

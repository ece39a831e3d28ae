//! One change as a person reviews it, and the door that each change passes before it is sent.
//!
//! A new kind of change takes part in previews, plans and the journal in one of two ways.
//!
//! **As a step of a change set**, it needs an arm in [`Call::describe`] and one in [`Call::carry_out`]. If it
//! overwrites something, that is a [`Text`](super::Text), sent with [`Editor::overwrite`](super::Editor::overwrite).
//!
//! **As a capability of its own**, it authorizes its targets, and then:
//!
//! ```text
//! let change = Change::of("publish", &binding).in_package(&package).with_detail("OData V4");
//! if !self.may_send(change)? {
//!     return Ok(None);
//! }
//! self.scope.ledger.record(format!("publish {binding}"), sending).await.map(Some)
//! ```
//!
//! Whatever the ledger records is listed in the history. Where SAP itself rewrites sources, as in a refactoring,
//! call [`Call::save_previous`] for each before sending.

use std::time::Duration;

use adtbox_adt::{ObjectRef, Result};
use adtbox_sap::locked;
use serde::Serialize;
use similar::TextDiff;

use crate::call::Call;
use crate::review::digest_of;

/// Past this, the diff is still right but may not be the shortest.
const DIFF_EFFORT: Duration = Duration::from_secs(2);

/// All of it goes into a plan's id, so it must be the same whenever the arguments and SAP's state are.
#[derive(Serialize)]
pub(crate) struct Change {
    pub(super) heading: Heading,
    differences: Vec<Difference>,
    unshown: Vec<String>,
}

#[derive(Default, Serialize)]
pub(super) struct Heading {
    action: &'static str,
    #[serde(rename = "type")]
    kind: &'static str,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    include: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    package: Option<String>,
    transport: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Difference {
    /// Such as `ZCL_X main`.
    pub label: String,
    /// What the old and the new text are called.
    pub sides: [&'static str; 2],
    pub old: String,
    pub new: String,
}

impl Change {
    /// Reads as in "would `action` `kind` `name`".
    pub fn new(action: &'static str, kind: &'static str, name: impl Into<String>) -> Self {
        let heading = Heading { action, kind, name: name.into(), ..Heading::default() };
        Self { heading, differences: Vec::new(), unshown: Vec::new() }
    }

    pub fn of(action: &'static str, object: &ObjectRef) -> Self {
        Self::new(action, object.kind().code, object.name()).depending_on(object.path().to_string())
    }

    pub fn in_include(mut self, include: Option<&'static str>) -> Self {
        self.heading.include = include;
        self
    }

    pub fn in_package(mut self, package: &str) -> Self {
        self.heading.package = Some(package.to_owned());
        self
    }

    pub fn recorded_in(mut self, transport: Option<&str>) -> Self {
        self.heading.transport = transport.map(String::from);
        self
    }

    /// What the change comes to, in a few words.
    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.heading.detail = Some(detail.into());
        self
    }

    pub fn with_diffs(mut self, differences: impl IntoIterator<Item = Difference>) -> Self {
        self.differences.extend(differences);
        self
    }

    /// Something that is not shown, yet must be the same when the plan is carried out.
    pub fn depending_on(mut self, state: impl Serialize) -> Self {
        self.unshown.push(digest_of(&state));
        self
    }

    /// Empty if the texts would stay as they are.
    pub(super) fn diff(&self) -> Option<String> {
        (!self.differences.is_empty()).then(|| self.differences.iter().map(Difference::unified).collect())
    }

    pub fn title(&self) -> String {
        self.heading.title()
    }
}

impl Heading {
    pub fn title(&self) -> String {
        let include = self.include.map(|part| format!(" include {part}")).unwrap_or_default();
        format!("{} {} {}{include}", self.action, self.kind, self.name)
    }

    /// Such as ` (package ZFOO, transport DEVK900001)`.
    pub fn particulars(&self) -> String {
        let package = self.package.iter().map(|package| format!("package {package}"));
        // A change to a request has no package, and names the request in its own words.
        let transport = self.package.as_ref().and(self.transport.as_ref()).map(|id| format!("transport {id}"));
        let all: Vec<_> = package.chain(transport).chain(self.detail.clone()).collect();
        if all.is_empty() { String::new() } else { format!(" ({})", all.join(", ")) }
    }
}

impl Difference {
    pub fn new(label: String, old: String, new: String) -> Self {
        Self { label, sides: ["current", "new"], old, new }
    }

    fn unified(&self) -> String {
        // SAP stores lines, so a last line end is no difference.
        let [old, new] = [&self.old, &self.new]
            .map(|text| if text.is_empty() || text.ends_with('\n') { text.clone() } else { format!("{text}\n") });
        let diff = TextDiff::configure().timeout(DIFF_EFFORT).diff_lines(&old, &new);
        let [before, after] = self.sides.map(|side| format!("{} ({side})", self.label));
        diff.unified_diff().header(&before, &after).to_string()
    }
}

impl Call {
    /// Whether a [`Change`] is looked at. If not, none need be worked out where that would cost requests.
    pub fn is_reviewed(&self) -> bool {
        self.authority.is_dry_run() || self.scope.reviewed.is_binding()
    }

    /// False in a dry run, which shows the change instead. Under a plan, anything but the plan's next change is
    /// refused, and so is a mutation that has not come by here.
    pub fn may_send(&self, change: Change) -> Result<bool> {
        if self.authority.is_dry_run() {
            return locked(&self.scope.preview).add(change, self.scope.limits.output_bytes).map(|()| false);
        }
        self.gated(self.scope.reviewed.admit(&change)).map(|()| true)
    }

    /// As [`Self::may_send`], where only SAP knows what follows. A dry run ends at `step`, and its plan with it.
    pub fn may_send_last(&self, change: Change, step: String) -> Result<()> {
        if self.may_send(change)? { Ok(()) } else { Err(locked(&self.scope.preview).stop_after_last(step)) }
    }
}

//! What is known after a change.

use adtbox_sdk::reply::git::{Imported, ObjectName, Repository};
use serde::Serialize;

const INSPECT: &str = "It may have taken effect: inspect the remote and the repository in SAP before you try again.";

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// A read shows the state that was asked for.
    Verified,
    /// abapGit lists what it imported, which proves neither that this is all nor that it is active.
    Reported,
    /// SAP accepted it, and nothing more is known.
    Incomplete,
    Failed,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    ok: bool,
    pub outcome: Outcome,
    /// False if there was nothing to send.
    pub accepted: bool,
    verified: bool,
    pub message: String,
    /// As it was read afterwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repository: Option<Repository>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub repository_absent: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<Imported>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pushed: Option<Vec<ObjectName>>,
    /// Objects that were named for a push, and that SAP does not list as changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<ObjectName>,
}

impl Evidence {
    pub fn new(outcome: Outcome, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            ok: matches!(outcome, Outcome::Verified | Outcome::Reported),
            outcome,
            accepted: true,
            verified: outcome == Outcome::Verified,
            message: if outcome == Outcome::Incomplete { format!("{message} {INSPECT}") } else { message },
            repository: None,
            repository_absent: false,
            objects: Vec::new(),
            pushed: None,
            skipped: Vec::new(),
        }
    }

    #[must_use]
    pub fn about(mut self, repository: Option<Repository>) -> Self {
        self.repository = repository;
        self
    }

    #[must_use]
    pub fn with(mut self, add: impl FnOnce(&mut Self)) -> Self {
        add(&mut self);
        self
    }
}

//! What the host can prove about a release.

use serde::{Deserialize, Serialize};

use super::ReleaseReport;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Release {
    pub message: String,
    pub requested_id: String,
    pub recursive: bool,
    pub outcome: Outcome,
    /// Whether every intended number is proven to be released.
    pub verified: bool,
    /// The request and its tasks as they were at the start, or the one number of a single release.
    pub intended_ids: Vec<String>,
    /// The proven ones, tasks first.
    pub released: Vec<String>,
    pub polls: u32,
    pub elapsed_ms: u64,
    pub statuses: Vec<Evidence>,
    /// SAP's reports on everything that was submitted.
    pub reports: Vec<ReleaseReport>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Released,
    /// It is certain that the requested number is not released.
    Blocked,
    /// SAP took the release on, and has not finished it.
    Timeout,
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    pub id: String,
    pub kind: Level,
    pub initial_status: String,
    /// Empty if it has left the tree.
    pub last_status: String,
    pub confirmed_released: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirmation: Option<Confirmation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Request,
    Task,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confirmation {
    /// It was read back as released.
    ObservedTerminal,
    /// The task left the tree, and its request was read back as released.
    ParentTerminal,
    /// The task left the tree after SAP had reported its release.
    AcceptedSubmissionAbsence,
    /// A kind of proof that a later adtbox knows.
    #[serde(other)]
    Other,
}

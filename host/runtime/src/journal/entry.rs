//! The stored form of an entry: one file for each call, with a JSON record on each line.

use adtbox_adt::{ObjectRef, normalize_source};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub(super) const FORMAT_VERSION: u32 = 1;

/// The first line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    pub time: String,
    /// The system's URL, or `demo`.
    pub system: String,
    pub client: String,
    /// The SAP user.
    pub user: Option<String>,
    /// Who made the call, on a server that authenticates its callers.
    pub caller: Option<String>,
    /// `Tool.action`.
    pub operation: String,
    /// The entry that this call set out to undo.
    pub undoes: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "record", rename_all = "lowercase")]
pub(super) enum Record {
    Created {
        step: String,
        object: StoredObject,
        package: Option<String>,
    },
    /// Written before the step is sent, so it does not say that the step happened.
    Text(SavedText),
    /// Likewise. The object's texts come before it.
    Deleted {
        step: String,
        object: StoredObject,
        package: String,
        description: String,
    },
    /// Absent if the process died. `done` and `unknown` hold steps.
    End {
        done: Vec<String>,
        unknown: Option<String>,
        error: Option<String>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedText {
    pub step: String,
    pub object: StoredObject,
    pub part: String,
    /// Absent in an object that the same call created.
    pub before: Option<String>,
    /// The active version of a deleted text, where `before` is a draft that differs from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub active: Option<String>,
    /// The [`fingerprint`] of the new text. Absent if the object was deleted, or if only SAP knows the text.
    pub after: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredObject {
    /// SAP's own form, such as `CLAS/OC`.
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
}

impl Record {
    pub fn step(&self) -> Option<&str> {
        match self {
            Self::Created { step, .. } | Self::Text(SavedText { step, .. }) | Self::Deleted { step, .. } => Some(step),
            Self::End { .. } => None,
        }
    }
}

impl StoredObject {
    pub(super) fn of(object: &ObjectRef) -> Self {
        let (kind, name) = (object.kind().adt_type.to_owned(), object.name().to_owned());
        Self { kind, name, group: object.group().map(String::from) }
    }
}

/// The same for a text as it was sent and as SAP serves it, which is without blanks at the ends of lines.
pub(super) fn fingerprint(text: &str) -> String {
    let text = normalize_source(text);
    let lines: Vec<_> = text.trim_end().lines().map(str::trim_end).collect();
    format!("{:x}", Sha256::digest(lines.join("\n")))
}

//! The Transport Organizer: requests, their tasks and objects, and release reports.

mod entry;
mod evidence;
mod release;
mod saved_search;
mod tree;
mod value_help;

pub use entry::{Entry, Subject};
pub use evidence::{Confirmation, Evidence, Level, Outcome, Release};
pub use release::{ReleaseMessage, ReleaseReport};
pub use saved_search::SavedSearch;
pub use tree::{Contents, Phase, Task, Transport};
pub use value_help::Choice;

use crate::xml::Element;
use crate::{AdtPath, Error, Result};

pub const NAMESPACE: &str = "http://www.sap.com/cts/adt/tm";
pub const ORGANIZER: &str = "application/vnd.sap.adt.transportorganizer.v1+xml";
pub const COLLECTION: &str = "cts/transportrequests";

pub fn is_transport_id(id: &str) -> bool {
    (1..=20).contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

/// The number of a request or task, trimmed and in upper case.
pub fn transport_id(text: &str) -> Result<String> {
    let id = text.trim();
    if is_transport_id(id) {
        return Ok(id.to_ascii_uppercase());
    }
    Err(Error::invalid_argument(format!("`{id:.40}` is not a transport request"))
        .with_hint("give a number such as DEVK900001"))
}

/// Unlike an object's name, a number stays in upper case.
pub fn path_of(id: &str) -> AdtPath {
    AdtPath::new(COLLECTION).join(id)
}

fn attribute(element: &Element, name: &str) -> String {
    element.attribute(NAMESPACE, name).unwrap_or_default().to_owned()
}

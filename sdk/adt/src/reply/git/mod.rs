//! The two Git backends: abapGit's ADT resources, and gCTS.

pub mod gcts;
mod import;
mod remote;
mod repository;
mod staging;

pub use import::Imported;
pub use remote::{Branch, RemoteInfo};
pub use repository::{Link, Repository, full_branch};
pub use staging::{Comment, File, ObjectName, Person, StagedObject, Staging};

use crate::xml::Element;
use crate::{Error, Response, Result, code};

/// The message of an exception that abapGit itself raised, whatever the status.
pub fn refusal(response: &Response) -> Option<String> {
    let root = Element::parse(str::from_utf8(&response.body).ok()?).ok()?;
    let is_own = root.name == "exception" && root.child("namespace")?.plain("id") == "org.abapgit.adt";
    is_own.then(|| root.text_at("message").to_owned())
}

/// As [`Response::ok`], and it finds abapGit's exception inside a 200 too.
pub fn accepted(response: Response) -> Result<Response> {
    match refusal(&response) {
        Some(message) => Err(Error::new(code::GIT_FAILED, format!("abapGit reports: {message}"))),
        None => response.ok(),
    }
}

fn field(element: &Element, name: &str) -> Option<String> {
    super::non_empty(element.text_at(name))
}

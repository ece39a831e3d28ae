//! abapGit operations. The host finds a repository's package and URL, checks both, and adds the remote's logon.
//!
//! An action that declares the optional arguments `user`, `password` and `token` never gets them: the host
//! keeps them for the remote that the call names in `url` or `repoId`. `Ok` means that SAP accepted a change,
//! which does not prove it. A dry run ends at the first change.

use crate::adt::from_wire;
use crate::bindings::adtbox::plugin::git as host;
use crate::reply::git::{ObjectName, RemoteInfo, Staging};
use crate::{Response, Result};

/// Whether SAP can reach the repository's remote.
pub fn check(key: &str) -> Result<Response> {
    from_wire(host::check(key))
}

pub fn remote_info(url: &str) -> Result<RemoteInfo> {
    RemoteInfo::parse(from_wire(host::remote_info(url))?)
}

pub fn stage(key: &str) -> Result<Staging> {
    Staging::parse(from_wire(host::stage(key))?)
}

/// [`crate::reply::git::Imported`] reads the answer.
pub fn clone(url: &str, package: &str, branch: Option<&str>, transport: Option<&str>) -> Result<Response> {
    from_wire(host::clone_into(url, package, branch, transport))
}

/// As [`clone`]. The status 202 means that a background job does the work.
pub fn pull(key: &str, branch: Option<&str>, transport: Option<&str>) -> Result<Response> {
    from_wire(host::pull(key, branch, transport))
}

/// Pushes those of `objects` that have changed, or all that have if it is empty, and names them.
pub fn push(key: &str, message: &str, objects: &[ObjectName]) -> Result<Vec<ObjectName>> {
    let objects: Vec<_> =
        objects.iter().cloned().map(|ObjectName { name, kind }| host::Object { name, kind }).collect();
    let pushed = host::push(key, message, &objects)?;
    Ok(pushed.into_iter().map(|host::Object { name, kind }| ObjectName { name, kind }).collect())
}

pub fn switch_branch(key: &str, branch: &str, create: bool) -> Result<Response> {
    from_wire(host::switch_branch(key, branch, create))
}

pub fn unlink(key: &str) -> Result<Response> {
    from_wire(host::unlink(key))
}

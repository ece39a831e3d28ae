//! Changes to transport requests. The host sends each once, and reads back what SAP has then.
//!
//! In a dry run, each function previews its steps and gives nothing.

use std::time::Duration;

use crate::bindings::adtbox::plugin::transports as host;
use crate::reply::transport::{Release, Transport};
use crate::{Error, Result, code};

/// Creates a workbench request and gives its number. The package or the layer decides its target, unless one is named.
pub fn create(description: &str, package: &str, layer: Option<&str>, target: Option<&str>) -> Result<Option<String>> {
    Ok(host::create(description, package, layer, target)?)
}

/// Releases a request or task, with `recursive` the request's tasks first, and waits for proof.
///
/// An error means that nothing was sent; otherwise see [`Release::outcome`]. With `expected`, the release
/// starts only if the tasks and objects are exactly those, and stops if any are added.
pub fn release(id: &str, recursive: bool, timeout: Duration, expected: Option<&Transport>) -> Result<Option<Release>> {
    let contents = expected.map(|it| it.contents().into_iter().map(|(id, keys)| (id, Vec::from_iter(keys))));
    let milliseconds = u64::try_from(timeout.as_millis()).unwrap_or(u64::MAX);
    let json = host::release(id, recursive, milliseconds, contents.map(Vec::from_iter).as_deref())?;
    json.as_deref().map(serde_json::from_str).transpose().map_err(|error| {
        Error::new(code::OUTCOME_UNKNOWN, format!("the host's result for {id} cannot be read: {error}"))
    })
}

/// `recursive` deletes the open tasks first. `remove_locked` takes out the objects that would prevent it.
pub fn delete(id: &str, recursive: bool, remove_locked: bool) -> Result<()> {
    Ok(host::delete(id, recursive, remove_locked)?)
}

/// Takes an object, as in `R3TR CLAS ZCL_X`, out of the first open task or request that holds it. Gives that number.
pub fn remove_object(id: &str, object: &str) -> Result<Option<String>> {
    Ok(host::remove_object(id, object)?)
}

/// `recursive` changes the owner of the open tasks too.
pub fn reassign(id: &str, owner: &str, recursive: bool) -> Result<()> {
    Ok(host::reassign(id, owner, recursive)?)
}

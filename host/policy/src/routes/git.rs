//! The reads of both Git backends. Whatever makes SAP contact a remote is a [`crate::GitRequest`] instead.

use super::{Route, get};
use crate::Family;

pub const ROUTES: &[Route] = &[read("abapgit/repos"), read("abapgit/repos/{id}/log/{id}")];

/// Below the root of gCTS. Its pull, push and switch are GETs too, and name no package, so none is listed.
pub const GCTS_ROUTES: &[Route] = &[
    read("system"),
    read("user"),
    read("config"),
    read("repository"),
    read("repository/{id}"),
    read("repository/{id}/config"),
    read("repository/{id}/branches"),
    read("repository/{id}/getCommit").parameters(&["limit"]),
    read("repository/{id}/getObjects"),
];

const fn read(path: &'static str) -> Route {
    get(path).family(Family::Git)
}

//! Creating and deleting packages, API states, refactorings, and the launchpad's customizing service.

mod api_state;
mod extraction;
pub mod launchpad;
pub mod packages;
mod refactoring;
mod rename;

use crate::http::Request;
use crate::routes::Area;

pub const AREA: Area = Area {
    queries: &[],
    commands: &[
        ("POST", "packages", packages::create),
        ("POST", "packages/*", packages::lock_or_unlock),
        ("DELETE", "packages/*", packages::delete),
        ("PUT", "apireleases/*/*", api_state::set),
        ("POST", "refactorings", refactoring::step),
    ],
    collections: |_| vec![("refactorings", "Refactoring", "refactoring", "refactoring")],
};

/// The steps of a refactoring share one path, and only the last changes anything.
pub fn only_asks(request: &Request) -> bool {
    request.path.ends_with("/refactorings") && matches!(request.param("step"), Some("evaluate" | "preview"))
}

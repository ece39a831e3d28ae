//! ATC runs and their results. Exemptions change the system, and are not listed.

use adtbox_adt::reply::atc::NAMESPACE;
use adtbox_adt::xml::Element;

use super::{Body, Route, get, query};
use crate::{Conduct, Family};

pub const ROUTES: &[Route] = &[
    read("atc/customizing"),
    read("atc/variants").parameters(&["name"]),
    start("atc/worklists", Body::None).parameters(&["checkVariant"]),
    start("atc/runs", Body::Checked(|root| is_root(root, "run"))).parameters(&["worklistId", "clientWait"]),
    read("atc/runs/{id}"),
    result("atc/worklists/{id}").parameters(&["includeExemptedFindings"]),
    start("api/atc/runs", Body::Checked(|root| is_root(root, "runparameters"))).parameters(&["clientWait"]),
    read("api/atc/runs/{id}"),
    result("api/atc/results/{id}"),
];

const fn read(path: &'static str) -> Route {
    get(path).family(Family::Diagnose)
}

/// SAP can take minutes to put a large one together.
const fn result(path: &'static str) -> Route {
    Route { conduct: Conduct::Check, ..read(path) }
}

/// SAP keeps the result, and changes nothing in the repository.
const fn start(path: &'static str, body: Body) -> Route {
    Route { conduct: Conduct::Check, body, ..query(path) }.family(Family::Diagnose)
}

fn is_root(root: &Element, name: &str) -> Result<(), String> {
    if root.is(NAMESPACE, name) { Ok(()) } else { Err(format!("its body is not an ATC `{name}`")) }
}

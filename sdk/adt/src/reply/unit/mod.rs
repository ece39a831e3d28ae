//! ABAP Unit: the synchronous run, the public asynchronous one, and coverage.

mod coverage;
mod public;
mod run;

pub use coverage::{Count, CoverageNode, CoverageTree, Metrics, StatementHit};
pub use public::{Junit, JunitCounts, RunStatus, Subject};
pub use run::{Alert, Program, RunResult, StackEntry, TestClass, TestMethod};

use crate::xml::{Element, ns};
use crate::{AdtPath, Error, ObjectRef, Result};

const HARMLESS_ONLY: &[(&str, &str)] = &[("harmless", "true"), ("dangerous", "false"), ("critical", "false")];
const ALL_DURATIONS: &[(&str, &str)] = &[("short", "true"), ("medium", "true"), ("long", "true")];

fn element(namespace: &str, name: &str, attributes: &[(&str, &str)]) -> Element {
    Element::new(namespace, name).with_plain(attributes)
}

fn object_sets(objects: &[ObjectRef]) -> Element {
    let reference = |object: &ObjectRef| {
        Element::new(ns::CORE, "objectReference").with_attribute(ns::CORE, "uri", &object.path().to_string())
    };
    let references = Element::new(ns::CORE, "objectReferences").with_children(objects.iter().map(reference));
    let set = element(ns::NONE, "objectSet", &[("kind", "inclusive")]).with_children([references]);
    Element::new(ns::CORE, "objectSets").with_children([set])
}

/// A link from SAP, which must lead below one of these folders.
fn link_below(href: &str, folders: &[&str]) -> Result<AdtPath> {
    let is_below = |path: &AdtPath| {
        folders.iter().any(|folder| path.to_string().starts_with(&format!("{}/", AdtPath::new(folder))))
    };
    let path = AdtPath::parse(href).ok().filter(is_below);
    path.ok_or_else(|| Error::invalid_response(format!("its link `{href:.200}` does not lead to {}", folders[0])))
}

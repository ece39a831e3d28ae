//! Writing text pools, and publishing service bindings.

use adtbox_adt::ObjectRef;
use adtbox_adt::xml::{Element, ns};

use super::repository::{UNDER_LOCK, change};
use super::{Body, Route};
use crate::{Conduct, Effects, Target};

pub const ROUTES: &[Route] = &[
    change("POST", "{texts}", Conduct::Lock).selects(&[("_action", "LOCK"), ("accessMode", "MODIFY")]),
    Route { effects: Effects::NONE, ..change("POST", "{texts}", Conduct::Cleanup) }
        .selects(&[("_action", "UNLOCK")])
        .parameters(&["lockHandle"]),
    change("PUT", "{texts}/source/{name}", Conduct::Change).parameters(UNDER_LOCK).body(Body::Text),
    job("businessservices/odatav2/publishjobs"),
    job("businessservices/odatav2/unpublishjobs"),
    job("businessservices/odatav4/publishjobs"),
    job("businessservices/odatav4/unpublishjobs"),
];

const fn job(path: &'static str) -> Route {
    change("POST", path, Conduct::LongCreate).parameters(&["servicename", "serviceversion"]).body(Body::Binding)
}

/// The query and the body each name the binding, and SAP may go by either.
pub(crate) fn published_binding(service: Option<&str>, root: &Element) -> Option<Target> {
    let [reference] = &root.children[..] else { return None };
    let is_bare = reference.is(ns::CORE, "objectReference") && reference.attributes.len() == 1;
    let name = reference.attribute(ns::CORE, "name").filter(|name| Some(*name) == service)?;
    let binding = ObjectRef::new("SRVB", name, None).ok()?;
    (root.is(ns::CORE, "objectReferences") && is_bare && reference.children.is_empty())
        .then_some(Target::Object(binding))
}

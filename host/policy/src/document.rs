//! What an object's own document names, when it is sent to create the object.

use adtbox_adt::xml::{Element, ns};
use adtbox_adt::{ObjectRef, Request};

use crate::Target;
use crate::routes::Match;

/// Where the new object would land. SAP puts a member of a function group into the group in the path.
pub(crate) fn new_object(request: &Request, root: &Element, found: &Match) -> Result<Vec<Target>, String> {
    let creation = found.collection.and_then(|kind| kind.creation.as_ref()).ok_or("its type cannot be created")?;
    if !root.is(creation.namespace, creation.root) {
        return Err(format!("its body is no <{}>", creation.root));
    }
    let unclear = || "its body does not name exactly one package or function group".to_owned();
    let [home] = &root.children[..] else { return Err(unclear()) };
    if !home.children.is_empty() {
        return Err(unclear());
    }
    let name = ObjectRef::checked_name(home.core("name")).map_err(|_| unclear())?;
    let is_named = |other: &str| other.eq_ignore_ascii_case(&name);
    match &found.object {
        Some(group) if home.is(ns::CORE, "containerRef") => {
            let agrees = is_named(group.name()) && ObjectRef::owning(home.core("uri")).as_ref() == Some(group);
            agrees.then(Vec::new).ok_or_else(unclear)
        }
        // A second attribute could be a URI that names another package.
        None if home.is(ns::CORE, "packageRef") && home.attributes.len() == 1 => {
            let agrees = request.parameter("_package").is_none_or(is_named);
            agrees.then(|| vec![Target::Package(name)]).ok_or_else(unclear)
        }
        _ => Err(unclear()),
    }
}

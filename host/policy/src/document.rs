//! What an object's own document names, when it is sent to create or to replace the object.
//!
//! A package, a function group and a documented object are touched by the change, so each is a target. Other
//! references, such as a domain's value table, are uses, like the names in a source.

use adtbox_adt::xml::{Element, ns};
use adtbox_adt::{AdtPath, Content, Creation, ObjectRef, Request};

use crate::Target;
use crate::routes::Match;

const HOMES: [&str; 2] = ["packageRef", "containerRef"];
const DOCUMENTED: &str = "refObject";

/// SAP puts a member of a function group into the group in the path, which is a target as the path's object.
pub(crate) fn new_object(request: &Request, root: &Element, found: &Match) -> Result<Vec<Target>, String> {
    let creation = found.collection.and_then(|kind| kind.creation).ok_or("its type cannot be created")?;
    let is_expected = |child: &&Element| HOMES.iter().chain(creation.children).any(|name| child.name == *name);
    if let Some(other) = root.children.iter().find(|child| !is_expected(child)) {
        return Err(format!("its body may not have <{:.40}>", other.name));
    }
    let targets = targets(root, &creation, found.object.as_ref())?;
    match request.parameter("_package") {
        Some(name) if targets.first() != Some(&Target::Package(name.to_uppercase())) => {
            Err("its query and its body name different packages".into())
        }
        _ => Ok(targets),
    }
}

pub(crate) fn replacement(root: &Element, found: &Match) -> Result<Vec<Target>, String> {
    let object = found.object.as_ref().filter(|object| has_writable_document(object));
    let (object, creation) =
        object.and_then(|it| Some((it, it.kind().creation?))).ok_or("its type has no such body")?;
    if !root.core("name").eq_ignore_ascii_case(object.name()) {
        return Err("its body is about another object".into());
    }
    targets(root, &creation, object.container().as_ref())
}

/// A function module has a source, but keeps its processing type in its document.
pub fn has_writable_document(object: &ObjectRef) -> bool {
    let kind = object.kind();
    kind.creation.is_some() && (kind.content == Content::Document || kind.code == "FUNC")
}

/// What a knowledge transfer document is attached to.
pub fn documented(root: &Element) -> Result<Option<Target>, String> {
    let unclear = || "its body does not name exactly one documented object".to_owned();
    let reference = match found_below(root, &[DOCUMENTED])[..] {
        [] => return Ok(None),
        [reference] => reference,
        _ => return Err(unclear()),
    };
    let (uri, name) = (reference.core("uri"), ObjectRef::checked_name(reference.core("name")).map_err(|_| unclear())?);
    let package_uri = AdtPath::new("packages").name(&name).to_string();
    match reference.core("type") {
        "DEVC/K" if uri.eq_ignore_ascii_case(&package_uri) => Ok(Some(Target::Package(name))),
        kind => {
            let named = ObjectRef::new(kind, &name, None).ok().filter(|it| Some(it) == ObjectRef::owning(uri).as_ref());
            named.map(|object| Some(Target::Object(object))).ok_or_else(unclear)
        }
    }
}

fn targets(root: &Element, creation: &Creation, group: Option<&ObjectRef>) -> Result<Vec<Target>, String> {
    if !root.is(creation.namespace, creation.root) {
        return Err(format!("its body is no <{}>", creation.root));
    }
    let unclear = || "its body does not name exactly one package or function group".to_owned();
    let [home] = found_below(root, &HOMES)[..] else { return Err(unclear()) };
    let name = ObjectRef::checked_name(home.core("name")).map_err(|_| unclear())?;
    let is_group =
        |group: &ObjectRef| name == group.name() && ObjectRef::owning(home.core("uri")).as_ref() == Some(group);
    let package = match group {
        _ if !root.children.contains(home) || !home.children.is_empty() => return Err(unclear()),
        Some(group) if home.is(ns::CORE, "containerRef") && is_group(group) => None,
        // A second attribute could be a URI that names another package.
        None if home.is(ns::CORE, "packageRef") && home.attributes.len() == 1 => Some(Target::Package(name)),
        _ => return Err(unclear()),
    };
    Ok(package.into_iter().chain(documented(root)?).collect())
}

/// At any depth, in any namespace and letter case.
fn found_below<'a>(root: &'a Element, names: &[&str]) -> Vec<&'a Element> {
    let (mut found, mut open) = (Vec::new(), Vec::from_iter(&root.children));
    while let Some(element) = open.pop() {
        open.extend(&element.children);
        found.extend(names.iter().any(|name| element.name.eq_ignore_ascii_case(name)).then_some(element));
    }
    found
}

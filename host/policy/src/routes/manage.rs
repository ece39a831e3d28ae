//! Packages, API states and refactorings. The changes are for the host's typed capabilities alone.

use adtbox_adt::ObjectRef;
use adtbox_adt::reply::code::RefactoringKind;
use adtbox_adt::reply::{ContractChange, PackageDefinition};
use adtbox_adt::xml::{Element, ns};

use super::{Body, Route, get, query};
use crate::{Conduct, Effects, Family, Target, refactoring};

const RENAME: (&str, &str) = ("rel", RefactoringKind::RENAME.relation);
const EXTRACT_METHOD: (&str, &str) = ("rel", RefactoringKind::EXTRACT_METHOD.relation);
const MOVE: (&str, &str) = ("rel", RefactoringKind::MOVE.relation);

pub const ROUTES: &[Route] = &[
    change("POST", "packages", Conduct::Create).parameters(&["corrNr"]).body(Body::Naming(new_package)),
    change("POST", "packages/{package}", Conduct::Lock).selects(&[("_action", "LOCK"), ("accessMode", "MODIFY")]),
    Route { effects: Effects::NONE, ..change("POST", "packages/{package}", Conduct::Cleanup) }
        .selects(&[("_action", "UNLOCK")])
        .parameters(&["lockHandle"]),
    change("DELETE", "packages/{package}", Conduct::Create).parameters(&["lockHandle", "corrNr"]),
    change("PUT", "apireleases/{uri}/{name}", Conduct::Create)
        .parameters(&["request"])
        .body(Body::Rooted(ContractChange::NAMESPACE, "apiRelease")),
    evaluation().selects(&[("step", "evaluate"), RENAME]),
    evaluation().selects(&[("step", "evaluate"), EXTRACT_METHOD]),
    preview(RefactoringKind::RENAME).selects(&[("step", "preview"), RENAME]),
    preview(RefactoringKind::EXTRACT_METHOD).selects(&[("step", "preview"), EXTRACT_METHOD]),
    preview(RefactoringKind::MOVE).selects(&[("step", "preview"), MOVE]),
    change("POST", "refactorings", Conduct::LongCreate)
        .selects(&[("step", "execute")])
        .body(Body::Naming(refactoring::targets))
        .family(Family::Write),
];

const fn change(method: &'static str, path: &'static str, conduct: Conduct) -> Route {
    Route { method, effects: Effects::WRITE, conduct, ..get(path) }.family(Family::Manage)
}

const fn evaluation() -> Route {
    query("refactorings").parameters(&["uri"]).body(Body::None).family(Family::Write)
}

const fn preview(kind: RefactoringKind) -> Route {
    query("refactorings").body(Body::Rooted(kind.namespace, kind.root)).family(Family::Write)
}

/// A package is judged by its parent. One with no parent is judged by its own name.
fn new_package(root: &Element) -> Result<Vec<Target>, String> {
    let parents: Vec<_> = root.children("superPackage").collect();
    let ([parent], true) = (&parents[..], root.is(PackageDefinition::NAMESPACE, "package")) else {
        return Err("its body is no package with one place for its parent".into());
    };
    if parent.attributes.iter().any(|it| it.namespace != ns::CORE || it.name != "name") {
        return Err("its body names the parent in more than one way".into());
    }
    let name = if parent.core("name").is_empty() { root.core("name") } else { parent.core("name") };
    ObjectRef::checked_name(name).map(|name| vec![Target::Package(name)]).map_err(|error| error.message)
}

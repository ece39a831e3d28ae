//! The where-used list: a flattened tree of packages, objects and the includes of classes.

use std::collections::BTreeSet;

use super::words::{known, parts_using, source_uri};
use crate::Profile;
use crate::http::Reply;
use crate::kinds::{PACKAGE_TYPE, package_uri};
use crate::repository::{MAIN, Object, TEST_CLASSES};
use crate::routes::{Address, Call, Outcome};
use crate::xml::{CORE, Element, Namespace, Node, namespace};

const USAGE: Namespace = namespace("usageReferences", "http://www.sap.com/adt/ris/usageReferences");

/// An object that does not exist has an empty list, as one that nothing uses.
pub fn references(call: &mut Call, _: &[&str]) -> Outcome {
    let (request, profile) = (call.request, call.profile);
    request.expect_content_type(&["application/vnd.sap.adt.repository.usagereferences.request.v1+xml"])?;
    let media_type = request.negotiate(&["application/vnd.sap.adt.repository.usagereferences.result.v1+xml"])?;
    Node::parse(&request.body, USAGE, "usageReferenceRequest")?;
    let used = call.object(&Address::parse(request.required("uri")?, profile)?).ok();

    let users = known(call.repository, profile).filter_map(|user| Some((user, parts_using(user, used?))));
    let users: Vec<_> = users.filter(|(_, parts)| !parts.is_empty()).collect();
    let parent_of = |package: &&str| call.repository.packages.get(*package)?.parent.as_deref();
    let chains = users.iter().flat_map(|(user, _)| std::iter::successors(Some(user.package.as_str()), parent_of));
    let packages = chains.collect::<BTreeSet<_>>().into_iter().map(|name| {
        let parent = parent_of(&name).map(|parent| package_uri(parent, profile));
        row(&package_uri(name, profile), parent, true, None).child(adt_object(name, Some(PACKAGE_TYPE), name, profile))
    });
    let rows = users.iter().flat_map(|(user, parts)| rows_of(user, parts, profile)).chain(packages);
    let root = Element::new("usageReferences:usageReferenceResult")
        .attr("numberOfResults", users.len())
        .declare(&[USAGE, CORE])
        .child(Element::new("usageReferences:referencedObjects").children(rows));
    Ok(Reply::xml(media_type, &root))
}

fn rows_of(user: &Object, parts: &[&str], profile: Profile) -> Vec<Element> {
    let (uri, in_main) = (user.uri(profile), parts.contains(&MAIN));
    let own = row(&uri, Some(package_uri(&user.package, profile)), in_main, in_main.then_some(MAIN)).child(adt_object(
        &user.name,
        Some(user.object_type.id),
        &user.package,
        profile,
    ));
    let includes = parts.iter().filter(|part| **part != MAIN).map(|part| {
        let label = if *part == TEST_CLASSES { "Local Test Classes" } else { "Local Class Implementation" };
        row(&source_uri(user, part, profile), Some(uri.clone()), true, Some(part)).child(adt_object(
            label,
            None,
            &user.package,
            profile,
        ))
    });
    [own].into_iter().chain(includes).collect()
}

fn row(uri: &str, parent: Option<String>, can_have_children: bool, using_part: Option<&str>) -> Element {
    let grade = |part| format!("gradeDirect,include{}", if part == TEST_CLASSES { "Test" } else { "Productive" });
    Element::new("usageReferences:referencedObject")
        .attr("uri", uri)
        .attr_if("parentUri", parent)
        .attr("isResult", false)
        .attr("canHaveChildren", can_have_children)
        .attr_if("usageInformation", using_part.map(grade))
}

fn adt_object(name: &str, type_id: Option<&str>, package: &str, profile: Profile) -> Element {
    let package =
        crate::endpoints::reference("adtcore:packageRef", &package_uri(package, profile), PACKAGE_TYPE, package);
    Element::new("usageReferences:adtObject").attr("adtcore:name", name).attr_if("adtcore:type", type_id).child(package)
}

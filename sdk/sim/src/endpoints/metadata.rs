//! An object's own document.

use std::collections::BTreeMap;

use super::packages::package_reference;
use super::reference;
use super::source::{View, part_path};
use crate::http::{Reply, TEXT, segment};
use crate::kinds::{self, ObjectType};
use crate::refusal::Refusal;
use crate::repository::{MAIN, Object, TEST_CLASSES, Version};
use crate::routes::{Address, Call, Outcome};
use crate::syntax::Grammar;
use crate::xml::{ATOM, CORE, Element, SOURCE};
use crate::{Profile, SYSTEM_ID};

/// In the order in which SAP lists them.
pub const CLASS_PARTS: [&str; 5] = ["definitions", "implementations", "macros", TEST_CLASSES, MAIN];

pub fn read(call: &mut Call, address: &Address, _: &[&str]) -> Outcome {
    let object_type = address.collection.object_type;
    let root = document(call, object_type, call.object(address)?)?;
    Ok(Reply::xml(call.request.negotiate(&object_type.accepted(call.profile))?, &root))
}

/// Describes `object` as the collection of `served_as` does.
pub fn document(call: &Call, served_as: &ObjectType, object: &Object) -> Result<Element, Refusal> {
    let parts = CLASS_PARTS.into_iter().filter(|part| object.parts.contains_key(*part));
    let views = parts.map(|part| Ok((part, View::requested(call, object, part)?)));
    let views = views.collect::<Result<Vec<_>, Refusal>>()?;
    let newest = views.iter().map(|(_, view)| view);
    let newest = newest.max_by_key(|view| (view.version == Version::Inactive, view.revision.time));
    let newest = newest.ok_or_else(|| Refusal::ObjectAbsent(object.name.clone()))?;
    let language_version = match call.profile {
        Profile::Nw750 => None,
        Profile::S4758 | Profile::Abap816 => Some("standard"),
        Profile::Btp => Some("cloudDevelopment"),
    };
    let is_abap = (!served_as.is_document()).then_some(served_as.grammar == Grammar::Abap);
    let own = object.extras.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let attributes: BTreeMap<_, _> = served_as.attributes.iter().copied().chain(own).collect();
    let root = Element::new(format!("{}:{}", served_as.namespace.prefix, served_as.root))
        .attrs(&Vec::from_iter(attributes))
        .attr_if("abapsource:fixPointArithmetic", is_abap)
        .attr_if("abapsource:activeUnicodeCheck", is_abap)
        .attr("adtcore:responsible", &object.created_by)
        .attr("adtcore:masterLanguage", &object.master_language)
        .attr("adtcore:masterSystem", SYSTEM_ID)
        .attr_if("adtcore:abapLanguageVersion", language_version)
        .attr("adtcore:name", &object.name)
        .attr("adtcore:type", object.object_type.id);
    let root = stamped(root, object, newest)
        .attr("adtcore:description", &object.description)
        .attr("adtcore:language", call.caller.language.code())
        .declare(&[served_as.namespace, SOURCE, CORE, ATOM]);

    let home = match &object.group {
        Some(group) if *served_as != kinds::INCLUDE => {
            let uri = kinds::FUNCTION_GROUP.uri(None, group);
            reference("adtcore:containerRef", &uri, kinds::FUNCTION_GROUP.id, group)
                .attr("adtcore:packageName", &object.package)
        }
        _ => package_reference(call, "adtcore:packageRef", &object.package),
    };
    if served_as.is_document() {
        return Ok(root.child(home).markup(&newest.revision.text));
    }
    if *served_as == kinds::CLASS {
        let includes = views.iter().map(|(part, view)| {
            let include = Element::new("class:include")
                .attr("class:includeType", part)
                .attr("adtcore:name", "")
                .attr("adtcore:type", "CLAS/I");
            let versions = format!("includes/{part}/versions");
            linked(stamped(include, object, view), &part_path(part), TEXT, &versions, view)
        });
        return Ok(root.child(home).children(includes));
    }
    let mut source = part_path(MAIN);
    if served_as.links_name_object {
        source = format!("./{}/{source}", segment(&object.name));
    }
    Ok(linked(root, &source, served_as.source_media_type(), &format!("{source}/versions"), newest).child(home))
}

fn stamped(element: Element, object: &Object, view: &View) -> Element {
    element
        .attr("adtcore:changedAt", view.revision.time)
        .attr("adtcore:version", view.version.as_str())
        .attr("adtcore:createdAt", object.created_at)
        .attr("adtcore:changedBy", &view.revision.author)
        .attr("adtcore:createdBy", &object.created_by)
}

fn linked(element: Element, source: &str, media_type: &str, versions: &str, view: &View) -> Element {
    element
        .attr("abapsource:sourceUri", source)
        .child(Element::link(versions, "versions"))
        .child(Element::link(source, "source").attr("type", media_type).attr("etag", view.etag()))
}

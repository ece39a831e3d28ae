//! What a function group or a class contains.

use crate::Profile;
use crate::http::{Reply, XML};
use crate::kinds::{CLASS, FUNCTION_GROUP};
use crate::refusal::Refusal;
use crate::repository::{Key, Object};
use crate::routes::{Address, Call, Outcome};
use crate::xml::{ATOM, CORE, Element, Namespace, SOURCE, namespace};

const OUTLINE: &str = "application/vnd.sap.adt.objectstructure.v2+xml";
const EXPLORER: Namespace = namespace("projectexplorer", "http://www.sap.com/adt/projectexplorer");

pub fn of_object(call: &mut Call, address: &Address, _: &[&str]) -> Outcome {
    if *address.collection.object_type == CLASS && call.profile != Profile::Nw750 {
        return Ok(Reply::xml(call.request.negotiate(&[OUTLINE])?, &super::class_outline::of(call, address)?));
    }
    if *address.collection.object_type != FUNCTION_GROUP || call.profile == Profile::Nw750 {
        return Err(Refusal::NoHandler);
    }
    let source = |object: &Object| format!("{}/source/main", object.uri(call.profile));
    let element = |object: &Object| {
        Element::new("abapsource:objectStructureElement")
            .attr("adtcore:name", &object.name)
            .attr("adtcore:type", object.object_type.id)
            .child(Element::link(source(object), "source/definitionIdentifier"))
    };
    let group = call.object(address)?;
    let root = element(group)
        .attr("xml:base", source(group))
        .declare(&[CORE, SOURCE, ATOM])
        .children(call.repository.members(&group.name).map(element));
    Ok(Reply::xml(call.request.negotiate(&[OUTLINE])?, &root))
}

/// The flat list that 7.50 offers instead.
pub fn generic(call: &mut Call, _: &[&str]) -> Outcome {
    let name = call.request.required("objectname")?.to_uppercase();
    if call.request.required("objecttype")? != FUNCTION_GROUP.id {
        return Err(Refusal::ParameterInvalid("objecttype"));
    }
    if !call.repository.objects.contains_key(&Key::new(FUNCTION_GROUP.kind, &name)) {
        return Err(Refusal::ObjectAbsent(name));
    }
    let nodes = call.repository.members(&name).map(|member| {
        Element::new("projectexplorer:node")
            .attr("isfolder", false)
            .attr("objecttype", member.object_type.id)
            .attr("objectname", &member.name)
            .attr("objecturi", member.uri(call.profile))
    });
    let root = Element::new("projectexplorer:objectstructure").declare(&[EXPLORER]).children(nodes);
    Ok(Reply::xml(call.request.negotiate(&[XML, OUTLINE])?, &root))
}

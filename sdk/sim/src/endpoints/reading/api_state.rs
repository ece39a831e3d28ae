//! Release states. Every object has the contracts that a class has.

use super::expect_after_750;
use crate::endpoints::reference;
use crate::http::Reply;
use crate::repository::Object;
use crate::routes::{Address, Call, Outcome};
use crate::xml::{CORE, Element, Namespace, namespace};

pub const RELEASES: Namespace = namespace("ars", "http://www.sap.com/adt/ars");
pub const MEDIA_TYPE: &str = "application/vnd.sap.adt.apirelease.v10+xml";
pub const CONTRACTS: [&str; 2] = ["C1", "C4"];
pub const STATES: [(&str, &str); 4] = [
    ("NOT_RELEASED", "Not Released"),
    ("NOT_TO_BE_RELEASED", "Not to Be Released"),
    ("NOT_TO_BE_RELEASED_STABLE", "Not to Be Released, Stable"),
    ("RELEASED", "Released"),
];

pub fn read(call: &mut Call, captures: &[&str]) -> Outcome {
    expect_after_750(call)?;
    let object = call.object(&Address::parse(captures.first().unwrap_or(&""), call.profile)?)?;
    Ok(Reply::xml(call.request.negotiate(&[MEDIA_TYPE])?, &document(call, object)))
}

pub fn document(call: &Call, object: &Object) -> Element {
    let status = |(state, text): (&str, &str)| {
        Element::new("ars:status").attr("ars:state", state).attr("ars:stateDescription", text)
    };
    let state_of = |contract: &str| {
        let stored = object.extras.api_states.get(contract).map_or(STATES[0].0, String::as_str);
        STATES.into_iter().find(|(state, _)| *state == stored).unwrap_or((stored, stored))
    };
    let is_released = |contract: &str| state_of(contract).0 == "RELEASED";
    let release = |contract: &str| Element::new(format!("ars:{}Release", contract.to_lowercase()));
    let behaviours = ["C0", "C1", "C2", "C3", "C4"].map(|contract| {
        release(contract)
            .attr("ars:create", CONTRACTS.contains(&contract))
            .attr("ars:useInKeyUserAppsDefault", false)
            .attr("ars:useInSAPCloudPlatformDefault", contract == "C1")
    });
    let contracts = CONTRACTS.map(|contract| {
        release(contract)
            .attr("ars:contract", contract)
            .attr("ars:useInKeyUserApps", false)
            .attr("ars:useInSAPCloudPlatform", contract == "C1" && is_released(contract))
            .child(status(state_of(contract)))
            .leaf("ars:useConceptAsSuccessor", false)
            .children(["ars:successors", "ars:successorConceptName"].map(Element::new))
            .child(Element::new("ars:stateTransitions").children(STATES.map(status)))
    });
    let catalog = Element::new("ars:apiCatalogData")
        .attr("ars:isAnyAssignmentPossible", false)
        .attr("ars:isAnyContractReleased", CONTRACTS.into_iter().any(is_released));
    Element::new("ars:apiRelease")
        .declare(&[RELEASES, CORE])
        .child(reference("ars:releasableObject", &object.uri(call.profile), object.object_type.id, &object.name))
        .child(Element::new("ars:behaviour").attr("ars:create", true).children(behaviours))
        .children(contracts)
        .child(catalog)
}

//! What the system says about itself.

use crate::http::{ADT_ROOT, FEED, Reply, XML};
use crate::repository::Time;
use crate::routes::{AREAS, Call, Outcome};
use crate::xml::{ATOM, Element, Namespace, namespace};
use crate::{Profile, SYSTEM_ID, kinds};

use super::{code, packages, transports};

const APP: Namespace = namespace("app", "http://www.w3.org/2007/app");
const COMPATIBILITY: Namespace = namespace("compatibility", "http://www.sap.com/adt/compatibility");

/// Path, title, term and category. SAP itself spells it "respository".
pub type Service = (&'static str, &'static str, &'static str, &'static str);

pub const SERVICES: [Service; 6] = [
    ("activation", "Activation", "activationruns", "activation"),
    ("activation/inactiveobjects", "Inactive Objects", "inactiveobjects", "activation"),
    ("repository/informationsystem/search", "Search", "search", "respository"),
    ("repository/nodestructure", "Node Structure", "nodestructure", "respository"),
    ("repository/objectstructure", "Object Structure", "objectstructure", "respository"),
    ("system/components", "Installed Components", "components", "system"),
];

pub fn core(call: &mut Call, _: &[&str]) -> Outcome {
    let graph = service(("compatibility/graph", "Compatibility graph", "graph", "compatibility"), call.profile);
    service_document(call, [workspace("Compatibility", [graph])])
}

pub fn full(call: &mut Call, _: &[&str]) -> Outcome {
    let profile = call.profile;
    let served = kinds::ALL.into_iter().filter(|object_type| object_type.is_served(profile));
    let types = served.filter_map(|object_type| {
        let accepted = object_type.advertised(profile);
        Some(collection(object_type.collection, object_type.label, accepted, object_type.listing?))
    });
    let packages = packages::media_types(profile)
        .map(|accepted| collection("packages", "Package", accepted, ("devck", "http://www.sap.com/wbobj/packages")));
    let objects = workspace("Repository Objects", types.chain(packages));
    let services = AREAS.iter().flat_map(|area| (area.collections)(profile)).map(|it| service(it, profile));
    service_document(call, [objects, workspace("Services", services)])
}

fn service_document(call: &Call, workspaces: impl IntoIterator<Item = Element>) -> Outcome {
    let media_type = call.request.negotiate(&["application/atomsvc+xml"])?;
    Ok(Reply::xml(media_type, &Element::new("app:service").declare(&[APP, ATOM]).children(workspaces)))
}

fn workspace(title: &str, collections: impl IntoIterator<Item = Element>) -> Element {
    Element::new("app:workspace").leaf("atom:title", title).children(collections)
}

fn service((path, title, term, category): Service, profile: Profile) -> Element {
    let accepted = code::ACCEPTED.iter().find(|(own, _)| *own == path).map(|(_, media_type)| *media_type);
    let accepted = accepted.or(transports::accepted(path, profile)).or(super::reading::accepted(path));
    collection(path, title, accepted.as_slice(), (term, &format!("http://www.sap.com/adt/categories/{category}")))
}

fn collection(path: &str, title: &str, accepted: &[&str], (term, scheme): (&str, &str)) -> Element {
    Element::new("app:collection")
        .attr("href", format!("{ADT_ROOT}{path}"))
        .leaf("atom:title", title)
        .children(accepted.iter().map(|media_type| Element::new("app:accept").text(media_type)))
        .child(Element::new("atom:category").attr("term", term).attr("scheme", scheme))
}

/// Clients call this to log on and ignore the body, so the graph is empty.
pub fn compatibility_graph(call: &mut Call, _: &[&str]) -> Outcome {
    let graph = Element::new("compatibility:graph").declare(&[COMPATIBILITY]);
    Ok(Reply::xml(call.request.negotiate(&[XML])?, &graph))
}

pub fn components(call: &mut Call, _: &[&str]) -> Outcome {
    let (basis, application) = match call.profile {
        Profile::Nw750 => ("750", Some(("SAP_APPL", "618", "Logistics and Accounting"))),
        Profile::S4758 => ("758", Some(("S4CORE", "108", "S/4HANA Core"))),
        Profile::Abap816 => ("816", None),
        Profile::Btp => ("816", Some(("SAP_CLOUD", "816", "SAP Cloud Component"))),
    };
    let installed = [("SAP_BASIS", basis, "SAP Basis Component")].into_iter().chain(application);
    let entries = installed.map(|(id, release, text)| {
        let title = format!("{release};SAPK-{release}02IN{};0002;{text}", id.replace('_', ""));
        Element::new("atom:entry").leaf("atom:id", id).leaf("atom:title", title)
    });
    let feed = Element::new("atom:feed")
        .declare(&[ATOM])
        .child(Element::new("atom:author").leaf("atom:name", "SAP SE"))
        .leaf("atom:title", "Installed Components")
        .leaf("atom:updated", Time::now())
        .children(entries);
    Ok(Reply::xml(call.request.negotiate(&[FEED])?, &feed))
}

pub fn system_information(call: &mut Call, _: &[&str]) -> Outcome {
    let offer = "application/vnd.sap.adt.core.http.systeminformation.v1+json";
    let information = serde_json::json!({
        "systemID": SYSTEM_ID,
        "userName": call.caller.user,
        "userFullName": "",
        "client": call.caller.client,
        "language": call.caller.language.code(),
    });
    Ok(Reply::ok(call.request.negotiate(&[offer])?, information))
}

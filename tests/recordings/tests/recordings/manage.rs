//! Packages and API states.

use adtbox_adt::AdtPath;
use adtbox_adt::reply::{ContractChange, PackageDefinition};
use adtbox_adt::xml::Element;

use crate::{recorded, xml};

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_package_gives_its_attributes() {
    let flight = PackageDefinition {
        name: "/DMO/FLIGHT".into(),
        description: "Flight Reference Scenario".into(),
        parent: None,
        kind: "main".into(),
        software_component: "HOME".into(),
        transport_layer: None,
        records_changes: true,
        responsible: "DEVELOPER".into(),
    };
    assert_eq!(PackageDefinition::parse(xml("packages/package-namespaced")).unwrap(), flight);
    let local = PackageDefinition::parse(xml("packages/package-tmp")).unwrap();
    assert_eq!((local.software_component.as_str(), local.records_changes), ("LOCAL", false));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn only_the_tree_of_an_empty_package_is_empty() {
    assert!(PackageDefinition::tree_is_empty(recorded("packages/nodes-empty.txt")).unwrap());
    for name in ["root", "objects", "no-subpackages", "subpackages-758"] {
        assert!(!PackageDefinition::tree_is_empty(xml(&format!("packages/nodes-{name}"))).unwrap(), "{name}");
    }
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_contract_goes_back_with_its_default_visibility_and_without_what_is_only_served() {
    let current = xml("objects/api-release").xml().unwrap();
    let change = |contract, state| ContractChange::new(&current, contract, state);
    let visibility = |change: ContractChange| (change.use_in_cloud, change.use_in_key_user_apps);
    assert_eq!(visibility(change("C1", "RELEASED").unwrap()), (true, false));
    assert_eq!(visibility(change("C4", "RELEASED").unwrap()), (false, false));
    assert_eq!(change("C0", "RELEASED").err().unwrap().hint.unwrap(), "it has C1, C4");

    let request = change("C1", "RELEASED").unwrap().request(&AdtPath::new("oo/classes/zcl_arc1_apifix"), None);
    let link = current.select("c1Release/link")[0].plain("href");
    assert!(request.path.to_string().eq_ignore_ascii_case(link));
    let body = Element::parse(str::from_utf8(&request.body).unwrap()).unwrap();
    let children: Vec<_> = body.children[0].children.iter().map(|child| child.name.as_str()).collect();
    assert_eq!(children, ["status", "useConceptAsSuccessor", "successors", "successorConceptName"]);
    assert_eq!(body.children[0].core("name"), "sap_bc_adt_oo_classes_zcl_arc1_apifix_C1");
}

//! The routes of packages and refactorings, whose bodies say what is changed.

use std::collections::HashMap;

use adtbox_adt::reply::PackageDefinition;
use adtbox_adt::reply::code::REFACTORING;
use adtbox_adt::xml::{Element, ns};
use adtbox_adt::{AdtPath, ObjectRef, Part, Request};
use adtbox_policy::{
    Authority, Layer, PackageAllowlist, Placement, Sender, Switches, Target, TransportAllowlist, classify,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn generic(name: &str, text: &str) -> Element {
    Element { text: text.to_owned(), ..Element::new(REFACTORING, name) }
}

fn affected(class: &ObjectRef) -> Element {
    generic("affectedObject", "").with_attribute(ns::CORE, "uri", &class.source_path(Part::Main).to_string())
}

fn execution(affected: impl IntoIterator<Item = Element>, more: impl IntoIterator<Item = Element>) -> Request {
    let list = generic("affectedObjects", "").with_children(affected);
    let body = generic("genericRefactoring", "").with_children([list]).with_children(more);
    Request::post(AdtPath::new("refactorings")).query("step", "execute").body("application/*", body.to_xml())
}

fn class(name: &str) -> ObjectRef {
    ObjectRef::new("CLAS", name, None).unwrap()
}

fn creation(parent: Option<&str>) -> Request {
    let [name, description, kind, software_component, responsible] =
        ["ZNEW", "a", "main", "HOME", "A"].map(String::from);
    let (parent, transport_layer, records_changes) = (parent.map(String::from), None, false);
    PackageDefinition {
        name,
        description,
        parent,
        kind,
        software_component,
        transport_layer,
        records_changes,
        responsible,
    }
    .create_request("EN")
}

#[test]
fn only_the_host_sends_the_changes() {
    let package = ObjectRef::package("ZA").unwrap().path();
    let lock = Request::post(package.clone()).query("_action", "LOCK").query("accessMode", "MODIFY");
    for request in [execution([affected(&class("ZA"))], []), creation(None), lock, Request::new("DELETE", package)] {
        assert!(!classify(request.clone(), Sender::Host).unwrap().targets().is_empty());
        assert!(classify(request, Sender::Plugin).is_err());
    }
}

#[test]
fn a_new_package_is_judged_by_its_parent_or_else_by_its_name() {
    let targets = |parent| classify(creation(parent), Sender::Host).unwrap().targets().to_vec();
    assert_eq!(targets(Some("zfin")), [Target::Package("ZFIN".into())]);
    assert_eq!(targets(None), [Target::Package("ZNEW".into())]);
}

#[test]
fn the_request_in_the_body_must_be_allowed_and_be_the_only_one() {
    let (switches, allowed) = (Switches { writes: true, ..Switches::default() }, ["DEVK900001"]);
    let authority =
        Authority::new(Layer::server(switches, PackageAllowlist::all(), TransportAllowlist::parse(allowed).unwrap()));
    let placements =
        HashMap::from([(Target::Object(class("ZA")), Placement { package: "ZA".into(), ancestors: Vec::new() })]);
    let passes = |ids: &[&str]| {
        let request = execution([affected(&class("ZA"))], ids.iter().map(|id| generic("transport", id)));
        classify(request, Sender::Host).and_then(|classified| authority.approve(classified, &placements)).is_ok()
    };
    assert!(passes(&["DEVK900001"]) && passes(&[""]));
    assert!(!passes(&["DEVK900002"]) && !passes(&["DEVK900001", "DEVK900002"]) && !passes(&["", "DEVK900002"]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_object_and_package_of_a_refactoring_is_a_target(
        names in prop::collection::vec(prop::array::uniform3("(/A/)?Z[A-Z_]{1,8}"), 1..5),
        subject in "Z[A-Z]{1,8}",
    ) {
        let entries = names.iter().map(|[own, parent, package]| {
            let delta = generic("changePackageDelta", "").with_children([generic("newPackage", package)]);
            affected(&class(own)).with_attribute(ns::CORE, "parentUri", &class(parent).path().to_string()).with_children([delta])
        });
        let uri = generic("adtObjectUri", &format!("{}#start=1,0", class(&subject).path()));
        let classified = classify(execution(entries, [uri]), Sender::Host).unwrap();
        let expected = names.iter().flat_map(|[own, parent, package]| {
            [Target::Object(class(own)), Target::Object(class(parent)), Target::Package(package.clone())]
        });
        prop_assert!(expected.chain([Target::Object(class(&subject))]).all(|it| classified.targets().contains(&it)));
    }
}

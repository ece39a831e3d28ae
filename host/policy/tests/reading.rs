//! The read routes whose segments hold a path of their own.

use adtbox_adt::reply::document::ApiState;
use adtbox_adt::reply::ui5::Stored;
use adtbox_adt::{AdtPath, ObjectRef, Part, Request};
use adtbox_policy::{Effects, Sender, classify};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn is_read(request: Request) -> bool {
    classify(request, Sender::Plugin).inspect(|it| assert_eq!(it.effects(), Effects::READ)).is_ok()
}

#[test]
fn a_release_state_is_read_for_an_object_and_for_no_other_uri() {
    let class = ObjectRef::new("CLAS", "/ACME/CL_ORDER", None).unwrap();
    assert!(is_read(ApiState::request(&class.path())));
    for uri in [
        "/sap/bc/adt/oo/classes/zcl_a/source/main",
        "/sap/bc/adt/oo/classes/%2e%2e",
        "/sap/bc/adt/oo/classes/%252fa%252fb",
        "/sap/bc/adt/oo/classes/../../datapreview/ddic",
        "/sap/bc/adt/oo/classes/zcl_a?x=1",
        "/sap/bc/adt/oo/classes//acme/cl_order",
        "/sap/bc/adt/discovery",
    ] {
        assert!(!is_read(Request::get(AdtPath::new("apireleases").exact(uri))), "{uri}");
    }
    assert!(!is_read(Request::get(AdtPath::new("oo/classes").exact(&class.path().to_string()))));
}

#[test]
fn a_document_has_no_source() {
    let domain = ObjectRef::new("DOMA", "ZA", None).unwrap();
    assert!(is_read(domain.metadata_request()));
    assert!(!is_read(domain.source_request(Part::Main)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn no_file_path_leaves_the_store(before in "[a-zA-Z./ ]{0,12}", step in r"/\.\./|/\./|/ \.\. /|%2e|\\|;|\?|#", after in "[a-z./]{0,12}") {
        prop_assert!(is_read(Stored::request("ZAPP", "view/Main.view.xml")));
        let path = format!("{before}{step}{after}");
        prop_assert!(!is_read(Stored::request("ZAPP", &path)), "{}", path);
    }
}

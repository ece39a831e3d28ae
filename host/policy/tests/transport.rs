//! The gate binds a change to a request even if the host forgets to ask.

use std::collections::HashMap;

use adtbox_adt::reply::transport::{Transport, path_of};
use adtbox_adt::xml::Element;
use adtbox_adt::{AdtPath, Request};
use adtbox_policy::{Authority, Layer, PackageAllowlist, Sender, Switches, Target, TransportAllowlist, classify};

#[test]
fn the_number_in_the_path_or_its_request_must_be_allowed() {
    let switches = Switches { writes: true, transport_writes: true, ..Switches::default() };
    let allowed = TransportAllowlist::parse(["DEVK900001"]).unwrap();
    let authority = Authority::new(Layer::server(switches, PackageAllowlist::all(), allowed));
    let deletion = |id| classify(Request::new("DELETE", path_of(id)), Sender::Host).unwrap();
    let passes = |classified| authority.approve(classified, &HashMap::new()).is_ok();
    assert!(passes(deletion("devk900001")));
    assert!(!passes(deletion("DEVK900002")));
    assert!(passes(deletion("DEVK900002").within_request("DEVK900001")));
    assert!(!passes(deletion("DEVK900001").within_request("DEVK900003")));
    assert!(passes(classify(Transport::request("DEVK900002"), Sender::Plugin).unwrap()));
}

#[test]
fn a_new_request_names_exactly_one_package() {
    let create = |values: &[(&str, &str)]| {
        let request = Request::post(AdtPath::new("cts/transports")).body("text/xml", Element::asx(values).to_xml());
        classify(request, Sender::Host).map(|classified| classified.targets().to_vec()).ok()
    };
    assert_eq!(create(&[("DEVCLASS", "zfin")]), Some(vec![Target::Package("ZFIN".into())]));
    assert_eq!(create(&[("DEVCLASS", "ZFIN"), ("DEVCLASS", "ZHR")]), None);
    assert_eq!(create(&[]), None);
}

//! The replies about code that no recording covers.

use adtbox_adt::Response;
use adtbox_adt::reply::navigation::{Completion, Definition, Direction, Network, SourceHit, Usage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SEARCH: &str = r#"<t:textSearchResult xmlns:t="urn:search" xmlns:c="http://www.sap.com/adt/core"><t:textSearchObjects>
  <t:textSearchObject uri="/package"><t:textSearchObject uri="/proxy?content=objectName%3aZCL_A%3d%3d%3dCM001%2cother%3a1">
    <t:adtMainObject c:type="CLAS/OC" c:name="RUN"/><t:textLines>
    <t:textLine uri="/proxy?content=x%23start%3d12%2c4"><t:content> a  &lt;b&gt;=&lt;/b&gt; 1.</t:content></t:textLine>
    <t:textLine uri="/proxy?content=x%2cposition%3a7"><t:content>ä</t:content></t:textLine></t:textLines>
  </t:textSearchObject></t:textSearchObject></t:textSearchObjects></t:textSearchResult>"#;

fn reply(body: &[u8]) -> Response {
    Response { status: 200, headers: Vec::new(), body: body.to_vec() }
}

#[test]
fn a_hit_in_source_is_read_from_its_proxy_uris() {
    let [hit] = &SourceHit::parse_all(reply(SEARCH.as_bytes())).unwrap()[..] else { panic!("one hit") };
    let lines: Vec<_> = hit.matches.iter().map(|it| (it.line, it.snippet.as_str())).collect();
    assert_eq!(
        (&*hit.object_type, &*hit.object_name, &lines[..]),
        ("CLAS/OC", "ZCL_A", &[(12, "a = 1."), (7, "ä")][..])
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cut_or_foreign_reply_is_never_an_empty_result(length in 1..SEARCH.len()) {
        prop_assert!(SourceHit::parse_all(reply(&SEARCH.as_bytes()[..length])).is_err());
        for body in [&SEARCH.as_bytes()[..length], SEARCH.as_bytes()] {
            prop_assert!(Usage::parse_all(reply(body)).is_err());
            prop_assert!(Definition::parse(reply(body)).is_err());
            prop_assert!(Completion::parse(reply(body)).is_err());
            prop_assert!(Network::parse(reply(body), "/x", Direction::Outgoing).is_err());
        }
    }
}

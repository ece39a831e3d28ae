//! The one reply that is HTML, and so is read leniently.

use adtbox_adt::Response;
use adtbox_adt::reply::monitoring::GatewayError;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const HEADER: &str =
    "<H4 ID=HEADER>x</H4><table><tr><td><b>Transaction ID</b></td><td>AB12&nbsp;(Replay)</td></tr></table>";
const PIECES: &[&str] = &[
    "<h4 id=\"SOURCE\">",
    "<h4 id=\"STACK\">",
    "<h4 id=\"CONTEXT\">",
    "</h4>",
    "<tr>",
    "</tr>",
    "<td>",
    "</td>",
    "<br>",
    "<td/>",
    "<div class=\"sourceline highlight\">",
    "</div>",
    "<span class=linenumber>",
    "</span>",
    "4294967295",
    "ä",
    " & ",
    "&odd;",
    "&#0;",
    "&ndash; Exceptions",
    "–",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn untidy_html_is_read_exactly_if_it_has_the_header(pieces in prop::collection::vec(select(PIECES), 0..60)) {
        let read = |page: String| GatewayError::parse(Response { status: 200, headers: Vec::new(), body: page.into() });
        prop_assert!(read(pieces.concat()).is_err());
        prop_assert_eq!(read(format!("{HEADER}{}", pieces.concat())).unwrap().transaction_id, "AB12");
    }
}

//! Properties of the Git parsers.

use adtbox_adt::Response;
use adtbox_adt::reply::git::{Imported, RemoteInfo, Repository, Staging, gcts};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const REPLIES: [&str; 4] = [
    r#"<repositories xmlns="http://www.sap.com/adt/abapgit/repositories"><repository><key>1</key></repository></repositories>"#,
    r#"<abapObjects xmlns="http://www.sap.com/adt/abapgit/abapObjects"><abapObject><name>Z</name></abapObject></abapObjects>"#,
    r#"<externalRepoInfo xmlns="http://www.sap.com/adt/abapgit/externalRepo"><branch><name>a</name></branch></externalRepoInfo>"#,
    r#"{"result":[{"rid":"a"}]}"#,
];

fn reply(body: &str) -> Response {
    Response { status: 200, headers: Vec::new(), body: body.into() }
}

fn readers_of(body: &str) -> usize {
    let results = [
        Repository::parse_all(reply(body)).is_ok(),
        Imported::parse_all(reply(body)).is_ok(),
        RemoteInfo::parse(reply(body)).is_ok(),
        Staging::parse(reply(body)).is_ok(),
        gcts::list(reply(body), "result").is_ok(),
    ];
    results.into_iter().filter(|is_read| *is_read).count()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_reply_has_one_reader_and_a_cut_one_has_none(whole in prop::sample::select(&REPLIES[..]), cut: prop::sample::Index) {
        prop_assert_eq!(readers_of(whole), 1);
        prop_assert_eq!(readers_of(&whole[..1 + cut.index(whole.len() - 1)]), 0);
    }

    #[test]
    fn a_commits_message_stays_text(message in "[\\PC\\n\\t<>&\"']{0,40}") {
        let mut staging = Staging::default();
        staging.comment.comment = message;
        prop_assert_eq!(Staging::parse(reply(&staging.to_push().to_xml())).unwrap(), staging);
    }
}

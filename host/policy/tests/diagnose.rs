//! The routes of the diagnose family whose body decides what they do.

use adtbox_adt::reply::code::{AffectedObject, Edit, FixSite, Position};
use adtbox_adt::reply::monitoring::TablePreview;
use adtbox_adt::{AdtPath, ObjectRef, Part};
use adtbox_policy::{Effect, Sender, Target, classify};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const QUERIES: &[&str] = &[
    "SELECT OBJCT FROM TOBJ",
    "SELECT OBJCT, FIEL1 FROM TOBJ WHERE OBJCT IN ('S_TCODE', '/ACME/A')",
    "SELECT USERNAME, RC FROM SUAUTHVALTRC WHERE USERNAME = 'MÜLLER' AND RC <> '0'",
];
/// Each brings in another table, or starts a comment or a further statement.
const ADDITIONS: &[&str] = &[
    " UNION SELECT BNAME FROM USR02",
    " JOIN USR02 ON BNAME = OBJCT",
    " AND RC IN ( SELECT UFLAG FROM USR02 )",
    " AND EXISTS ( SELECT * FROM USR02 )",
    " FROM USR02 ",
    "\\_USER",
    " \" ",
    "\n",
    ". ",
    ";",
    "@( a )",
    "'",
];

fn is_allowed(sql: &str) -> bool {
    let classified = classify(TablePreview::request(sql.to_owned(), 1), Sender::Plugin);
    classified.inspect(|classified| assert!(classified.effects().contains(Effect::Data))).is_ok()
}

#[test]
fn only_the_trace_tables_are_queried() {
    assert!(QUERIES.iter().all(|sql| is_allowed(sql)));
    for sql in
        ["", "SELECT BNAME FROM USR02", "SELECT * FROM TOBJ", "SELECT OBJCT FROM TOBJ, USR02", "SELECT A FROM TOBJT"]
    {
        assert!(!is_allowed(sql), "{sql}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nothing_can_be_added_anywhere_in_a_query(sql in select(QUERIES), addition in select(ADDITIONS), at: Index) {
        let at = sql.floor_char_boundary(at.index(sql.len() + 1));
        prop_assert!(!is_allowed(&[&sql[..at], addition, &sql[at..]].concat()));
    }

    #[test]
    fn every_source_of_a_quick_fix_is_a_target(names in prop::collection::vec("(/A/)?Z[A-Z_]{1,8}", 1..5)) {
        let classes: Vec<_> = names.iter().map(|name| ObjectRef::new("CLAS", name, None).unwrap()).collect();
        let site = FixSite { source_path: classes[0].source_path(Part::Main), source: String::new(), position: Position::default() };
        let affected = classes[1..].iter().map(|class| {
            let uri = class.source_path(Part::TestClasses).to_string();
            AffectedObject { uri, kind: None, name: None, description: None, content: Some(String::new()) }
        });
        let proposal = AdtPath::new("quickfixes/proposals/providers/refactoring/quickfixes/a");
        let classified = classify(Edit::request(proposal, "", &site, &affected.collect::<Vec<_>>()), Sender::Plugin).unwrap();
        prop_assert!(classified.effects().contains(Effect::Write));
        prop_assert!(classes.into_iter().all(|class| classified.targets().contains(&Target::Object(class))));
    }
}

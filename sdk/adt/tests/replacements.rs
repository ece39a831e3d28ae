//! Making SAP's edits in a source.

use adtbox_adt::reply::code::{Position, Range, Replacement};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Where a text ends, as SAP counts.
fn end_of(text: &str) -> Position {
    let last = text.rsplit('\n').next().unwrap();
    Position { line: text.split('\n').count() as u32, column: last.encode_utf16().count() as u32 }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn only_the_ranges_change_in_whatever_order_they_come(
        pieces in prop::collection::vec(("[aß😀 \n]{1,6}", "[bö😀\n]{0,4}", "[c\n]{0,4}"), 0..6),
    ) {
        let (mut source, mut expected, mut replacements) = (String::new(), String::new(), Vec::new());
        for (kept, old, new) in pieces {
            source += &kept;
            let start = end_of(&source);
            source += &old;
            expected.extend([kept.as_str(), &new]);
            let [old, new] = [old, new].map(|text| text.replace('\n', "\r\n"));
            replacements.insert(0, Replacement { range: Range { start, end: end_of(&source) }, old, new });
        }
        prop_assert_eq!(Replacement::apply_all(&source, &replacements).unwrap(), expected);
    }

    #[test]
    fn any_range_gives_a_text_or_an_error(source in "[a😀\n]{0,8}", ranges in prop::collection::vec([0..5u32, 0..5, 0..5, 0..5], 0..4)) {
        let replacements = ranges.iter().map(|&[line, column, end_line, end_column]| Replacement {
            range: Range { start: Position { line, column }, end: Position { line: end_line, column: end_column } },
            old: String::new(),
            new: "x".to_owned(),
        });
        if let Ok(edited) = Replacement::apply_all(&source, &replacements.collect::<Vec<_>>()) {
            prop_assert_eq!(edited.matches('x').count(), ranges.len());
        }
    }
}

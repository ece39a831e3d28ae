use adtbox_abap::{Options, Release, cds, lex, parse};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{PROGRAM, VIEW, samples};

/// Whole statements, single words and punctuation, with and without white space between them.
fn soup() -> impl Strategy<Value = String> {
    let statements: Vec<_> = samples().map(|(_, sample)| sample).chain(PROGRAM.lines()).chain(VIEW.lines()).collect();
    let words: Vec<_> = statements.iter().flat_map(|statement| statement.split_whitespace()).collect();
    let piece = prop_oneof![
        select(statements).prop_map(String::from),
        select(words).prop_map(String::from),
        "[-.,:'`|{}()\\[\\]\"*#\\\\/=>@+ä€😀\u{a0}\u{3000}\u{feff}]",
        any::<char>().prop_map(String::from),
    ];
    let gap = select(&["", " ", " ", "\n", "\r\n"][..]);
    prop::collection::vec((piece, gap), 0..20).prop_map(|parts| parts.into_iter().map(|(it, gap)| it + gap).collect())
}

/// What a source means, without letter case and byte offsets.
fn meaning(source: &str) -> String {
    let file = parse(source, &Options::default());
    let statements = file.statements().map(|it| format!("{it:?}{}:{}", it.last().start.line, it.last().start.column));
    let errors = file.errors().iter().map(|it| format!("{:?}{}{}", it.kind, it.certain, it.span.start.line));
    statements.chain(errors).collect::<String>().to_ascii_lowercase()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tokens_and_white_space_make_up_the_source(source in soup()) {
        let mut end = if source.starts_with('\u{feff}') { 3 } else { 0 };
        for token in lex(&source).unwrap() {
            let bytes = token.span().bytes();
            prop_assert_eq!(source[end..bytes.start].trim(), "");
            prop_assert_eq!(&source[bytes.clone()], token.text);
            prop_assert_eq!(token.start.line as usize, source[..bytes.start].matches('\n').count() + 1);
            end = bytes.end;
        }
        prop_assert_eq!(source[end..].trim(), "");
    }

    #[test]
    fn every_span_of_any_input_is_in_the_source(source in soup(), (release, _) in select(&Release::ALL[..])) {
        let file = parse(&source, &Options { release, ..Options::default() });
        let (outline, view) = (file.outline(), cds::parse(&source));
        let methods = outline.classes.iter().flat_map(|class| &class.methods).filter_map(|it| it.implementation);
        let spans = (file.errors().iter().chain(&view.errors).map(|error| error.span))
            .chain(view.dependencies.iter().map(|dependency| dependency.span))
            .chain(file.statements().flat_map(|it| [it.span(), it.own_span()]))
            .chain(file.statements().flat_map(|it| it.descendants()).map(|node| node.span()))
            .chain(file.blocks().map(|block| block.span()))
            .chain(methods.chain(outline.forms.iter().map(|form| form.section)).flat_map(|it| [it.span, it.body]));
        for span in spans {
            prop_assert!(source.get(span.bytes()).is_some(), "{span:?}");
        }
        for block in file.blocks() {
            prop_assert!(block.items().count() <= block.body().len());
        }
    }

    #[test]
    fn line_endings_a_bom_and_letter_case_change_nothing(source in soup()) {
        let source = source.replace(['\r', '\u{feff}'], "");
        let expected = meaning(&source);
        prop_assert_eq!(&meaning(&format!("\u{feff}{}", source.replace('\n', "\r\n"))), &expected);
        prop_assert_eq!(&meaning(&source.to_ascii_lowercase()), &expected);
    }
}

#[test]
fn text_beyond_ascii_takes_its_width_in_columns() {
    assert_eq!(
        meaning(PROGRAM).replace(['ü', 'ö', 'ß'], "x").replace('😀', "xx"),
        meaning(&PROGRAM.replace(['ü', 'ö', 'ß'], "x").replace('😀', "xx"))
    );
}

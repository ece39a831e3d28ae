//! What holds for all rules together, on any input.

mod support;

use adtbox_abap::{TokenKind, lex};
use adtbox_lint::{Config, Language, fix, lint, rules};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn settings() -> ProptestConfig {
    ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() }
}

fn config(is_on: impl Fn(&str) -> bool) -> Config {
    let mut config = Config::default();
    config.overlay_rules(&rules().map(|rule| (rule.name, is_on(rule.name))).collect()).unwrap();
    config
}

/// The rules' examples, joined at random.
fn program() -> impl Strategy<Value = String> {
    let abap = rules().filter(|rule| Language::of(rule.example_file) == Some(Language::Abap));
    let examples: Vec<_> = abap.flat_map(|rule| [rule.bad, rule.good]).filter(|text| !text.contains('\r')).collect();
    prop::collection::vec(select(examples), 1..5).prop_map(|parts| parts.join("\n") + "\n")
}

/// A program with some of its spaces replaced.
fn mangled(fillers: &'static [&'static str]) -> impl Strategy<Value = String> {
    (program(), prop::collection::vec(prop::option::weighted(0.25, select(fillers)), 40)).prop_map(|(text, fillers)| {
        text.split(' ').zip(fillers.iter().cycle()).flat_map(|(word, filler)| [word, filler.unwrap_or(" ")]).collect()
    })
}

const BLANKS: &[&str] = &["  ", "\n", "\n\n   ", "\t", " \" ü\n ", "\n* c\n ", "\u{a0}", " ##NEEDED "];
const NOISE: &[&str] = &["", ".", ":", ",", "(", ")", "'", "|{", "\"!", "\n*", "😀", "\r", "\u{feff}", "\n", " = "];
const FILES: &[&str] = &["zexample.prog.abap", "zcl_order.clas.abap", "zif_order.intf.abap", "zview.ddls.asddls"];

/// The rules whose fixes change only white space and letter case.
const LAYOUT: &str = "align_parameters align_pseudo_comments align_type_expressions colon_missing_space double_space \
    empty_line_in_statement in_statement_indentation indentation keep_single_parameter_on_one_line keyword_case \
    line_break_multiple_parameters line_only_punc max_one_statement parser_missing_space sequential_blank \
    space_before_colon space_before_dot whitespace_end";

fn code(source: &str) -> Vec<String> {
    let tokens = lex(source).unwrap().into_iter().filter(|token| token.kind != TokenKind::Comment);
    tokens.map(|token| token.text.trim_end().to_lowercase()).collect()
}

proptest! {
    #![proptest_config(settings())]

    #[test]
    fn fixing_twice_changes_nothing(source in prop_oneof![mangled(BLANKS), mangled(NOISE)], file in select(FILES)) {
        let config = config(|_| true);
        let fixed = fix(file, &source, &config).unwrap().source;
        prop_assert_eq!(fix(file, &fixed, &config).unwrap().source, fixed);
    }

    #[test]
    fn layout_fixes_keep_the_code(source in mangled(BLANKS)) {
        let fixed = fix(FILES[0], &source, &config(|rule| LAYOUT.split(' ').any(|name| name == rule))).unwrap();
        prop_assert_eq!(code(&fixed.source), code(&source));
    }

    #[test]
    fn a_bom_and_crlf_change_no_issue_and_survive_fixing(source in mangled(BLANKS), file in select(FILES)) {
        let config = config(|rule| rule != "line_break_style");
        let windows = support::as_saved_on_windows(&source);
        let places = |source| -> Vec<_> {
            lint(file, source, &config).unwrap().into_iter().map(|issue| (issue.rule, issue.line, issue.column)).collect()
        };
        prop_assert_eq!(places(&windows), places(&source));
        let fixed = |source| fix(file, source, &config).unwrap().source;
        prop_assert_eq!(fixed(&windows), support::as_saved_on_windows(&fixed(&source)));
    }

    #[test]
    fn lower_case_changes_no_issue(source in program(), file in select(FILES)) {
        let config = config(|rule| !["keyword_case", "pragma_style", "check_comments"].contains(&rule));
        let mut lower = source.clone();
        for word in lex(&source).unwrap().iter().filter(|token| token.kind == TokenKind::Word) {
            lower[word.span().bytes()].make_ascii_lowercase();
        }
        let places = |source| -> Vec<_> {
            lint(file, source, &config).unwrap().into_iter().map(|issue| (issue.rule, issue.line, issue.column)).collect()
        };
        prop_assert_eq!(places(&lower), places(&source));
    }
}

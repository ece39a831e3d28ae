//! Whatever surrounds it, an edit changes only its own span. The generator knows each span without the parser.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::blocks::{name_of, parse};
use super::declaration::{Clause, Visibility, declarations};
use super::{class, procedure};

const CLASS: &str = "zcl_x";
const SECTIONS: [Visibility; 3] = [Visibility::Public, Visibility::Protected, Visibility::Private];

/// What can lie between two statements. `\n` stands for the source's line end.
const GAPS: &[&str] = &[
    " ",
    "\n",
    "\n\n  ",
    "\n\t",
    "  \n    ",
    "\n* ENDMETHOD. METHOD m0. ENDCLASS.\n",
    "\n  \" METHODS: m1, größe. ENDFORM. 'open\n  ",
    "\n*\n\n",
];

const STATEMENTS: &[&str] = &[
    "x = 'ENDMETHOD. \" METHOD m1.'.",
    "x = `ENDCLASS. '' ENDFORM.`.",
    "x = |ENDMETHOD. { y } \\| . {\n z } 😀|.",
    "WRITE: / 'a,b', \" ENDMETHOD.\n 'c:d'.",
    "IF x = 1. RETURN. ENDIF.",
    "endmethod_count = 2 * 3.",
    "DATA(method) = 1 ##NEEDED.",
    "some_macro a b.",
];

const SIGNATURES: &[&str] = &[
    "",
    " IMPORTING a TYPE string DEFAULT 'x, y. z'",
    "\n      IMPORTING !abstract TYPE i \" one, two.\n* gone.\n      RETURNING VALUE(r) TYPE i",
    " ##NEEDED",
    " WITH SOMETHING NEW",
];

#[derive(Clone, Debug)]
struct Member {
    section: usize,
    /// Whether it continues the chain of the member before it.
    is_chained: bool,
    has_colon: bool,
    signature: &'static str,
    body: Vec<(&'static str, &'static str)>,
    gaps: [&'static str; 3],
}

fn members() -> impl Strategy<Value = Vec<Member>> {
    let body = prop::collection::vec((select(GAPS), select(STATEMENTS)), 0..3);
    let member = (0..3usize, any::<[bool; 2]>(), select(SIGNATURES), body, [select(GAPS), select(GAPS), select(GAPS)]);
    let member = member.prop_map(|(section, [is_chained, has_colon], signature, body, gaps)| Member {
        section,
        is_chained,
        has_colon,
        signature,
        body,
        gaps,
    });
    prop::collection::vec(member, 1..6)
}

/// A source as labelled pieces, so that a test can say which of them an edit may touch.
struct Source {
    pieces: Vec<(String, String)>,
    line_end: &'static str,
}

impl Source {
    fn push(&mut self, label: &str, text: &str) {
        self.pieces.push((label.to_owned(), text.replace('\n', self.line_end)));
    }

    fn push_block(&mut self, keyword: &str, index: usize, member: &Member) {
        self.push("", member.gaps[1]);
        self.push(&format!("opener {index}"), &format!("{keyword} m{index}."));
        let body: String = member.body.iter().flat_map(|(gap, statement)| [*gap, *statement]).collect();
        self.push(&format!("body {index}"), &(body + member.gaps[2]));
        self.push(&format!("closer {index}"), &format!("End{keyword}."));
    }

    fn class(members: &[Member], line_end: &'static str) -> Self {
        let mut source = Self { pieces: Vec::new(), line_end };
        source.push("", "* CLASS zcl_x DEFINITION.\n");
        source.push("head", "class ZCL_X definition public.");
        for (at, section) in SECTIONS.iter().enumerate() {
            source.push("section", &format!("\n  {}.", section.section()));
            let own: Vec<_> = members.iter().enumerate().filter(|(_, member)| member.section == at).collect();
            for (place, (index, member)) in own.iter().enumerate() {
                let goes_on = own.get(place + 1).is_some_and(|(_, next)| next.is_chained);
                source.push("gap", member.gaps[0]);
                let (mut keyword, label) = ("", format!("declaration {index}"));
                match (place > 0 && member.is_chained, goes_on) {
                    (true, _) => {}
                    (false, true) => source.push("keyword", "METHODS: "),
                    (false, false) => keyword = if member.has_colon { "methods: " } else { "METHODS " },
                }
                source.push(&label, &format!("{keyword}m{index}{}", member.signature));
                source.push(&format!("end {index}"), if goes_on { "," } else { "." });
            }
        }
        source.push("foot", " ENDCLASS.");
        source.push("", "\n\nCLASS zcl_x IMPLEMENTATION.");
        members.iter().enumerate().for_each(|(index, member)| source.push_block("METHOD", index, member));
        source.push("", "\nENDCLASS.");
        source
    }

    fn program(members: &[Member], line_end: &'static str) -> Self {
        let mut source = Self { pieces: Vec::new(), line_end };
        source.push("", "REPORT zx.\nSTART-OF-SELECTION.\n  PERFORM m0.");
        members.iter().enumerate().for_each(|(index, member)| source.push_block("FORM", index, member));
        source
    }

    fn text(&self) -> String {
        self.pieces.iter().map(|(_, text)| &**text).collect()
    }

    /// What `edited` has in place of the pieces from `first` to `last`. It panics if any other byte differs, apart
    /// from the indentation of the first.
    fn replacement<'e>(&self, edited: &'e str, first: &str, last: &str) -> &'e str {
        let position = |label| self.pieces.iter().position(|piece| piece.0 == label).unwrap();
        let join = |pieces: &[(String, String)]| pieces.iter().map(|(_, text)| &**text).collect::<String>();
        let (before, after) = (join(&self.pieces[..position(first)]), join(&self.pieces[position(last) + 1..]));
        let rest = edited.strip_prefix(before.trim_end_matches([' ', '\t']));
        rest.and_then(|rest| rest.strip_suffix(&after)).unwrap_or_else(|| panic!("{}\n=====\n{edited}", self.text()))
    }

    /// Panics unless all pieces but `gone` are still there in order, with at most white space and `added` between.
    fn assert_kept(&self, edited: &str, gone: &[String], added: &[&str]) {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let mut rest = added.iter().fold(squeezed(edited), |rest, text| rest.replacen(&squeezed(text), "", 1));
        for (label, text) in self.pieces.iter().filter(|(label, _)| !gone.contains(label)) {
            // The end of a chain moves with its last part.
            let length = if label.starts_with("end ") { 1 } else { squeezed(text).len() };
            assert!(
                label.starts_with("end ") || rest.starts_with(&squeezed(text)),
                "{label}: {}\n=====\n{edited}",
                self.text()
            );
            assert!(edited.contains(text.trim()) || label.starts_with("end "), "{label}: {edited}");
            rest.drain(..length);
        }
        assert_eq!(rest, "", "{edited}");
    }
}

/// Each declaration's name, section and code, by name.
fn declared(source: &str) -> Vec<(String, Option<Visibility>, String)> {
    let file = parse(source).unwrap();
    let definition = file.blocks().next().unwrap();
    assert!(definition.body().all(|it| it.kind() != adtbox_abap::StatementKind::Empty), "{source}");
    let all = declarations(definition).map(|it| (it.name().to_owned(), it.visibility, it.statement.text()));
    let mut all: Vec<_> = all.collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}

fn blocks(source: &str) -> Vec<String> {
    let file = parse(source).unwrap();
    let closed = file.blocks().filter(|block| block.closer().is_some() && !block.opener().first().is("IF"));
    closed.map(|block| name_of(block).to_lowercase()).collect()
}

/// It starts and ends with the comments that only work on lines of their own.
const BODY: &str = "* first\n    result = 'new'. \" last";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_new_body_or_block_leaves_every_other_byte(members in members(), at: Index, end in select(&["\n", "\r\n"][..])) {
        let (source, index) = (Source::class(&members, end), at.index(members.len()));
        let [opener, body, closer] = ["opener", "body", "closer"].map(|piece| format!("{piece} {index}"));
        let edited = procedure::replace_method(&source.text(), &format!("M{index}"), &BODY.replace('\n', end)).unwrap();
        prop_assert_eq!(source.replacement(&edited, &body, &body).trim(), BODY);
        prop_assert_eq!(blocks(&edited), blocks(&source.text()));

        let whole = format!("method m{index}.\n{BODY}\nendmethod. \" done");
        let edited = procedure::replace_method(&source.text(), &format!("m{index}"), &whole).unwrap();
        prop_assert_eq!(source.replacement(&edited, &opener, &closer).trim(), whole);
        prop_assert_eq!(blocks(&edited), blocks(&source.text()));
    }

    #[test]
    fn a_form_leaves_every_other_byte(members in members(), at: Index, end in select(&["\n", "\r\n"][..])) {
        let (source, index) = (Source::program(&members, end), at.index(members.len()));
        let form = |name: &str| format!("*& {name}\nFORM {name}.\n{BODY}\nENDFORM. \" done");
        let name = format!("m{index}");
        let (edited, _) = procedure::replace_unit(&source.text(), &name, &form(&name)).unwrap();
        prop_assert_eq!(source.replacement(&edited, &format!("opener {index}"), &format!("closer {index}")).trim(), form(&name));
        prop_assert_eq!(blocks(&edited), blocks(&source.text()));
        prop_assert_eq!(procedure::replace_unit(&edited, &name, &form(&name)).unwrap().0.matches("*&").count(), 1);

        let (edited, _) = procedure::add_unit(&source.text(), "new", &form("new")).unwrap();
        prop_assert_eq!(edited, format!("{}\n\n{}\n", source.text(), form("new")));
    }

    #[test]
    fn a_definition_leaves_every_other_byte(members in members(), end in select(&["\n", "\r\n"][..])) {
        let source = Source::class(&members, end);
        let names: Vec<_> = (0..members.len()).map(|index| format!("m{index}")).collect();
        let new = format!("CLASS zcl_x DEFINITION.\n PRIVATE SECTION. METHODS: {}.\nENDCLASS. \" new", names.join(", "));
        let edited = class::replace_definition(&source.text(), CLASS, &new).unwrap();
        prop_assert_eq!(source.replacement(&edited, "head", "foot").trim(), &new);
        prop_assert!(class::replace_definition(&source.text(), CLASS, &new.replace("m0", "other")).is_err());
    }

    #[test]
    fn one_declaration_changes_and_all_else_is_kept(
        members in members(), at: Index, to in 0..3usize, is_static: bool, end in select(&["\n", "\r\n"][..]),
    ) {
        let (source, index) = (Source::class(&members, end), at.index(members.len()));
        let (text, name, before) = (source.text(), format!("m{index}"), declared(&source.text()));
        let pieces = |kinds: &[&str]| Vec::from_iter(kinds.iter().map(|kind| format!("{kind} {index}")));
        let own = pieces(&["declaration", "end"]);
        let implementation = |text: &str| text[text.find("CLASS zcl_x IMPLEMENTATION").unwrap()..].to_owned();

        let edited = class::delete_method(&text, CLASS, &name).unwrap();
        source.assert_kept(&edited, &pieces(&["declaration", "end", "opener", "body", "closer"]), &[]);
        prop_assert_eq!(declared(&edited), [&before[..index], &before[index + 1..]].concat());

        let edited = class::move_method(&text, CLASS, &name, SECTIONS[to]).unwrap();
        let mut expected = before.clone();
        expected[index].1 = Some(SECTIONS[to]);
        prop_assert_eq!(declared(&edited), expected, "{}", edited);
        prop_assert_eq!(implementation(&edited), implementation(&text));
        // Without the method, both must be the same again.
        let without = class::delete_method(&edited, CLASS, &name).unwrap();
        source.assert_kept(&without, &pieces(&["declaration", "end", "opener", "body", "closer"]), &[]);

        let code = format!("{}METHODS {name} CHANGING c TYPE i", if is_static { "CLASS-" } else { "" });
        let clause = Clause::parse("source", &code, false).unwrap();
        let edited = class::replace_signature(&text, CLASS, &name, &clause).unwrap();
        let changed = &declared(&edited)[index];
        prop_assert!(changed.2.eq_ignore_ascii_case(&code) && changed.1 == before[index].1, "{}", edited);
        prop_assert_eq!(implementation(&edited), implementation(&text));
        let without = class::delete_method(&edited, CLASS, &name).unwrap();
        source.assert_kept(&without, &[own, pieces(&["opener", "body", "closer"])].concat(), &[]);

        let clause = Clause::parse("method", "METHODS new \" why", false).unwrap();
        let edited = class::add_method(&text, CLASS, &clause, SECTIONS[to]).unwrap();
        source.assert_kept(&edited, &[], &["METHODS new. \" why", "METHOD new. ENDMETHOD."]);
        prop_assert_eq!(declared(&edited), [before, vec![("new".into(), Some(SECTIONS[to]), "METHODS new".into())]].concat());
        prop_assert_eq!(blocks(&edited).pop().unwrap(), "new");
    }

    #[test]
    fn no_damage_to_a_source_or_a_fragment_panics(members in members(), cut: Index, length in 0..12usize, noise in "[.,:'\"*!|{ \n\ré]{0,4}") {
        let damaged = |text: &str| {
            let letters: Vec<_> = text.chars().collect();
            let at = cut.index(letters.len());
            String::from_iter(&letters[..at]) + &noise + &String::from_iter(letters.iter().skip(at + length))
        };
        let (source, code) = (damaged(&Source::class(&members, "\n").text()), damaged("\"! doc\nMETHODS m0 IMPORTING a TYPE i."));
        let _ = (procedure::replace_method(&source, "m0", &code), procedure::add_unit(&source, "f", "FORM f. ENDFORM."));
        let _ = (class::delete_method(&source, CLASS, "m0"), class::move_method(&source, CLASS, "m0", Visibility::Private));
        let _ = class::replace_definition(&source, CLASS, &source);
        if let Ok(clause) = Clause::parse("source", &code, true) {
            let _ = class::replace_signature(&source, CLASS, "m0", &clause);
            let _ = class::add_method(&source, CLASS, &clause, Visibility::Public);
        }
    }
}

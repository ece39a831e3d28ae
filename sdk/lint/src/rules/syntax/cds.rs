//! Rules about CDS data definitions.

use adtbox_abap::{Position, Span};

use super::parser::pass_on;
use crate::issue::Report;
use crate::options::Options;
use crate::subject::{Subject, width};
use crate::{Edit, Language, Release, Rule};

const CDS: Rule = Rule { example_file: "zexample.ddls.asddls", languages: &[Language::Cds], ..Rule::OFF };

/// Cuts the source into comments, literals, words and other characters, each with its start.
fn pieces<'a>(subject: &Subject<'a>) -> impl Iterator<Item = (Position, &'a str)> + use<'a> {
    let (source, mut at) = (subject.source, subject.lines[0].start);
    let mut rest = &source[at.offset as usize..];
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let offset = source.len() - rest.len();
        for passed in source[at.offset as usize..offset].chars() {
            (at.line, at.column) =
                if passed == '\n' { (at.line + 1, 1) } else { (at.line, at.column + passed.len_utf16() as u32) };
        }
        at.offset = offset as u32;
        let until = |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] | [b'-', b'-', ..] => until(2, "\n"),
            [b'/', b'*', ..] => until(2, "*/"),
            [b'\'', ..] => {
                let mut escaped = false;
                let is_end = |c| !std::mem::replace(&mut escaped, c == '\\') && c == '\'' || c == '\n';
                rest[1..].find(is_end).map_or(rest.len(), |at| at + 2)
            }
            _ => rest.find(|c| !is_word(c)).unwrap_or(rest.len()).max(rest.chars().next()?.len_utf8()),
        };
        let (piece, after) = rest.split_at(length);
        rest = after;
        Some((at, piece))
    })
}

fn code<'a>(subject: &Subject<'a>) -> impl Iterator<Item = (Position, &'a str)> + use<'a> {
    pieces(subject).filter(|(_, piece)| !matches!(piece.get(..2), Some("//" | "--" | "/*")))
}

fn span(start: Position, text: &str) -> Span {
    let (offset, column) = (start.offset + text.len() as u32, start.column + width(text) as u32);
    Span { start, end: Position { offset, column, ..start } }
}

pub(super) const CDS_PARSER_ERROR: Rule = Rule {
    name: "cds_parser_error",
    summary: "Write CDS definitions in valid syntax",
    explanation: "Reports the first place that the grammar does not expect. Names, types and the release are not checked.",
    bad: "define view entity zorders as select from zorder { key id total }",
    good: "define view entity zorders as select from zorder { key id, total }",
    on_premise: Rule::ERROR.on_premise,
    cloud: Rule::ERROR.cloud,
    check: cds_parser_error,
    ..CDS
};

fn cds_parser_error(subject: &Subject, _: &Options, report: &mut Report) {
    adtbox_abap::cds::parse(subject.source).errors.iter().for_each(|error| pass_on(error, report));
}

pub(super) const CDS_COMMENT_STYLE: Rule = Rule {
    name: "cds_comment_style",
    summary: "Start comments in CDS with `//`, not `--`",
    explanation: "SAP has made `--` obsolete.",
    bad: "-- open orders\ndefine view entity zorders as select from zorder { key id }",
    good: "// open orders\ndefine view entity zorders as select from zorder { key id }",
    fixes: true,
    check: cds_comment_style,
    ..CDS
};

fn cds_comment_style(subject: &Subject, _: &Options, report: &mut Report) {
    for (start, _) in pieces(subject).filter(|(_, piece)| piece.starts_with("--")) {
        let dashes = span(start, "--");
        report.add(dashes, "start the comment with `//`").fix([Edit::replace(dashes, "//")]);
    }
}

pub(super) const CDS_LEGACY_VIEW: Rule = Rule {
    name: "cds_legacy_view",
    summary: "Define view entities, not views with a database view in the dictionary",
    explanation: "View entities replace them from 7.55 on. The rule is silent on earlier releases.",
    bad: "define view zorders as select from zorder { key id }",
    good: "define view entity zorders as select from zorder { key id }",
    check: cds_legacy_view,
    ..CDS
};

fn cds_legacy_view(subject: &Subject, _: &Options, report: &mut Report) {
    let words = code(subject).map(|(_, piece)| piece.to_ascii_lowercase());
    let start: Vec<_> = words.skip_while(|word| word != "define").filter(|word| word != "root").take(3).collect();
    if subject.release >= Release::V755 && matches!(&start[..], [_, view, next] if view == "view" && next != "entity") {
        report.add(subject.lines[0].span(), "define this view with `define view entity`");
    }
}

pub(super) const CDS_ASSOCIATION_NAME: Rule = Rule {
    name: "cds_association_name",
    summary: "Start the name of an association with an underscore",
    explanation: "That tells it from a field wherever it is used. A name in a namespace is exempt.",
    bad: "define view entity zorders as select from zorder\n  association to zitem as items on items.id = zorder.id\n{ key id }",
    good: "define view entity zorders as select from zorder\n  association to zitem as _items on _items.id = zorder.id\n{ key id }",
    check: cds_association_name,
    ..CDS
};

fn cds_association_name(subject: &Subject, _: &Options, report: &mut Report) {
    let mut code = code(subject);
    while code.any(|(_, piece)| piece.eq_ignore_ascii_case("association")) {
        let end = code
            .find(|(_, piece)| ["as", "on", "{", "}", ",", ";", ":"].iter().any(|end| end.eq_ignore_ascii_case(piece)));
        if end.is_some_and(|(_, piece)| piece.eq_ignore_ascii_case("as"))
            && let Some((start, name)) = code.next().filter(|(_, name)| name.starts_with(char::is_alphabetic))
        {
            report.add(span(start, name), format!("name the association `_{name}`"));
        }
    }
}

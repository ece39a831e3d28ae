//! Rules that see the source as lines of text.

use adtbox_abap::{Span, TokenKind};

use crate::issue::Report;
use crate::options::Options;
use crate::subject::{Subject, width};
use crate::{DefaultValue, Edit, Language, Rule, RuleOption};

/// SAP stores no longer line of ABAP.
pub(crate) const LONGEST_LINE: usize = 255;

pub(super) const SEVEN_BIT_ASCII: Rule = Rule {
    name: "7bit_ascii",
    summary: "Use only ASCII characters",
    explanation: "Other characters can change on their way between systems with different code pages. \
                  Keep texts for people in text symbols or messages. A BOM does not count.",
    bad: "WRITE 'Größe'.",
    good: "WRITE 'Size'(001).",
    languages: &[Language::Abap, Language::Cds],
    check: seven_bit_ascii,
    ..Rule::OFF
};

fn seven_bit_ascii(subject: &Subject, _: &Options, report: &mut Report) {
    if subject.source.is_ascii() {
        return;
    }
    for line in subject.lines.iter().filter(|line| !line.text.is_ascii()) {
        if let Some((at, found)) = line.text.char_indices().find(|(_, c)| !c.is_ascii()) {
            report.add(line.part(at..at + found.len_utf8()), format!("U+{:04X} is not ASCII", u32::from(found)));
        }
    }
}

pub(super) const CONTAINS_TAB: Rule = Rule {
    name: "contains_tab",
    summary: "Use spaces, not tabs",
    explanation: "Editors disagree on the width of a tab. A tab in a literal is reported, but not fixed.",
    bad: "WRITE\t'a'.",
    good: "WRITE 'a'.",
    options: &[RuleOption::new("spaces", DefaultValue::Number(1), "How many spaces the fix puts for each tab")],
    fixes: true,
    check: contains_tab,
    ..Rule::WARNING
};

fn contains_tab(subject: &Subject, options: &Options, report: &mut Report) {
    if !subject.source.contains('\t') {
        return;
    }
    let spaces = options.number("spaces").unwrap_or(1).clamp(1, LONGEST_LINE);
    for line in &subject.lines {
        let Some(at) = line.text.find('\t') else { continue };
        let count = line.text[at..].bytes().take_while(|byte| *byte == b'\t').count();
        let tabs = line.part(at..at + count);
        let in_literal = inside_token(subject, tabs).is_some_and(|kind| kind != TokenKind::Comment);
        let edit = (!in_literal).then(|| Edit::replace(tabs, " ".repeat((count * spaces).min(LONGEST_LINE))));
        report.add(tabs, "the line contains a tab").fix(edit);
    }
}

/// The kind of the token that holds this white space.
fn inside_token(subject: &Subject, blanks: Span) -> Option<TokenKind> {
    let token = subject.tokens_in(0..blanks.bytes().start).last()?;
    (token.end() > blanks.start).then_some(token.kind)
}

pub(super) const FINAL_NEWLINE: Rule = Rule {
    name: "final_newline",
    summary: "End a file with exactly one line break",
    explanation: "abapGit writes files that way, so any other ending shows up as a change after the next pull.",
    bad: "WRITE 'a'.\n\n\n",
    good: "WRITE 'a'.\n",
    fixes: true,
    check: final_newline,
    ..Rule::OFF
};

fn final_newline(subject: &Subject, _: &Options, report: &mut Report) {
    let Some(last) = subject.lines.iter().rposition(|line| !line.text.is_empty()) else { return };
    match &subject.lines[last..] {
        [line] => {
            let end = line.end();
            report.add(Span { start: end, end }, "the file lacks a final line break").fix([Edit::insert(end, "\n")]);
        }
        [_, first, .., last] => {
            let empty = Span { start: first.start, end: last.start };
            report.add(empty, "the file ends with empty lines").fix([Edit::delete(empty)]);
        }
        _ => {}
    }
}

pub(super) const LINE_BREAK_STYLE: Rule = Rule {
    name: "line_break_style",
    summary: "End lines with LF, not CRLF",
    explanation: "abapGit expects LF in a repository. Only the first CRLF of a file is reported.",
    bad: "WRITE 'a'.\r\n",
    good: "WRITE 'a'.\n",
    check: line_break_style,
    ..Rule::OFF
};

fn line_break_style(subject: &Subject, _: &Options, report: &mut Report) {
    let bytes = subject.source.as_bytes();
    let mut lines = subject.lines.iter();
    if let Some(line) = lines.find(|line| bytes.get(line.start.offset as usize + line.text.len()) == Some(&b'\r')) {
        report.add(line.span(), "the line ends with a carriage return");
    }
}

pub(super) const LINE_LENGTH: Rule = Rule {
    name: "line_length",
    summary: "Keep lines short",
    explanation: "Long lines are hard to read and to compare side by side. \
                  A line of more than 255 characters, which SAP cannot store, is always reported.",
    bad: "total = net_amount + tax_amount + freight.",
    good: "total = net_amount + tax_amount\n  + freight.",
    example_options: "{ length: 40 }",
    options: &[RuleOption::limit("length", 120, "The most characters in a line"), RuleOption::MAX_ISSUES],
    check: line_length,
    ..Rule::OFF
};

fn line_length(subject: &Subject, options: &Options, report: &mut Report) {
    let limit = options.number("length").unwrap_or(LONGEST_LINE).min(LONGEST_LINE);
    for line in subject.lines.iter().filter(|line| line.text.len() > limit) {
        let length = width(line.text);
        if length > limit {
            report.add(line.span(), format!("the line has {length} characters, and the limit is {limit}"));
        }
    }
}

pub(super) const SEQUENTIAL_BLANK: Rule = Rule {
    name: "sequential_blank",
    summary: "Avoid long runs of blank lines",
    explanation: "One or two blank lines set code apart as well as more do.",
    bad: "WRITE 'a'.\n\n\n\n\nWRITE 'b'.",
    good: "WRITE 'a'.\n\nWRITE 'b'.",
    options: &[RuleOption::limit("lines", 4, "Report a run of this many blank lines, or more")],
    fixes: true,
    check: sequential_blank,
    ..Rule::WARNING
};

fn sequential_blank(subject: &Subject, options: &Options, report: &mut Report) {
    let Some(limit @ 1..) = options.number("lines") else { return };
    for run in subject.lines.chunk_by(|a, b| a.is_blank() && b.is_blank()) {
        if let (Some(excess), [.., last]) = (run.get(limit - 1).filter(|line| line.is_blank()), run) {
            let kept = subject.lines[..excess.start.line as usize - 1].last();
            let edit = kept.map(|kept| Edit::delete(Span { start: kept.end(), end: last.end() }));
            report.add(excess.span(), format!("{} blank lines in a row", run.len())).fix(edit);
        }
    }
}

pub(super) const WHITESPACE_END: Rule = Rule {
    name: "whitespace_end",
    summary: "Leave no spaces at the end of a line",
    explanation: "SAP drops them when it saves, so they only cause differences between a file and the system.",
    bad: "WRITE 'a'.  ",
    good: "WRITE 'a'.",
    fixes: true,
    languages: &[Language::Abap, Language::Cds],
    check: whitespace_end,
    ..Rule::WARNING
};

fn whitespace_end(subject: &Subject, _: &Options, report: &mut Report) {
    for line in subject.lines.iter().filter(|line| line.text.ends_with(' ')) {
        let spaces = line.part(line.text.trim_end_matches(' ').len()..line.text.len());
        report.add(spaces, "the line ends with a space").fix([Edit::delete(spaces)]);
    }
}

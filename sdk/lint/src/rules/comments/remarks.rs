//! Rules about plain comments and pragmas.

use adtbox_abap::{BlockKind, Span, StatementKind, TokenKind};

use super::{comment_lines, comments};
use crate::issue::Report;
use crate::options::Options;
use crate::rules::layout::starts_line;
use crate::subject::Subject;
use crate::{DefaultValue, Edit, Rule, RuleOption};

pub(super) const CHECK_COMMENTS: Rule = Rule {
    name: "check_comments",
    summary: "Put a comment before the code that it is about",
    explanation: "A comment at the end of a line is read too late, and makes the line long. Pseudo comments are exempt.",
    bad: "CLEAR total. \" for the next order",
    good: "\" for the next order\nCLEAR total.",
    options: &[RuleOption::flag("allowEndOfLine", false, "Allow comments after code"), RuleOption::MAX_ISSUES],
    check: check_comments,
    ..Rule::OFF
};

fn check_comments(subject: &Subject, options: &Options, report: &mut Report) {
    if options.flag("allowEndOfLine") {
        return;
    }
    let trailing: Vec<_> = comments(subject).filter(|comment| !starts_line(subject, comment.start)).collect();
    // Beyond `maxIssuesPerFile`, abaplint keeps the last ones for this rule.
    for comment in trailing.into_iter().rev() {
        if !comment.text.starts_with("\"#EC") && !comment.text.starts_with("\"##") {
            report.add(comment.span(), "move this comment to the line before");
        }
    }
}

pub(super) const COMMENTED_CODE: Rule = Rule {
    name: "commented_code",
    summary: "Delete code instead of commenting it out",
    explanation: "Version control keeps old code. A run of comment lines counts as code if it ends with a period \
                  and holds a statement that the grammar knows. The fix deletes the run only if all of it is code.",
    bad: "* CLEAR total.\nWRITE total.",
    good: "WRITE total.",
    options: &[RuleOption::flag("allowIncludeInFugr", true, "Allow `INCLUDE` in the comments of a function group")],
    fixes: true,
    check: commented_code,
    ..Rule::OFF
};

const MAX_HEADING_LINES: usize = 4;

fn commented_code(subject: &Subject, options: &Options, report: &mut Report) {
    use StatementKind::{Comment, Empty, Include, Unknown};
    let allows_include = options.flag("allowIncludeInFugr") && subject.object_type == "fugr";
    let parser = adtbox_abap::Options::default();
    let lines: Vec<_> = comment_lines(subject).filter(|comment| !comment.text.starts_with("\"!")).collect();
    for run in lines.chunk_by(|a, b| a.start.line + 1 == b.start.line) {
        let (first, last) = (run[0], run[run.len() - 1]);
        if !last.text.trim_end().ends_with('.') {
            continue;
        }
        let text = run.iter().map(|comment| &comment.text[1..]).collect::<Vec<_>>().join("\n");
        let is_code = |kind| !(matches!(kind, Comment | Empty | Unknown) || allows_include && kind == Include);
        let kinds = |text| adtbox_abap::parse(text, &parser).statements().map(|it| it.kind()).collect::<Vec<_>>();
        // A heading without a period would spoil the statement after it.
        let mut after_heading = text.match_indices('\n').take(MAX_HEADING_LINES).map(|(at, _)| &text[at..]);
        let whole = kinds(&text);
        if whole.iter().copied().any(is_code) || after_heading.any(|rest| kinds(rest).into_iter().any(is_code)) {
            let end = subject.lines.get(last.start.line as usize).map_or(last.end(), |next| next.start);
            let is_all_code =
                !whole.is_empty() && whole.into_iter().all(is_code) && !text.lines().any(reads_as_a_sentence);
            let edit = is_all_code.then(|| Edit::delete(Span { start: subject.line(first.start).start, end }));
            report.add(first.span().to(last.span()), "this comment holds code").fix(edit);
        }
    }
}

/// Such as "Clear buffer.", which is also a statement.
fn reads_as_a_sentence(line: &str) -> bool {
    let mut letters = line.trim_start().chars();
    letters.next().is_some_and(char::is_uppercase) && letters.next().is_some_and(char::is_lowercase)
}

pub(super) const NO_COMMENTS_BETWEEN_METHODS: Rule = Rule {
    name: "no_comments_between_methods",
    summary: "Put no comments between the methods of a global class",
    explanation: "SAP stores each method on its own, and can drop or refuse what stands between them.",
    bad: "CLASS zcl_order IMPLEMENTATION.\n  \" all or nothing\n  METHOD save.\n  ENDMETHOD.\nENDCLASS.",
    good: "CLASS zcl_order IMPLEMENTATION.\n  METHOD save.\n    \" all or nothing\n  ENDMETHOD.\nENDCLASS.",
    example_file: "zcl_order.clas.abap",
    check: no_comments_between_methods,
    ..Rule::OFF
};

fn no_comments_between_methods(subject: &Subject, _: &Options, report: &mut Report) {
    for comment in subject.statements(StatementKind::Comment).filter(|_| subject.is_global_source()) {
        if comment.block().is_some_and(|block| block.kind() == BlockKind::ClassImplementation) {
            report.add(comment.span(), "this comment is outside of any method");
        }
    }
}

pub(super) const PRAGMA_STYLE: Rule = Rule {
    name: "pragma_style",
    summary: "Put pragmas at the end of the statement, in one letter case",
    explanation: "A pragma after the period belongs to the next statement, which is rarely meant.",
    bad: "DATA total TYPE i ##needed.",
    good: "DATA total TYPE i ##NEEDED.",
    options: &[RuleOption::new("style", DefaultValue::Choice(&["upper", "lower"]), "The letter case of pragmas")],
    fixes: true,
    check: pragma_style,
    ..Rule::OFF
};

fn pragma_style(subject: &Subject, options: &Options, report: &mut Report) {
    let style = options.text("style");
    if !subject.source.contains("##") {
        return;
    }
    let mut is_at_end = true;
    for token in subject.file.tokens().iter().rev() {
        if token.kind != TokenKind::Pragma {
            is_at_end = match token.kind {
                TokenKind::Comment => is_at_end,
                kind => matches!(kind, TokenKind::Period | TokenKind::Comma),
            };
            continue;
        }
        let recased = match style {
            Some("upper") => token.text.to_ascii_uppercase(),
            Some(_) => token.text.to_ascii_lowercase(),
            None => token.text.to_owned(),
        };
        if !is_at_end {
            report.add(token.span(), "put the pragma at the end of its statement");
        } else if recased != token.text {
            report
                .add(token.span(), format!("write the pragma as `{recased}`"))
                .fix([Edit::replace(token.span(), recased)]);
        }
    }
}

//! Rules about the spaces between the tokens of a line.

use adtbox_abap::{BlockKind, Span, Statement, StatementKind, Token, TokenKind};

use crate::issue::{Report, gap};
use crate::options::Options;
use crate::subject::Subject;
use crate::{DefaultValue, Edit, Rule, RuleOption};

/// The tokens that follow each other on a line.
fn neighbours<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = (&'a Token<'a>, &'a Token<'a>)> {
    tokens.iter().zip(tokens.iter().skip(1)).filter(|(left, right)| left.start.line == right.start.line)
}

pub(super) const COLON_MISSING_SPACE: Rule = Rule {
    name: "colon_missing_space",
    summary: "Put a space after the colon of a chain",
    explanation: "Without it, the colon is easy to overlook.",
    bad: "CLEAR:total, count.",
    good: "CLEAR: total, count.",
    fixes: true,
    check: colon_missing_space,
    ..Rule::OFF
};

fn colon_missing_space(subject: &Subject, _: &Options, report: &mut Report) {
    for colon in subject.file.tokens().iter().filter(|token| token.kind == TokenKind::Colon && !token.space_after()) {
        report.add(colon.span(), "the colon lacks a space after it").fix([Edit::insert(colon.end(), " ")]);
    }
}

pub(super) const SPACE_BEFORE_COLON: Rule = Rule {
    name: "space_before_colon",
    summary: "Put no space before the colon of a chain",
    explanation: "The colon belongs to the words that the chain repeats.",
    bad: "CLEAR : total, count.",
    good: "CLEAR: total, count.",
    fixes: true,
    check: space_before_colon,
    ..Rule::OFF
};

fn space_before_colon(subject: &Subject, _: &Options, report: &mut Report) {
    for (left, colon) in neighbours(subject.file.tokens()) {
        if colon.kind == TokenKind::Colon && colon.space_before() {
            report.add(gap(left, colon), "remove the space before the colon").fix([Edit::delete(gap(left, colon))]);
        }
    }
}

pub(super) const SPACE_BEFORE_DOT: Rule = Rule {
    name: "space_before_dot",
    summary: "Put no space before a period or a comma",
    explanation: "The class builder leaves such spaces in definitions, so those are skipped by default.",
    bad: "CLEAR total .",
    good: "CLEAR total.",
    options: &[
        RuleOption::flag(
            "ignoreGlobalDefinition",
            true,
            "Skip the first definition in each file of a global class or interface",
        ),
        RuleOption::IGNORE_EXCEPTIONS,
    ],
    fixes: true,
    check: space_before_dot,
    ..Rule::OFF
};

fn space_before_dot(subject: &Subject, options: &Options, report: &mut Report) {
    let mut definitions =
        subject.file.blocks().filter(|block| matches!(block.kind(), BlockKind::ClassDefinition | BlockKind::Interface));
    let skips_first = options.flag("ignoreGlobalDefinition") && matches!(subject.object_type.as_str(), "clas" | "intf");
    let skipped = definitions.next().filter(|_| skips_first).map_or(0..0, |block| block.span().bytes());
    for (left, end) in neighbours(subject.file.tokens()) {
        if matches!(end.kind, TokenKind::Period | TokenKind::Comma)
            && end.space_before()
            && !skipped.contains(&(end.start.offset as usize))
        {
            let message = format!("remove the space before `{}`", end.text);
            report.add(gap(left, end), message).fix([Edit::delete(gap(left, end))]);
        }
    }
}

pub(super) const DOUBLE_SPACE: Rule = Rule {
    name: "double_space",
    summary: "Use single spaces after keywords and inside parentheses",
    explanation: "Spaces that align code before a keyword or an operator are fine, and so are those after the \
                  keywords in a chain or a method's declaration.",
    bad: "CLEAR  total.",
    good: "CLEAR total.",
    options: &[
        RuleOption::check("keywords", "Check after keywords and operators"),
        RuleOption::check("startParen", "Check after the `(` of a call or constructor"),
        RuleOption::check("endParen", "Check before `)`"),
        RuleOption::check("afterColon", "Check after the colon of a chain"),
        RuleOption::new(
            "skipKeywords",
            DefaultValue::List(&["CHANGING", "EXPORTING", "OTHERS"]),
            "Keywords that any number of spaces may follow",
        ),
    ],
    fixes: true,
    check: double_space,
    ..Rule::OFF
};

fn double_space(subject: &Subject, options: &Options, report: &mut Report) {
    use StatementKind::{Events, MacroCall, MacroContent, Methods, Unknown};
    let is_wide = |(left, right): &(&Token, &Token)| {
        (right.start.offset - left.start.offset) as usize > left.text.len() + 1 && right.kind != TokenKind::Comment
    };
    let mut add = |spaces: Span, place: &str| {
        report.add(spaces, format!("more than one space {place}")).fix([Edit::replace(spaces, " ")]);
    };
    let [keywords, opening, closing, colon] =
        ["keywords", "startParen", "endParen", "afterColon"].map(|name| options.flag(name));
    for (left, right) in neighbours(subject.file.tokens()).filter(is_wide) {
        match (left.kind, right.kind) {
            (TokenKind::ParenOpen, _) if opening && !left.space_before() => add(gap(left, right), "after `(`"),
            (_, TokenKind::ParenClose) if closing => add(gap(left, right), "before `)`"),
            (TokenKind::Colon, _) if colon => add(gap(left, right), "after the colon"),
            _ => {}
        }
    }
    let is_checked = |statement: &Statement| {
        keywords
            && statement.colon().is_none()
            && !matches!(statement.kind(), Unknown | MacroCall | MacroContent | Methods | Events)
    };
    for statement in subject.code().filter(is_checked) {
        let found = neighbours(statement.tokens()).filter(is_wide).filter(|(left, right)| {
            (left.is_keyword()
                || matches!(left.kind, TokenKind::Symbol | TokenKind::Plus | TokenKind::Dash | TokenKind::BracketOpen))
                && right.kind != TokenKind::ParenClose
                && !options.lists("skipKeywords", left.text)
                && subject.text(gap(left, right)).trim().is_empty()
        });
        let mut found = found.peekable();
        if let Some((left, right)) = found.peek() {
            let issue = report.add(gap(left, right), format!("more than one space after `{}`", left.text));
            issue.fix(found.map(|(left, right)| Edit::replace(gap(left, right), " ")));
        }
    }
}

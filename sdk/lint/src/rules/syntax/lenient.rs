//! Rules about forms that the grammar accepts, but some releases do not.

use adtbox_abap::{Node, NodeKind, Span, StatementKind, Token, TokenKind};

use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Edit, Release, Rule, Severity};

pub(super) const PARSER_MISSING_SPACE: Rule = Rule {
    name: "parser_missing_space",
    summary: "Put spaces inside parentheses and after comparison operators",
    explanation: "Outside of classes, SAP lets a literal touch a parenthesis or an operator, with a warning. \
                  Elsewhere it is a syntax error.",
    bad: "IF ( status = 'A').\nENDIF.",
    good: "IF ( status = 'A' ).\nENDIF.",
    fixes: true,
    check: parser_missing_space,
    ..Rule::WARNING
};

fn parser_missing_space(subject: &Subject, _: &Options, report: &mut Report) {
    use NodeKind::{Arguments, CompareOperator, Constructor, SqlCondition, SubCondition, ValueLine};
    let mut missing = Vec::new();
    for (_, node) in
        [Arguments, Constructor, SqlCondition, SubCondition, ValueLine].into_iter().flat_map(|kind| subject.nodes(kind))
    {
        missing.extend(node.own_tokens().filter_map(|token: &Token| match token.kind {
            TokenKind::ParenOpen if !token.space_after() => Some(token.end()),
            TokenKind::ParenClose if !token.space_before() => Some(token.start),
            _ => None,
        }));
    }
    let operators = subject
        .nodes(CompareOperator)
        .filter(|(_, operator)| operator.parent().is_none_or(|parent| parent.kind() != NodeKind::SqlComparison));
    missing.extend(operators.map(|(_, operator)| operator.last()).filter(|last| !last.space_after()).map(Token::end));
    // The start of a chain is seen once for each part.
    missing.sort_unstable();
    missing.dedup();
    missing.retain(|at| !subject.source[at.offset as usize..].starts_with(':'));
    for at in missing {
        report.add(Span { start: at, end: at }, "a space is missing here").fix([Edit::insert(at, " ")]);
    }
}

pub(super) const PARSER_BAD_EXCEPTIONS: Rule = Rule {
    name: "parser_bad_exceptions",
    summary: "Give each exception of `CALL FUNCTION` a return code",
    explanation: "The short form without `= 1` is obsolete, and a syntax error in classes.",
    bad: "CALL FUNCTION 'Z_READ' EXCEPTIONS not_found.",
    good: "CALL FUNCTION 'Z_READ' EXCEPTIONS not_found = 1.",
    check: parser_bad_exceptions,
    ..Rule::WARNING
};

fn parser_bad_exceptions(subject: &Subject, _: &Options, report: &mut Report) {
    for list in subject.statements(StatementKind::CallFunction).filter_map(|call| call.child(NodeKind::Exceptions)) {
        for bare in list.children().filter(|exception| !exception.tokens().iter().any(|token| token.text == "=")) {
            report.add(bare.span(), format!("the exception `{}` has no return code", bare.text()));
        }
    }
}

pub(super) const PARSER_702_CHAINING: Rule = Rule {
    name: "parser_702_chaining",
    summary: "On 7.02, pass only input to a method whose result is used",
    explanation: "Before 7.40, such a call can have no `EXPORTING`, `IMPORTING`, `CHANGING` or `EXCEPTIONS`. \
                  The rule is silent on later releases.",
    bad: "total = order->sum( EXPORTING net = abap_true ).",
    good: "total = order->sum( net = abap_true ).",
    example_release: Release::V702,
    check: parser_702_chaining,
    on_premise: Some(Severity::Error),
    ..Rule::OFF
};

fn parser_702_chaining(subject: &Subject, _: &Options, report: &mut Report) {
    use NodeKind::{Arguments, Changing, Exceptions, Exporting, Importing, MethodCall, MethodCallChain};
    if subject.release > Release::V702 {
        return;
    }
    for (statement, chain) in subject.nodes(MethodCallChain) {
        let calls = chain.children().filter(|node| node.kind() == MethodCall);
        let is_operand = statement.kind() != StatementKind::Call;
        if !is_operand && calls.clone().count() < 2 {
            continue;
        }
        let is_refused = |section: &Node| {
            matches!(section.kind(), Importing | Changing | Exceptions) || is_operand && section.kind() == Exporting
        };
        for list in calls.filter_map(|call| call.child(Arguments)) {
            if let Some(section) = list.children().find(is_refused) {
                report.add(section.span(), format!("`{}` in this call needs 7.40", section.first().text));
            }
        }
    }
}

pub(super) const INLINE_DATA_OLD_VERSIONS: Rule = Rule {
    name: "inline_data_old_versions",
    summary: "Before 7.40, declare variables with a `DATA` statement",
    explanation: "Those releases read `DATA(total)` as a part of a variable that is named `data`.",
    bad: "DATA(total) = 0.",
    good: "DATA total TYPE i.\ntotal = 0.",
    example_release: Release::V702,
    check: inline_data_old_versions,
    on_premise: Some(Severity::Error),
    ..Rule::OFF
};

fn inline_data_old_versions(subject: &Subject, _: &Options, report: &mut Report) {
    if subject.release > Release::V702 {
        return;
    }
    for (_, target) in subject.nodes(NodeKind::Target) {
        if matches!(target.tokens(), [data, open, name, _] if data.is("DATA") && open.kind == TokenKind::ParenOpen && name.kind == TokenKind::Word)
        {
            report.add(target.span(), "an inline declaration needs 7.40");
        }
    }
}

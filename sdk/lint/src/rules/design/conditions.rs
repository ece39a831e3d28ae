//! Rules about logical expressions.

use std::collections::HashSet;

use adtbox_abap::{BlockKind, Node, NodeKind, Statement, StatementKind as Kind, Token, TokenKind};

use super::edits::{between, cased, erase, is_unshared, opposite, span_of};
use super::walk::{ancestors, blocks, is_any, only, operand};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{DefaultValue, Edit, Rule, RuleOption};

pub(super) const IDENTICAL_CONDITIONS: Rule = Rule {
    name: "identical_conditions",
    summary: "Do not test the same thing twice",
    explanation: "A repeated operand of `AND` or `OR`, a repeated condition in `IF` and `ELSEIF`, or a repeated value \
                  after `WHEN` is usually a copy that was meant to be changed.",
    bad: "CHECK a = 1 OR a = 1.",
    good: "CHECK a = 1 OR a = 2.",
    check: identical_conditions,
    ..Rule::WARNING
};

fn identical_conditions(subject: &Subject, _: &Options, report: &mut Report) {
    for (_, condition) in subject.nodes(NodeKind::Condition) {
        if let Some(twice) = connective(condition).and_then(|_| repeated(condition.children())) {
            report.add(condition.span(), format!("`{twice}` is tested twice"));
        }
    }
    for block in blocks(subject, &[BlockKind::If, BlockKind::Case]) {
        let heads = block.branches().map(|branch| branch.head()).filter(|head| head.kind() != Kind::Case);
        if let Some(twice) = block.branches().nth(1).and_then(|_| repeated(heads.flat_map(Statement::children))) {
            report.add(block.opener().span(), format!("`{twice}` is tested in two branches"));
        }
    }
}

fn repeated<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Option<String> {
    let mut seen = HashSet::new();
    let tests = nodes.filter(|node| !matches!(node.kind(), NodeKind::Target));
    tests.map(Node::text).find_map(|text| seen.replace(text))
}

/// `AND` or `OR`, if the condition has that operator and no other.
fn connective(condition: Node) -> Option<&'static str> {
    let first = condition.own_tokens().next()?;
    let word = ["AND", "OR"].into_iter().find(|word| first.is(word))?;
    condition.own_tokens().all(|token| token.is(word)).then_some(word)
}

fn is_negated(part: Node) -> bool {
    part.first().is_keyword() && part.first().is("NOT")
}

/// Whether the node is in the `WHERE` of an internal table, which has other rules than a condition.
fn is_in_where(node: Node) -> bool {
    let mut outer = ancestors(node).map(Node::kind);
    outer.find(|kind| !matches!(kind, NodeKind::Condition | NodeKind::SubCondition)) == Some(NodeKind::Where)
}

pub(super) const PREFER_IS_NOT: Rule = Rule {
    name: "prefer_is_not",
    summary: "Negate the comparison instead of putting NOT before it",
    explanation: "`a IS NOT INITIAL` and `a <> b` read in one direction; `NOT a IS INITIAL` has to be turned round.",
    bad: "CHECK NOT a IS INITIAL AND NOT b = 1.",
    good: "CHECK a IS NOT INITIAL AND b <> 1.",
    fixes: true,
    check: prefer_is_not,
    ..Rule::OFF
};

fn prefer_is_not(subject: &Subject, _: &Options, report: &mut Report) {
    for (statement, comparison) in subject.nodes(NodeKind::Comparison).filter(|(_, node)| is_negated(*node)) {
        let is_predicate_call = comparison.own_tokens().count() == 1 && only(comparison.children()).is_some();
        if !is_predicate_call && !is_in_where(comparison) {
            let edits = opposite(subject, comparison)
                .filter(|_| is_unshared(statement, comparison.span()))
                .map(|edit| [erase(subject, comparison.first().span()), edit]);
            report.add(comparison.span(), "negate the comparison itself").fix(edits.into_iter().flatten());
        }
    }
}

const SPELLINGS: &[&[&str]] =
    &[&["=", "EQ"], &["<>", "NE", "><"], &["<", "LT"], &[">", "GT"], &["<=", "LE", "=<"], &[">=", "GE", "=>"]];

pub(super) const PREFERRED_COMPARE_OPERATOR: Rule = Rule {
    name: "preferred_compare_operator",
    summary: "Spell comparison operators one way",
    explanation: "ABAP has a symbol and a word for each comparison. The fix takes the spelling that is not listed.",
    bad: "CHECK a EQ 1.",
    good: "CHECK a = 1.",
    options: &[RuleOption::new(
        "badOperators",
        DefaultValue::List(&["EQ", "><", "NE", "GE", "GT", "LT", "LE"]),
        "The operators to report",
    )
    .essential()],
    fixes: true,
    check: preferred_compare_operator,
    ..Rule::OFF
};

fn preferred_compare_operator(subject: &Subject, options: &Options, report: &mut Report) {
    for (statement, operator) in subject.nodes(NodeKind::CompareOperator).filter(|(it, _)| it.kind() != Kind::Submit) {
        let text = subject.text(operator.span());
        if options.lists("badOperators", text) {
            let spellings = SPELLINGS.iter().find(|all| all.iter().any(|one| one.eq_ignore_ascii_case(text)));
            let better = spellings.and_then(|all| all[..2].iter().find(|one| !options.lists("badOperators", one)));
            let message = match better {
                Some(better) => format!("write {better} instead of {text}"),
                None => format!("the operator {text} is not allowed"),
            };
            let edit = better.map(|better| Edit::replace(operator.span(), cased(better, statement.first())));
            report.add(operator.span(), message).fix(edit);
        }
    }
}

pub(super) const MANY_PARENTHESES: Rule = Rule {
    name: "many_parentheses",
    summary: "Leave out parentheses that group nothing",
    explanation: "Reports parentheses around one comparison or one operand, and around a part with the same operator \
                  as the whole. Those around an operand are not fixed: they make it a calculation.",
    bad: "CHECK ( a = 1 ) AND ( b = 1 ).",
    good: "CHECK a = 1 AND b = 1.",
    fixes: true,
    check: many_parentheses,
    ..Rule::OFF
};

fn many_parentheses(subject: &Subject, _: &Options, report: &mut Report) {
    let is_outer = |(_, node): &(Statement, Node)| {
        let mut groups = ancestors(*node).filter(|outer| outer.kind() == NodeKind::SubCondition);
        !is_required(*node) && groups.all(is_required)
    };
    for (statement, group) in subject.nodes(NodeKind::SubCondition).filter(is_outer) {
        let Some(part) = group.child(NodeKind::Condition).and_then(|inner| only(inner.children())) else { continue };
        let can_unwrap = !(is_negated(group) && is_negated(part)) && is_unshared(statement, group.span());
        let parentheses = span_of(&group.tokens()[usize::from(is_negated(group))..]);
        let edits = unwrap(subject, group).filter(|_| can_unwrap);
        report.add(parentheses, "these parentheses hold a single condition").fix(edits);
    }
    for (statement, condition) in
        subject.nodes(NodeKind::Condition).filter(|(_, node)| has_idle_groups(*node)).filter(is_outer)
    {
        let edits = groups(condition)
            .filter(|_| is_unshared(statement, condition.span()))
            .flat_map(|group| unwrap(subject, group));
        report.add(condition.span(), "the operators are all the same, so the parentheses can go").fix(edits);
    }
    let first_operands = subject.nodes(NodeKind::Comparison).filter_map(|(_, node)| node.children().next());
    for source in first_operands.filter(|source| parenthesized(*source).is_some()) {
        report.add(source.span(), "these parentheses hold the whole operand");
    }
    for source in subject.statements(Kind::Move).filter_map(|statement| statement.child(NodeKind::Source)) {
        let last = source.children().last().filter(|last| last.kind() == NodeKind::Source);
        if let Some(inner) =
            last.filter(|inner| operand(*inner).is_some() && inner.first().text != "-" && inner.last() != source.last())
        {
            report.add(inner.span(), "these parentheses hold a single operand");
        }
    }
}

/// The `WHERE` of an expression, unlike that of a statement, has to be in parentheses.
fn is_required(group: Node) -> bool {
    let clause = ancestors(group).nth(1).filter(|clause| clause.kind() == NodeKind::Where);
    group.kind() == NodeKind::SubCondition && clause.is_some_and(|clause| clause.parent().is_some())
}

fn groups(condition: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    condition.children().filter(|part| part.kind() == NodeKind::SubCondition)
}

fn has_idle_groups(condition: Node) -> bool {
    let inner = groups(condition).filter_map(|group| group.child(NodeKind::Condition));
    let mut compound = inner.filter(|inner| inner.own_tokens().next().is_some()).peekable();
    let Some(word) = compound.peek().and_then(|first| connective(*first)) else { return false };
    compound.all(|inner| connective(inner) == Some(word))
        && condition.own_tokens().all(|token| token.is(word))
        && !groups(condition).any(|group| is_negated(group) || is_required(group))
}

/// What a `Source` holds if it is nothing but a pair of parentheses.
fn parenthesized(source: Node<'_>) -> Option<Node<'_>> {
    only(source.children()).filter(|inner| inner.kind() == NodeKind::Source && source.first().text == "(")
}

fn unwrap<'a>(subject: &Subject, group: Node<'a>) -> impl Iterator<Item = Edit> {
    let open = group.own_tokens().find(|token| token.kind == TokenKind::ParenOpen);
    let before = |close: &Token| subject.before(close).filter(|token| token.kind != TokenKind::Comment);
    let close = match before(group.last()) {
        Some(previous) => Edit::delete(between(previous.end(), group.last().end())),
        None => erase(subject, group.last().span()),
    };
    open.map(|open| [erase(subject, open.span()), close]).into_iter().flatten()
}

pub(super) const NO_YODA_CONDITIONS: Rule = Rule {
    name: "no_yoda_conditions",
    summary: "Put what is tested first, and what it is compared with second",
    explanation: "The more complex operand goes on the left: an expression before a variable, a variable before a \
                  literal.",
    bad: "CHECK 0 <> sy-subrc.",
    good: "CHECK sy-subrc <> 0.",
    options: &[RuleOption::flag("onlyConstants", false, "Report only a literal on the left")],
    check: no_yoda_conditions,
    ..Rule::OFF
};

fn no_yoda_conditions(subject: &Subject, options: &Options, report: &mut Report) {
    let is_constant = |source: Node| operand(source).is_some_and(|node| node.kind() == NodeKind::Constant);
    let is_template = |source: Node| operand(source).is_some_and(|node| node.kind() == NodeKind::StringTemplate);
    let is_simple = |source: Node| {
        is_constant(source) || is_template(source) || source.tokens()[1..].iter().all(|token| !token.space_before())
    };
    for (_, operator) in subject.nodes(NodeKind::CompareOperator) {
        let Some(comparison) = operator.parent().filter(|parent| parent.kind() == NodeKind::Comparison) else {
            continue;
        };
        let (Some(left), Some(right)) = (comparison.children().next(), comparison.children().last()) else { continue };
        let is_reversed = if is_constant(left) {
            !is_constant(right) && !is_template(right)
        } else {
            !options.flag("onlyConstants") && left.kind() == NodeKind::Source && is_simple(left) && !is_simple(right)
        };
        if is_reversed && SPELLINGS.iter().any(|all| is_any(operator.first(), all)) && !is_in_where(comparison) {
            report.add(comparison.span(), "swap the operands, so that what is tested comes first");
        }
    }
}

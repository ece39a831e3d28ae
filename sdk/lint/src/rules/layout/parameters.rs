//! Rules about how many parameters share a line.

use adtbox_abap::{Node, NodeKind, StatementKind, TokenKind};

use super::break_before;
use crate::issue::Report;
use crate::options::Options;
use crate::subject::{Subject, width};
use crate::{DefaultValue, Edit, Rule, RuleOption};

/// The `name = value` pairs directly in a node.
pub(super) fn arguments(list: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    list.children().filter(|child| child.kind() == NodeKind::Argument)
}

pub(super) const LINE_BREAK_MULTIPLE_PARAMETERS: Rule = Rule {
    name: "line_break_multiple_parameters",
    summary: "Put each input parameter of a method call on its own line",
    explanation: "On one line it is hard to see where a value ends and the next name begins. \
                  A call that is itself the value of a named parameter may stay on one line.",
    bad: "order->add( item = 1 amount = 2 ).",
    good: "order->add( item = 1\n            amount = 2 ).",
    options: &[RuleOption::new("count", DefaultValue::Number(1), "How many parameters a call may have on one line")],
    fixes: true,
    check: line_break_multiple_parameters,
    ..Rule::OFF
};

fn line_break_multiple_parameters(subject: &Subject, options: &Options, report: &mut Report) {
    let allowed = options.number("count").unwrap_or(1).max(1);
    let mut lists: Vec<_> =
        [NodeKind::Arguments, NodeKind::Exporting].into_iter().flat_map(|kind| subject.nodes(kind)).collect();
    lists.retain(|(statement, list)| statement.kind() != StatementKind::CallFunction || list.parent().is_some());
    lists.extend(subject.nodes(NodeKind::Constructor).filter(|(_, constructor)| constructor.first().is("NEW")));
    for (_, list) in lists {
        let mut around = std::iter::successors(list.parent(), |node| node.parent());
        if around.any(|node| node.kind() == NodeKind::Argument) {
            continue;
        }
        let pairs =
            list.children().filter(|child| matches!(child.kind(), NodeKind::Argument | NodeKind::FieldAssignment));
        let Some(column) = pairs.clone().next().map(|pair| pair.first().start.column) else { continue };
        for (earlier, pair) in pairs.clone().zip(pairs.skip(allowed)) {
            if earlier.first().start.line == pair.first().start.line {
                let message = format!("put `{}` on its own line", pair.first().text);
                report.add(pair.span(), message).fix([break_before(subject, pair.first(), column)]);
            }
        }
    }
}

pub(super) const KEEP_SINGLE_PARAMETER_ON_ONE_LINE: Rule = Rule {
    name: "keep_single_parameter_on_one_line",
    summary: "Keep a call with one parameter on one line",
    explanation: "Applies where the whole statement would fit, and the value has no list of its own over several lines.",
    bad: "order->add(\n  item ).",
    good: "order->add( item ).",
    options: &[RuleOption::limit("length", 120, "The most characters that the joined line may have")],
    fixes: true,
    check: keep_single_parameter_on_one_line,
    ..Rule::OFF
};

fn keep_single_parameter_on_one_line(subject: &Subject, options: &Options, report: &mut Report) {
    use NodeKind::{Argument, FieldAssignment, KeyComponent, StringTemplate, ValueLine};
    let Some(limit) = options.number("length") else { return };
    let spans_lines = |node: Node| node.first().start.line != node.last().start.line;
    for (statement, list) in subject.nodes(NodeKind::Arguments).filter(|(_, list)| spans_lines(*list)) {
        // No token is shorter than one character, so this bounds the work below.
        if statement.tokens().len() > limit || !is_single(list) {
            continue;
        }
        let is_list = |node: Node| {
            let count = |kinds: &[NodeKind]| node.children().filter(|child| kinds.contains(&child.kind())).count();
            count(&[Argument, FieldAssignment, KeyComponent, StringTemplate]) > 1 || count(&[ValueLine]) > 0
        };
        let length = statement.tokens().iter().map(|token| width(token.text) + 1).sum::<usize>();
        if statement.first().start.column as usize + length >= limit
            || list.descendants().any(|node| spans_lines(node) && is_list(node))
        {
            continue;
        }
        let tokens = subject.tokens_in(list.span().bytes());
        let is_plain = tokens.iter().all(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::Colon));
        let edit = (is_plain && tokens.len() == list.tokens().len()).then(|| Edit::replace(list.span(), list.text()));
        report.add(list.span(), "keep this single parameter on one line").fix(edit);
    }
}

fn is_single(list: Node) -> bool {
    let mut children = list.children();
    match (children.next(), children.next()) {
        (Some(only), None) => match only.kind() {
            NodeKind::Source | NodeKind::Argument => true,
            NodeKind::Exporting | NodeKind::Importing | NodeKind::Changing => arguments(only).count() == 1,
            _ => false,
        },
        _ => false,
    }
}

pub(super) const MAX_ONE_METHOD_PARAMETER_PER_LINE: Rule = Rule {
    name: "max_one_method_parameter_per_line",
    summary: "Declare each parameter of a method on its own line",
    explanation: "A new parameter then shows as one added line. The `RETURNING` parameter is not counted.",
    bad: "INTERFACE order.\n  METHODS add IMPORTING item TYPE i amount TYPE i.\nENDINTERFACE.",
    good: "INTERFACE order.\n  METHODS add IMPORTING item TYPE i\n                        amount TYPE i.\nENDINTERFACE.",
    check: max_one_method_parameter_per_line,
    ..Rule::OFF
};

fn max_one_method_parameter_per_line(subject: &Subject, _: &Options, report: &mut Report) {
    use NodeKind::{DefChanging, DefExporting, DefImporting, Parameter, TypeReference};
    for method in subject.statements(StatementKind::Methods) {
        let sections =
            method.children().filter(|node| matches!(node.kind(), DefImporting | DefExporting | DefChanging));
        let typed = sections
            .flat_map(Node::children)
            .filter(|node| node.kind() == Parameter && node.child(TypeReference).is_some());
        for (parameter, next) in typed.clone().zip(typed.skip(1)) {
            if parameter.first().start.line == next.first().start.line {
                report.add(parameter.span(), "another parameter follows on the same line");
            }
        }
    }
}

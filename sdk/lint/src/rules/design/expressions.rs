//! Rules about assignments, literals and strings.

use adtbox_abap::{Node, NodeKind, StatementKind as Kind, TokenKind};

use super::walk::{ancestors, assignment, is_literal, operand, same_code};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Edit, Release, Rule};

pub(super) const PREFER_CORRESPONDING: Rule = Rule {
    name: "prefer_corresponding",
    summary: "Use CORRESPONDING instead of MOVE-CORRESPONDING",
    explanation: "Applies from release 7.40 SP05, to the statement without additions. There is no fix: the operator \
                  clears the other components of a structure unless it is given `BASE`.",
    bad: "MOVE-CORRESPONDING flight TO booking.",
    good: "booking = CORRESPONDING #( BASE ( booking ) flight ).",
    check: prefer_corresponding,
    ..Rule::OFF
};

fn prefer_corresponding(subject: &Subject, _: &Options, report: &mut Report) {
    for statement in subject.statements(Kind::MoveCorresponding).filter(|_| subject.release >= Release::V740Sp05) {
        if !["EXACT", "EXPANDING", "KEEPING"].iter().any(|addition| statement.has(addition)) {
            report.add(statement.span(), "use CORRESPONDING #( ) instead of MOVE-CORRESPONDING");
        }
    }
}

pub(super) const IDENTICAL_MOVE: Rule = Rule {
    name: "identical_move",
    summary: "Do not assign a variable to itself",
    explanation: "It has no effect. Often one side was meant to be an attribute, or another structure.",
    bad: "name = name.",
    good: "me->name = name.",
    check: identical_move,
    ..Rule::WARNING
};

fn identical_move(subject: &Subject, _: &Options, report: &mut Report) {
    for statement in subject.statements(Kind::Move) {
        if assignment(statement).is_some_and(|(target, source)| same_code(target.tokens(), source.tokens())) {
            report.add(statement.span(), "this assigns a variable to itself");
        }
    }
}

pub(super) const INVALID_TABLE_INDEX: Rule = Rule {
    name: "invalid_table_index",
    summary: "Do not read line 0 of a table",
    explanation: "Lines count from 1.",
    bad: "first = flights[ 0 ].",
    good: "first = flights[ 1 ].",
    check: invalid_table_index,
    ..Rule::WARNING
};

fn invalid_table_index(subject: &Subject, _: &Options, report: &mut Report) {
    let expressions = subject.nodes(NodeKind::TableExpression).map(|(_, node)| node.child(NodeKind::Source));
    let reads = subject.statements(Kind::ReadTable).map(|read| {
        let keyword = read.phrase("INDEX")?.first()?;
        read.children().find(|node| node.first().start > keyword.start)
    });
    for index in expressions.chain(reads).flatten().filter(|index| subject.text(index.span()) == "0") {
        report.add(index.span(), "the first line of a table has the index 1");
    }
}

pub(super) const OMIT_PRECEDING_ZEROS: Rule = Rule {
    name: "omit_preceding_zeros",
    summary: "Write numbers without leading zeros",
    explanation: "They suggest a width or a base that the number does not have. Message numbers, offsets and the \
                  numbers after `CALL SCREEN` and `SET SCREEN` are accepted.",
    bad: "count = 007.",
    good: "count = 7.",
    fixes: true,
    check: omit_preceding_zeros,
    ..Rule::OFF
};

fn omit_preceding_zeros(subject: &Subject, _: &Options, report: &mut Report) {
    let lengths = subject.nodes(NodeKind::Length).filter(|(_, length)| length.parent().is_none());
    for (statement, node) in subject.nodes(NodeKind::Constant).chain(lengths) {
        let Some(number) = node.tokens().iter().take(2).find(|token| token.kind == TokenKind::Number) else { continue };
        let is_identifier = matches!(statement.kind(), Kind::CallScreen | Kind::SetScreen | Kind::Write)
            || subject.before(number).is_some_and(|keyword| keyword.is("NUMBER"));
        if number.text.len() > 1 && number.text.starts_with('0') && !is_identifier {
            let digits = Some(number.text.trim_start_matches('0')).filter(|digits| !digits.is_empty());
            let edit = Edit::replace(number.span(), digits.unwrap_or("0"));
            // Elsewhere the digits may be read as characters, as those of a screen or a message are.
            let is_number = matches!(statement.kind(), Kind::Move | Kind::If | Kind::ElseIf)
                || ancestors(node).any(|outer| outer.kind() == NodeKind::Exceptions);
            report.add(number.span(), "leave out the leading zeros").fix(is_number.then_some(edit));
        }
    }
}

pub(super) const REDUCE_STRING_TEMPLATES: Rule = Rule {
    name: "reduce_string_templates",
    summary: "Put text straight into a string template",
    explanation: "A literal or a template need not be embedded in a template, and what `&&` appends on the same \
                  line can be.",
    bad: "text = |{ 'Hello' } | && name.",
    good: "text = |Hello { name }|.",
    check: reduce_string_templates,
    ..Rule::OFF
};

fn reduce_string_templates(subject: &Subject, _: &Options, report: &mut Report) {
    for (_, template) in subject.nodes(NodeKind::StringTemplate) {
        let mut parts = template.children().peekable();
        while let Some(part) = parts.next() {
            let is_formatted = parts.peek().is_some_and(|next| next.kind() == NodeKind::TemplateFormat);
            let Some(first) = part.children().next().filter(|_| part.kind() == NodeKind::Source) else { continue };
            if first.kind() == NodeKind::StringTemplate {
                report.add(first.span(), "this template can be a part of the outer one");
            } else if !is_formatted && matches!(first.tokens(), [literal] if is_literal(literal)) {
                report.add(first.span(), "this literal can be a part of the template's text");
            }
        }
    }
    for (_, operator) in subject.nodes(NodeKind::Operator).filter(|(_, node)| node.first().text == "&&") {
        let first = operator.parent().and_then(|source| source.children().next());
        let Some(left) = first.filter(|first| first.kind() == NodeKind::StringTemplate).map(Node::last) else {
            continue;
        };
        if subject.before(operator.first()).is_some_and(|before| before.start == left.start)
            && subject.after(operator.last()).is_some_and(|right| right.start.line == left.start.line)
        {
            report.add(operator.span(), "embed the operand in the template instead of appending it");
        }
    }
}

pub(super) const PREFER_STRING_TEMPLATE: Rule = Rule {
    name: "prefer_string_template",
    summary: "Join literals and values with a string template",
    explanation: "A template shows the text as it will look, and keeps the trailing blanks that `'...'` loses. \
                  What is nested in another expression is not reported.",
    bad: "text = 'Hello' && name.",
    good: "text = |Hello{ name }|.",
    check: prefer_string_template,
    ..Rule::OFF
};

fn prefer_string_template(subject: &Subject, _: &Options, report: &mut Report) {
    for (_, source) in subject.nodes(NodeKind::Source).filter(|(_, source)| operand(*source).is_none()) {
        let joint = source.children().find(|node| node.kind() == NodeKind::Operator && node.first().text == "&&");
        let is_text = |node: Node| node.kind() == NodeKind::Constant && is_literal(node.first());
        if let Some(joint) = joint.filter(|_| {
            source.children().any(is_text) && ancestors(source).all(|outer| outer.kind() != NodeKind::Source)
        }) {
            report.add(joint.span(), "use a string template instead of &&");
        }
    }
}

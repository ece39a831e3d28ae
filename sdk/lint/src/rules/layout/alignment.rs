//! Rules about things that should stand in one column.

use adtbox_abap::{BlockKind, Item, Node, NodeKind, StatementKind, Token, TokenKind};

use super::move_to;
use super::parameters::arguments;
use crate::issue::Report;
use crate::options::Options;
use crate::subject::{Subject, width};
use crate::{Rule, RuleOption};

/// Tokens on different lines that belong in one column, each with the token before it.
#[derive(Default)]
struct Column<'a>(Vec<(&'a Token<'a>, &'a Token<'a>)>);

impl<'a> Column<'a> {
    /// Adds the first mark of a row, if it has one.
    fn add(&mut self, row: &'a [Token<'a>], is_mark: impl Fn(&Token) -> bool) {
        self.0.extend(row.array_windows().find(|[_, mark]| is_mark(mark)).map(|[before, mark]| (before, mark)));
    }

    /// The marks that are not one space after the longest name, with that column. Empties the list.
    fn take_strays(&mut self) -> Option<(Vec<&'a Token<'a>>, u32)> {
        let shares_line = self.0.array_windows().any(|[(_, a), (_, b)]| a.start.line == b.start.line);
        let column = self.0.iter().map(|(before, _)| before.end().column + 1).max()?;
        let strays = self.0.drain(..).map(|(_, mark)| mark).filter(|mark| !shares_line && mark.start.column != column);
        Some((strays.collect(), column))
    }
}

pub(super) const ALIGN_PARAMETERS: Rule = Rule {
    name: "align_parameters",
    summary: "Put the `=` of a call's parameters in one column",
    explanation: "The column is one space after the longest name. Applies to calls with parentheses, \
                  `CALL FUNCTION`, `CREATE OBJECT`, `RAISE`, `VALUE` and `NEW`, unless parameters share a line.",
    bad: "order->add( item = 1\n            amount = 2 ).",
    good: "order->add( item   = 1\n            amount = 2 ).",
    fixes: true,
    check: align_parameters,
    ..Rule::OFF
};

fn align_parameters(subject: &Subject, _: &Options, report: &mut Report) {
    use NodeKind::{Arguments, Constructor, FieldAssignment, ValueLine};
    use StatementKind::{CallFunction, CreateObject, Raise, RaiseEvent};
    let mut check = |pairs: &mut dyn Iterator<Item = Node<'_>>| {
        let mut column = Column::default();
        pairs.for_each(|pair| column.add(pair.tokens(), |token| token.text == "="));
        if let Some((strays, column)) = column.take_strays()
            && let Some(first) = strays.first()
        {
            let edits = strays.iter().filter_map(|mark| move_to(subject, mark, column));
            report.add(first.span(), format!("put `=` in column {column}")).fix(edits);
        }
    };
    for statement in subject.statements_of(&[CallFunction, CreateObject, Raise, RaiseEvent]) {
        check(&mut statement.children().flat_map(arguments));
    }
    for (_, list) in subject.nodes(Arguments) {
        let is_section = |node: &Node| !matches!(node.kind(), NodeKind::Argument | NodeKind::Source);
        check(&mut arguments(list).chain(list.children().filter(is_section).flat_map(arguments)));
    }
    for (_, list) in subject.nodes(Constructor).chain(subject.nodes(ValueLine)) {
        let mut pairs = list.children().filter(|node| matches!(node.kind(), FieldAssignment | NodeKind::Argument));
        let is_structure = list.kind() == ValueLine || list.first().is("VALUE");
        if list.first().is("NEW") || is_structure && pairs.clone().nth(1).is_some() {
            check(&mut pairs);
        }
    }
}

pub(super) const ALIGN_TYPE_EXPRESSIONS: Rule = Rule {
    name: "align_type_expressions",
    summary: "Put `TYPE` in one column in a structure type or a method's declaration",
    explanation: "The column is one space after the longest name, as with SAP's pretty printer.",
    bad: "TYPES: BEGIN OF item,\n  id TYPE i,\n  amount TYPE i,\nEND OF item.",
    good: "TYPES: BEGIN OF item,\n  id     TYPE i,\n  amount TYPE i,\nEND OF item.",
    options: &[RuleOption::IGNORE_EXCEPTIONS],
    fixes: true,
    check: align_type_expressions,
    ..Rule::OFF
};

fn align_type_expressions(subject: &Subject, _: &Options, report: &mut Report) {
    let is_typing = |token: &Token| token.is_keyword() && (token.is("TYPE") || token.is("LIKE"));
    let mut column = Column::default();
    let mut check = |column: &mut Column| {
        let Some((strays, column)) = column.take_strays() else { return };
        for mark in strays {
            report
                .add(mark.span(), format!("put `{}` in column {column}", mark.text))
                .fix(move_to(subject, mark, column));
        }
    };
    for structure in subject.file.blocks().filter(|block| block.kind() == BlockKind::Types) {
        // An include interrupts the chain, and the names around it start in different columns.
        if structure.items().any(|item| matches!(item, Item::Statement(it) if it.kind() == StatementKind::IncludeType))
        {
            continue;
        }
        for item in structure.items() {
            if let Item::Statement(component) = item
                && component.kind() == StatementKind::Type
            {
                column.add(component.tokens(), is_typing);
            }
        }
        check(&mut column);
    }
    for method in subject.statements_of(&[StatementKind::Methods, StatementKind::Events]) {
        method.find_all(NodeKind::Parameter).for_each(|parameter| column.add(parameter.tokens(), is_typing));
        check(&mut column);
    }
}

pub(super) const ALIGN_PSEUDO_COMMENTS: Rule = Rule {
    name: "align_pseudo_comments",
    summary: "Put pseudo comments where SAP's pretty printer does",
    explanation: "A comment that starts with `\"#` stands in column 61, or further left so as to end in column 71. \
                  Code that reaches that column is left alone.",
    bad: "DATA total TYPE i. \"#EC NEEDED",
    good: "DATA total TYPE i.                                          \"#EC NEEDED",
    fixes: true,
    check: align_pseudo_comments,
    ..Rule::OFF
};

fn align_pseudo_comments(subject: &Subject, _: &Options, report: &mut Report) {
    for [before, comment] in subject.file.tokens().array_windows() {
        if comment.kind == TokenKind::Comment && comment.text.starts_with("\"#") {
            let column = 72usize.saturating_sub(width(comment.text.trim_end())).min(61) as u32;
            if comment.start.column != column && before.end().column < column {
                report
                    .add(comment.span(), format!("put the pseudo comment in column {column}"))
                    .fix(move_to(subject, comment, column));
            }
        }
    }
}

//! Rules about chained and empty statements.

use adtbox_abap::{NodeKind, Span, Statement, StatementKind, Token, TokenKind};

use crate::issue::Report;
use crate::options::Options;
use crate::rules::layout::{LONGEST_LINE, blanks_before, indent, own_first, sentences};
use crate::subject::Subject;
use crate::{Edit, Rule, RuleOption};

pub(super) const UNNECESSARY_CHAINING: Rule = Rule {
    name: "unnecessary_chaining",
    summary: "Use no colon for a single statement",
    explanation: "A colon announces a list, so the reader looks for one.",
    bad: "CLEAR: total.",
    good: "CLEAR total.",
    options: &[RuleOption::IGNORE_EXCEPTIONS, RuleOption::MAX_ISSUES],
    fixes: true,
    check: unnecessary_chaining,
    ..Rule::OFF
};

fn unnecessary_chaining(subject: &Subject, _: &Options, report: &mut Report) {
    let single = sentences(subject).filter(|statement| statement.last().kind != TokenKind::Comma);
    for colon in single.filter(|statement| statement.kind() != StatementKind::MacroContent).filter_map(Statement::colon)
    {
        let blanks = blanks_before(subject, colon.start);
        let edit = match (blanks.start.column, colon.space_after()) {
            (1, _) | (_, false) => Edit::replace(colon.span(), " "),
            _ => Edit::delete(blanks.to(colon.span())),
        };
        report.add(colon.span(), "this chain has only one statement").fix([edit]);
    }
}

/// The statements that each option lets a chain hold.
const CHAINABLE: [(&str, &[StatementKind]); 11] = {
    use StatementKind::*;
    #[rustfmt::skip]
    const DEFINITIONS: &[StatementKind] = &[
        Data, DataBegin, DataEnd, ClassData, ClassDataBegin, ClassDataEnd, Static, StaticBegin, StaticEnd,
        Constant, ConstantBegin, ConstantEnd, Type, TypeBegin, TypeEnd, TypeEnum, TypeEnumBegin, TypeEnumEnd,
        TypeMesh, TypeMeshBegin, TypeMeshEnd, TypePools, FieldSymbol, Methods, Events, Interfaces, Aliases,
        Parameter, SelectOption, SelectionScreen, Tables, Ranges, Nodes, Controls, Local,
    ];
    [
        ("definitions", DEFINITIONS),
        ("write", &[Write]),
        ("move", &[Move]),
        ("refresh", &[Refresh]),
        ("unassign", &[Unassign]),
        ("clear", &[Clear]),
        ("hide", &[Hide]),
        ("free", &[Free]),
        ("include", &[Include]),
        ("check", &[Check]),
        ("sort", &[Sort]),
    ]
};

pub(super) const CHAIN_MAINLY_DECLARATIONS: Rule = Rule {
    name: "chain_mainly_declarations",
    summary: "Chain only declarations and a few simple statements",
    explanation: "Each part of a chain is a statement of its own. That surprises with `CATCH`, `UPDATE` and the \
                  like, and only the last part's `sy-subrc` is left.",
    bad: "CONDENSE: name, street.",
    good: "CONDENSE name.\nCONDENSE street.",
    options: &[
        RuleOption::flag("definitions", true, "Allow chains of declarations"),
        RuleOption::flag("write", true, "Allow `WRITE:`"),
        RuleOption::flag("move", true, "Allow `MOVE:` and chained `=`"),
        RuleOption::flag("refresh", true, "Allow `REFRESH:`"),
        RuleOption::flag("unassign", true, "Allow `UNASSIGN:`"),
        RuleOption::flag("clear", true, "Allow `CLEAR:`"),
        RuleOption::flag("hide", true, "Allow `HIDE:`"),
        RuleOption::flag("free", true, "Allow `FREE:`"),
        RuleOption::flag("include", true, "Allow `INCLUDE:`"),
        RuleOption::flag("check", true, "Allow `CHECK:`"),
        RuleOption::flag("sort", true, "Allow `SORT:`"),
    ],
    fixes: true,
    check: chain_mainly_declarations,
    ..Rule::OFF
};

fn chain_mainly_declarations(subject: &Subject, options: &Options, report: &mut Report) {
    let mut allowed = vec![StatementKind::Unknown, StatementKind::MacroContent];
    allowed.extend(CHAINABLE.iter().filter(|(option, _)| options.flag(option)).flat_map(|(_, kinds)| *kinds));
    for first in sentences(subject).filter(|first| first.colon().is_some() && !allowed.contains(&first.kind())) {
        report.add(first.span(), "write these as separate statements").fix(unchain(subject, first).unwrap_or_default());
    }
}

/// Repeats the prefix before each part, and starts each on a new line.
fn unchain(subject: &Subject, first: Statement) -> Option<Vec<Edit>> {
    let (colon, prefix) = (first.colon()?, first.prefix());
    let before_colon = Span { start: prefix.first()?.start, end: colon.start };
    if subject.tokens_in(before_colon.bytes()).len() != prefix.len() || before_colon.bytes().len() > LONGEST_LINE {
        return None;
    }
    let repeated = format!("{}{} ", indent(before_colon.start.column), subject.text(before_colon).trim_end());
    let mut edits = vec![Edit::replace(Span { start: prefix.last()?.end(), end: own_first(first).start }, " ")];
    let parts =
        std::iter::successors(Some(first), |part| part.next()).filter(|part| part.kind() != StatementKind::Comment);
    for (part, next) in parts.clone().zip(parts.skip(1)).take_while(|(part, _)| part.last().kind == TokenKind::Comma) {
        let blanks = blanks_before(subject, own_first(next).start);
        let line_break = if blanks.start.column == 1 { "" } else { "\n" };
        edits
            .extend([Edit::replace(part.last().span(), "."), Edit::replace(blanks, format!("{line_break}{repeated}"))]);
    }
    Some(edits)
}

pub(super) const NO_CHAINED_ASSIGNMENT: Rule = Rule {
    name: "no_chained_assignment",
    summary: "Assign one variable in each statement",
    explanation: "In `a = b = c`, `a` gets the value after its conversion to the type of `b`, which is easy to miss.",
    bad: "net = gross = 0.",
    good: "gross = 0.\nnet = gross.",
    fixes: true,
    check: no_chained_assignment,
    ..Rule::OFF
};

fn no_chained_assignment(subject: &Subject, _: &Options, report: &mut Report) {
    for statement in subject.statements(StatementKind::Move) {
        let targets = statement.children().filter(|node| node.kind() == NodeKind::Target);
        let pairs: Vec<_> = targets.clone().zip(targets.skip(1)).collect();
        let Some((_, innermost)) = pairs.last() else { continue };
        let issue = report.add(statement.own_span(), "this assigns more than one variable");
        // The inner targets are read again, so they must be plain names.
        let is_plain = |token: &Token| matches!(token.kind, TokenKind::Word | TokenKind::Dash);
        let start = statement.first().start;
        if pairs.iter().all(|(_, inner)| inner.tokens().iter().all(is_plain))
            && statement.colon().is_none()
            && statement.terminator().is_some()
            && start == pairs[0].0.first().start
        {
            let moved = pairs.iter().rev().map(|(outer, inner)| {
                format!("\n{}{}.", indent(start.column), subject.text(outer.span().to(inner.span())))
            });
            let outer = Span { start, end: innermost.first().start };
            issue.fix([Edit::delete(outer), Edit::insert(statement.last().end(), moved.collect::<String>())]);
        }
    }
}

pub(super) const EMPTY_STATEMENT: Rule = Rule {
    name: "empty_statement",
    summary: "Remove periods that end nothing",
    explanation: "A stray period does no harm itself, but often shows that a statement ended too early.",
    bad: "CLEAR total..",
    good: "CLEAR total.",
    fixes: true,
    check: empty_statement,
    ..Rule::WARNING
};

fn empty_statement(subject: &Subject, _: &Options, report: &mut Report) {
    for statement in subject.statements(StatementKind::Empty) {
        let issue = report.add(statement.span(), "the statement is empty");
        // Without the period, a pragma would belong to the next statement.
        if statement.colon().is_none() && statement.pragmas().is_empty() {
            issue.fix([Edit::delete(blanks_before(subject, statement.first().start).to(statement.span()))]);
        }
    }
}

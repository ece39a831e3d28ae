//! Rules about how truth values are computed.

use std::cell::LazyCell;

use adtbox_abap::{Block, BlockKind, Branch, Item, Node, NodeKind, Statement, StatementKind as Kind};

use super::edits::{cased, is_unshared, negation};
use super::symbols::Symbols;
use super::walk::{assignment, contents, following, is_any, mentions_sy, only, outermost, same_code};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Edit, Release, Rule};

pub(super) const PREFER_XSDBOOL: Rule = Rule {
    name: "prefer_xsdbool",
    summary: "Use xsdbool instead of boolc",
    explanation: "`boolc` returns a string, whose blank does not equal `abap_false`. Applies from release 7.40 SP08. \
                  The fix is offered where the result goes straight into a variable of type `abap_bool`.",
    bad: "DATA found TYPE abap_bool.\nfound = boolc( sy-subrc = 0 ).",
    good: "DATA found TYPE abap_bool.\nfound = xsdbool( sy-subrc = 0 ).",
    fixes: true,
    check: prefer_xsdbool,
    ..Rule::OFF
};

fn prefer_xsdbool(subject: &Subject, _: &Options, report: &mut Report) {
    if subject.release < Release::V740Sp08 {
        return;
    }
    let symbols = LazyCell::new(|| Symbols::of(subject));
    for (statement, call) in subject.nodes(NodeKind::MethodCall).filter(|(_, call)| call.first().is("boolc")) {
        let is_stored = assignment(statement).is_some_and(|(target, source)| {
            statement.colon().is_none()
                && source.span() == call.span()
                && symbols.has_type(subject.text(target.span()), &["abap_bool"])
        });
        let edit = is_stored.then(|| Edit::replace(call.first().span(), cased("XSDBOOL", call.first())));
        report.add(call.first().span(), "use xsdbool instead of boolc").fix(edit);
    }
}

pub(super) const USE_BOOL_EXPRESSION: Rule = Rule {
    name: "use_bool_expression",
    summary: "Assign a condition's value instead of branching on it",
    explanation: "`xsdbool` replaces an `IF` or a `COND` that only chooses between `abap_true` and `abap_false`. \
                  Before release 7.40 SP08 it takes `boolc`, and there is no fix. An `IF` inside another is not \
                  reported.",
    bad: "IF sy-subrc = 0.\n  found = abap_true.\nELSE.\n  found = abap_false.\nENDIF.",
    good: "found = xsdbool( sy-subrc = 0 ).",
    fixes: true,
    check: use_bool_expression,
    ..Rule::OFF
};

fn use_bool_expression(subject: &Subject, _: &Options, report: &mut Report) {
    let can_fix = subject.release >= Release::V740Sp08;
    let function = if can_fix { "xsdbool" } else { "boolc" };
    let call = |condition: Node, holds: bool, like| {
        let text = if holds { subject.text(condition.span()).to_owned() } else { negation(subject, condition, like) };
        format!("xsdbool( {text} )")
    };
    for block in outermost(subject, &[BlockKind::If]).filter(|_| subject.release >= Release::V702) {
        let opener = block.opener();
        if let Some(((target, holds), condition)) = sets_flag(block).zip(opener.child(NodeKind::Condition)) {
            let text = format!("{} = {}.", subject.text(target.span()), call(condition, holds, opener.first()));
            let edit = can_fix.then(|| Edit::replace(block.span(), text));
            report.add(opener.span(), format!("use {function} instead of this IF")).fix(edit);
        }
    }
    for (statement, cond) in subject.nodes(NodeKind::Constructor).filter(|(_, node)| node.first().is("COND")) {
        let parts: Vec<_> = cond.children().take(5).collect();
        let (typing, condition, holds) = match parts[..] {
            [typing, condition, then] if truth(then) == Some(true) => (typing, condition, true),
            [typing, condition, then, otherwise] => match truth(then).zip(truth(otherwise)) {
                Some((then, otherwise)) if then != otherwise => (typing, condition, then),
                _ => continue,
            },
            _ => continue,
        };
        // `#` may stand for a string, which `abap_false` leaves empty just as `xsdbool` does.
        let is_flag = can_fix && is_unshared(statement, cond.span()) && is_any(typing.first(), &["#", "abap_bool"]);
        let edit = is_flag.then(|| Edit::replace(cond.span(), call(condition, holds, cond.first())));
        report
            .add(
                subject.before(condition.first()).map_or(cond.span(), |when| when.span()),
                format!("use {function} instead of this COND"),
            )
            .fix(edit);
    }
}

fn truth(source: Node) -> Option<bool> {
    let [constant] = source.tokens() else { return None };
    is_any(constant, &["abap_true", "abap_false"]).then(|| constant.is("abap_true"))
}

/// The variable that an `IF` and its `ELSE` set to opposite values, and the value in the `IF`.
fn sets_flag<'a>(block: Block<'a>) -> Option<(Node<'a>, bool)> {
    let flag = |branch: Branch<'a>| {
        let Item::Statement(statement) = only(contents(branch))? else { return None };
        assignment(statement).and_then(|(target, source)| Some((target, truth(source)?)))
    };
    let mut branches = block.branches();
    let (target, value) = flag(branches.next()?)?;
    let (other, other_value) = flag(branches.next().filter(|branch| branch.head().kind() == Kind::Else)?)?;
    (value != other_value && same_code(target.tokens(), other.tokens())).then_some((target, value))
}

pub(super) const USE_LINE_EXISTS: Rule = Rule {
    name: "use_line_exists",
    summary: "Test for a line with line_exists",
    explanation: "Reports `READ TABLE ... TRANSPORTING NO FIELDS` where only `sy-subrc` is used. Applies from \
                  release 7.40, and not to a `BINARY SEARCH`.",
    bad: "READ TABLE flights WITH KEY carrid = 'LH' TRANSPORTING NO FIELDS.\nCHECK sy-subrc = 0.",
    good: "CHECK line_exists( flights[ carrid = 'LH' ] ).",
    check: use_line_exists,
    ..Rule::OFF
};

fn use_line_exists(subject: &Subject, _: &Options, report: &mut Report) {
    let tests_subrc =
        |next: Statement| next.find_all(NodeKind::Condition).any(|condition| mentions_sy(condition.tokens(), "subrc"));
    for read in subject.statements(Kind::ReadTable).filter(|_| subject.release >= Release::V740Sp02) {
        if read.has("TRANSPORTING NO FIELDS")
            && !read.has("BINARY SEARCH")
            && following(read).next().is_some_and(tests_subrc)
            && !following(read).take(4).any(|next| mentions_sy(next.tokens(), "tabix"))
        {
            report.add(read.span(), "use line_exists( ) instead of READ TABLE");
        }
    }
}

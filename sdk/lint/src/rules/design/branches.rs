//! Rules about the branches of `IF`, `CASE` and `TRY`.

use adtbox_abap::{Block, BlockKind, Branch, Item, Node, NodeKind, Position, Statement, StatementKind as Kind};

use super::edits::{between, cased, erase};
use super::symbols::is_declaration;
use super::walk::{blocks, contents, following, is_any, is_code, is_excused, mentions_sy, only, outermost, start};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{DefaultValue, Edit, Rule, RuleOption};

pub(super) const WHEN_OTHERS_LAST: Rule = Rule {
    name: "when_others_last",
    summary: "Put WHEN OTHERS last",
    explanation: "A branch after `WHEN OTHERS` can never be chosen.",
    bad: "CASE a.\n  WHEN OTHERS.\n    b = 0.\n  WHEN 1.\n    b = 1.\nENDCASE.",
    good: "CASE a.\n  WHEN 1.\n    b = 1.\n  WHEN OTHERS.\n    b = 0.\nENDCASE.",
    check: when_others_last,
    ..Rule::WARNING
};

fn when_others_last(subject: &Subject, _: &Options, report: &mut Report) {
    for case in blocks(subject, &[BlockKind::Case]) {
        for (branch, _) in case.branches().zip(case.branches().skip(1)) {
            if branch.head().kind() == Kind::WhenOthers {
                report.add(branch.head().span(), "WHEN OTHERS hides the branches after it");
            }
        }
    }
}

pub(super) const SHORT_CASE: Rule = Rule {
    name: "short_case",
    summary: "Write a CASE with few branches as IF",
    explanation: "An `IF` says the same in fewer lines. A `CASE` with a `WHEN ... OR ...`, or inside another \
                  `CASE`, is accepted.",
    bad: "CASE a.\n  WHEN 1.\n    b = 1.\nENDCASE.",
    good: "IF a = 1.\n  b = 1.\nENDIF.",
    options: &[
        RuleOption::limit("length", 1, "Report a CASE with this many branches or fewer"),
        RuleOption::new("allow", DefaultValue::List(&[]), "Accept a CASE whose operand starts with one of these names"),
    ],
    check: short_case,
    ..Rule::OFF
};

fn short_case(subject: &Subject, options: &Options, report: &mut Report) {
    let Some(length) = options.number("length") else { return };
    for case in outermost(subject, &[BlockKind::Case]).filter(|case| case.opener().kind() == Kind::Case) {
        let whens = || case.branches().skip(1).map(Branch::head);
        let is_allowed = case.opener().tokens().get(1).is_some_and(|operand| options.lists("allow", operand.text));
        if whens().count() <= length && !is_allowed && !whens().any(|when| when.has("OR")) {
            report.add(case.opener().span(), format!("a CASE needs at least {} branches: use IF", length + 1));
        }
    }
}

pub(super) const TRY_WITHOUT_CATCH: Rule = Rule {
    name: "try_without_catch",
    summary: "Give every TRY a CATCH or a CLEANUP",
    explanation: "A `TRY` without either has no effect.",
    bad: "TRY.\n    a = 1 / b.\nENDTRY.",
    good: "TRY.\n    a = 1 / b.\n  CATCH cx_sy_zerodivide.\n    a = 0.\nENDTRY.",
    check: try_without_catch,
    ..Rule::WARNING
};

fn try_without_catch(subject: &Subject, _: &Options, report: &mut Report) {
    for block in blocks(subject, &[BlockKind::Try]).filter(|block| only(block.branches()).is_some()) {
        report.add(block.opener().span(), "this TRY has neither CATCH nor CLEANUP");
    }
}

pub(super) const EMPTY_STRUCTURE: Rule = Rule {
    name: "empty_structure",
    summary: "Do not leave a block empty",
    explanation: "An empty block is a leftover, or a condition that reads better the other way round. \
                  A comment does not fill it.",
    bad: "IF a = 1.\nELSE.\n  b = 1.\nENDIF.",
    good: "IF a <> 1.\n  b = 1.\nENDIF.",
    options: &[
        RuleOption::check("loop", "Check LOOP"),
        RuleOption::flag("loopAllowIfSubrc", true, "Accept an empty LOOP if the next statement reads sy-subrc"),
        RuleOption::check("if", "Check IF, ELSEIF and ELSE"),
        RuleOption::check("while", "Check WHILE"),
        RuleOption::check("case", "Check for CASE without WHEN"),
        RuleOption::check("select", "Check SELECT loops"),
        RuleOption::check("do", "Check DO"),
        RuleOption::check("at", "Check AT"),
        RuleOption::check("try", "Check TRY"),
        RuleOption::check("when", "Check WHEN"),
        RuleOption::flag("catch", false, "Check CATCH, unless it has ##NO_HANDLER").essential(),
    ],
    check: empty_structure,
    ..Rule::OFF
};

fn empty_structure(subject: &Subject, options: &Options, report: &mut Report) {
    use BlockKind::{At, Case, Do, If, Loop, Select, Try, While};
    for block in blocks(subject, &[Loop, If, While, Case, Select, Do, At, Try]) {
        let is_searching = || {
            let next = block.closer().and_then(|closer| following(closer).next());
            options.flag("loopAllowIfSubrc") && next.is_some_and(|next| mentions_sy(next.tokens(), "subrc"))
        };
        for head in block.branches().filter(|branch| contents(*branch).next().is_none()).map(Branch::head) {
            let option = match head.kind() {
                Kind::Loop if !is_searching() => "loop",
                Kind::If | Kind::ElseIf | Kind::Else => "if",
                Kind::While => "while",
                Kind::Case if only(block.branches()).is_some() => "case",
                Kind::SelectLoop => "select",
                Kind::Do => "do",
                Kind::At => "at",
                Kind::Try => "try",
                Kind::When | Kind::WhenOthers if block.opener().kind() == Kind::Case => "when",
                Kind::Catch if !is_excused(subject, head, &["##NO_HANDLER"], &["NO_HANDLER"]) => "catch",
                _ => continue,
            };
            if options.flag(option) {
                report.add(head.span(), format!("this {} is empty", head.first().text.to_uppercase()));
            }
        }
    }
}

pub(super) const EMPTY_EVENT: Rule = Rule {
    name: "empty_event",
    summary: "Do not leave an event block empty",
    explanation: "Declarations do not fill it: they are global, wherever they stand.",
    bad: "INITIALIZATION.\n\nSTART-OF-SELECTION.\n  WRITE 'a'.",
    good: "START-OF-SELECTION.\n  WRITE 'a'.",
    check: empty_event,
    ..Rule::OFF
};

fn empty_event(subject: &Subject, _: &Options, report: &mut Report) {
    let is_passive = |statement: Statement| {
        is_declaration(statement)
            || !is_code(&statement)
            || matches!(statement.kind(), Kind::Parameter | Kind::SelectOption | Kind::SelectionScreen)
    };
    // An empty GET still makes the logical database read its node.
    for event in blocks(subject, &[BlockKind::Event]).filter(|event| event.opener().kind() != Kind::GetNode) {
        if event.items().map(start).all(is_passive) {
            report.add(event.opener().span(), "this event block is empty");
        }
    }
}

pub(super) const IF_IN_IF: Rule = Rule {
    name: "if_in_if",
    summary: "Merge an IF that is alone in an IF or an ELSE",
    explanation: "`AND` or `ELSEIF` saves a level of nesting. An `IF` within an `IF`, or an `ELSE` within an \
                  `ELSE`, is not searched further. The fix leaves indenting to the rule `indentation`.",
    bad: "IF a = 1.\n  IF b = 1.\n    c = 1.\n  ENDIF.\nENDIF.",
    good: "IF a = 1 AND b = 1.\n  c = 1.\nENDIF.",
    fixes: true,
    check: if_in_if,
    ..Rule::OFF
};

fn if_in_if(subject: &Subject, _: &Options, report: &mut Report) {
    for outer in outermost(subject, &[BlockKind::If]) {
        if let Some(inner) = only(outer.branches()).and_then(lone_if).filter(|inner| only(inner.branches()).is_some()) {
            let edits = merge(subject, outer.opener(), inner).into_iter().flatten();
            report.add(outer.opener().span(), "join this IF and the one inside it with AND").fix(edits);
        }
    }
    let mut searched = Position::default();
    for otherwise in subject.statements(Kind::Else).filter(|_| subject.is_well_nested()) {
        let Some(outer) = otherwise.block().filter(|_| otherwise.first().start >= searched) else { continue };
        searched = outer.span().end;
        if let Some(inner) = outer.branches().last().filter(|_| outer.kind() == BlockKind::If).and_then(lone_if) {
            let edits = merge(subject, otherwise, inner).into_iter().flatten();
            report.add(otherwise.span(), "join this ELSE and the IF inside it to ELSEIF").fix(edits);
        }
    }
}

fn lone_if(branch: Branch<'_>) -> Option<Block<'_>> {
    let Item::Block(block) = only(contents(branch))? else { return None };
    (block.kind() == BlockKind::If).then_some(block)
}

fn merge(subject: &Subject, head: Statement, inner: Block) -> Option<Vec<Edit>> {
    let (opener, closer) = (inner.opener(), inner.closer()?);
    if [head, opener, closer].iter().any(|statement| statement.colon().is_some()) {
        return None;
    }
    let mut edits = vec![erase(subject, closer.span())];
    if head.kind() == Kind::Else {
        edits.push(Edit::replace(head.span().to(opener.first().span()), cased("ELSEIF", head.first())));
        return Some(edits);
    }
    let (left, right) = (head.child(NodeKind::Condition)?, opener.child(NodeKind::Condition)?);
    let is_loose = |condition: Node| condition.own_tokens().any(|token| is_any(token, &["OR", "EQUIV"]));
    let mut joint = cased(" AND ", head.first());
    if is_loose(left) {
        edits.push(Edit::insert(left.span().start, "( "));
        joint.insert_str(0, " )");
    }
    if is_loose(right) {
        edits.push(Edit::insert(right.span().end, " )"));
        joint += "( ";
    }
    edits.push(Edit::replace(between(left.span().end, right.span().start), joint));
    Some(edits)
}

pub(super) const IDENTICAL_CONTENTS: Rule = Rule {
    name: "identical_contents",
    summary: "Move code that every branch shares out of the IF",
    explanation: "Reports an `IF` with an `ELSE` whose branches all start, or all end, with the same statement or \
                  block. Parts of chains are not compared.",
    bad: "IF a = 1.\n  b = 1.\n  WRITE b.\nELSE.\n  b = 2.\n  WRITE b.\nENDIF.",
    good: "IF a = 1.\n  b = 1.\nELSE.\n  b = 2.\nENDIF.\nWRITE b.",
    check: identical_contents,
    ..Rule::OFF
};

fn identical_contents(subject: &Subject, _: &Options, report: &mut Report) {
    for block in blocks(subject, &[BlockKind::If]) {
        if block.branches().last().is_none_or(|branch| branch.head().kind() != Kind::Else) {
            continue;
        }
        let starts = block.branches().map(|branch| contents(branch).next());
        let ends = block.branches().map(|branch| contents(branch).last());
        if all_alike(starts) {
            report.add(block.opener().span(), "every branch starts with the same code");
        } else if all_alike(ends) {
            report.add(block.opener().span(), "every branch ends with the same code");
        }
    }
}

fn all_alike<'a>(mut items: impl Iterator<Item = Option<Item<'a>>>) -> bool {
    let words = |item: Item<'a>| {
        let body = if let Item::Block(block) = item { Some(block.body().filter(is_code)) } else { None };
        let statements = [start(item)].into_iter().chain(body.into_iter().flatten());
        statements.flat_map(|statement| statement.tokens().iter().map(|token| token.text).chain(["."]))
    };
    let mut items = std::iter::from_fn(|| items.next().map(|item| item.filter(|item| start(*item).colon().is_none())));
    let Some(Some(first)) = items.next() else { return false };
    items.all(|item| item.is_some_and(|item| words(item).eq(words(first))))
}

//! Rules about where lines end.

use adtbox_abap::{Span, Statement, StatementKind, Token, TokenKind};

use super::break_before;
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{DefaultValue, Edit, Rule, RuleOption};

pub(super) const MAX_ONE_STATEMENT: Rule = Rule {
    name: "max_one_statement",
    summary: "Put each statement on its own line",
    explanation: "Breakpoints, coverage and differences all work by line. The parts of a chain may share one.",
    bad: "CLEAR total. WRITE total.",
    good: "CLEAR total.\nWRITE total.",
    fixes: true,
    check: max_one_statement,
    ..Rule::OFF
};

fn max_one_statement(subject: &Subject, _: &Options, report: &mut Report) {
    let mut ended = 0;
    let mut reported = 0;
    for statement in subject.code().filter(|statement| statement.kind() != StatementKind::NativeSql) {
        let Some(period) = statement.terminator().filter(|end| end.kind == TokenKind::Period) else { continue };
        let first = statement.first();
        let line = period.start.line;
        if std::mem::replace(&mut ended, line) == line && reported != line && first.start.line == line {
            reported = line;
            let on_line = subject.tokens_in(subject.line(first.start).span().bytes());
            let is_stray = statement.kind() == StatementKind::Empty && statement.pragmas().is_empty();
            if !is_stray {
                let is_start = |pair: &&[Token]| {
                    pair[0].kind == TokenKind::Period && !matches!(pair[1].kind, TokenKind::Comment | TokenKind::Period)
                };
                let starts = on_line.windows(2).filter(is_start);
                let edits = starts.map(|pair| break_before(subject, &pair[1], on_line[0].start.column));
                report.add(statement.span(), "the line holds more than one statement").fix(edits);
            }
        }
    }
}

pub(super) const LINE_ONLY_PUNC: Rule = Rule {
    name: "line_only_punc",
    summary: "Leave no `.` or `).` alone on a line",
    explanation: "Such a line takes room and says nothing. The fix moves it to the end of the code before it.",
    bad: "order->save( force = abap_true\n).",
    good: "order->save( force = abap_true ).",
    options: &[RuleOption::IGNORE_EXCEPTIONS],
    fixes: true,
    check: line_only_punc,
    ..Rule::OFF
};

fn line_only_punc(subject: &Subject, _: &Options, report: &mut Report) {
    use TokenKind::{Comment, Native, ParenClose, Period};
    let tokens = subject.file.tokens();
    for (index, period) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Period) {
        let closes = !period.space_before() && tokens[..index].last().is_some_and(|left| left.kind == ParenClose);
        let (earlier, [first, ..]) = tokens.split_at(index - usize::from(closes)) else { continue };
        let shares_line = |other: &Token| other.start.line == period.start.line && other.kind != Comment;
        let next = tokens.get(index + 1);
        if earlier.last().is_some_and(shares_line) || next.is_some_and(shares_line) {
            continue;
        }
        let punctuation = first.span().to(period.span());
        let issue = report.add(punctuation, format!("the line holds only `{}`", subject.text(punctuation)));
        let code = earlier.iter().rfind(|token| token.kind != Comment);
        if let (Some(code), Some(before)) = (code.filter(|code| !matches!(code.kind, Period | Native)), earlier.last())
        {
            let left_behind = match next.filter(|comment| comment.start.line == period.start.line) {
                Some(comment) => Span { start: first.start, end: comment.start },
                None => Span { start: before.end(), end: period.end() },
            };
            issue.fix([Edit::insert(code.end(), if closes { " )." } else { "." }), Edit::delete(left_behind)]);
        }
    }
}

pub(super) const EMPTY_LINE_IN_STATEMENT: Rule = Rule {
    name: "empty_line_in_statement",
    summary: "Leave no empty line inside a statement",
    explanation: "An empty line suggests that the statement has ended.",
    bad: "CLEAR\n\n  total.",
    good: "CLEAR\n  total.",
    options: &[RuleOption::flag("allowChained", false, "Allow empty lines between the parts of a chain")],
    fixes: true,
    check: empty_line_in_statement,
    ..Rule::OFF
};

fn empty_line_in_statement(subject: &Subject, options: &Options, report: &mut Report) {
    let allows_chained = options.flag("allowChained");
    let mut inside = false;
    for [left, right] in subject.file.tokens().array_windows() {
        inside = match left.kind {
            TokenKind::Comment => inside,
            TokenKind::Period | TokenKind::Native => false,
            TokenKind::Comma => !allows_chained,
            _ => true,
        };
        if inside && right.start.line > left.start.line + 1 {
            let empty =
                Span { start: subject.lines[left.start.line as usize].start, end: subject.line(right.start).start };
            report.add(right.span(), "an empty line comes before this, inside a statement").fix([Edit::delete(empty)]);
        }
    }
}

pub(super) const NEWLINE_BETWEEN_METHODS: Rule = Rule {
    name: "newline_between_methods",
    summary: "Set methods apart with empty lines",
    explanation: "Counts the empty lines after `ENDMETHOD`. None is needed before `ENDCLASS`.",
    bad: "CLASS order IMPLEMENTATION.\n  METHOD save.\n  ENDMETHOD.\n  METHOD load.\n  ENDMETHOD.\nENDCLASS.",
    good: "CLASS order IMPLEMENTATION.\n  METHOD save.\n  ENDMETHOD.\n\n  METHOD load.\n  ENDMETHOD.\nENDCLASS.",
    options: &[
        RuleOption::limit("count", 3, "The number of empty lines"),
        RuleOption::new(
            "logic",
            DefaultValue::Choice(&["less", "exact"]),
            "Fewer than `count` but at least one, or exactly `count`",
        ),
    ],
    check: newline_between_methods,
    ..Rule::OFF
};

fn newline_between_methods(subject: &Subject, options: &Options, report: &mut Report) {
    let Some(count) = options.number("count") else { return };
    let exact = options.text("logic") == Some("exact");
    for end in subject.statements(StatementKind::EndMethod) {
        let is_before_code =
            |next: Statement| next.kind() != StatementKind::Comment && next.first().start.line == end.last().start.line;
        let after =
            if end.next().is_some_and(is_before_code) { &[] } else { &subject.lines[end.last().start.line as usize..] };
        let empty = after.iter().take_while(|line| line.is_blank()).count();
        let next = after.get(empty).and_then(|line| subject.tokens_in(line.span().bytes()).first());
        let is_right = if exact { empty == count } else { (1..count).contains(&empty) };
        let is_last = empty == 0 && next.is_some_and(|token| token.is("ENDCLASS"));
        if !is_right && !is_last {
            let wanted = if exact { count.to_string() } else { format!("1 to {}", count.saturating_sub(1)) };
            report.add(end.span(), format!("{empty} empty lines follow the method, not {wanted}"));
        }
    }
}

//! Pieces from which fixes are put together.

use adtbox_abap::{Node, NodeKind, Position, Span, Statement, Token};

use super::walk::{ends_with_comma, is_any, only, previous_part};
use crate::Edit;
use crate::subject::Subject;

pub fn between(start: Position, end: Position) -> Span {
    Span { start, end }
}

/// From the first to the last of some tokens.
pub fn span_of(tokens: &[Token]) -> Span {
    tokens.first().zip(tokens.last()).map(|(first, last)| first.span().to(last.span())).unwrap_or_default()
}

/// Keywords in the letter case of one that is already there.
pub fn cased(keywords: &str, like: &Token) -> String {
    if like.text.bytes().any(|byte| byte.is_ascii_uppercase()) { keywords.to_owned() } else { keywords.to_lowercase() }
}

/// The blanks that put a new line's code below this token.
pub fn indent(token: &Token) -> String {
    " ".repeat((token.start.column as usize - 1).min(crate::rules::LONGEST_LINE))
}

/// Deletes some code with the blanks after it, or with its lines if nothing else is on them.
pub fn erase(subject: &Subject, code: Span) -> Edit {
    let (first, last) = (subject.line(code.start), subject.line(code.end));
    let before = subject.text(between(first.start, code.start));
    let after = last.text.get((code.end.offset - last.start.offset) as usize..).unwrap_or_default();
    let shifted = |at: Position, by: isize| Position {
        offset: at.offset.saturating_add_signed(by as i32),
        column: at.column.saturating_add_signed(by as i32),
        ..at
    };
    let (kept_before, kept_after) = (before.trim_ascii_end(), after.trim_ascii_start());
    Edit::delete(match subject.lines.get(code.end.line as usize) {
        Some(next) if kept_before.is_empty() && kept_after.is_empty() => between(first.start, next.start),
        _ if kept_after.is_empty() => {
            between(shifted(code.start, kept_before.len() as isize - before.len() as isize), code.end)
        }
        _ => between(code.start, shifted(code.end, (after.len() - kept_after.len()) as isize)),
    })
}

/// Deletes a statement, which may be a part of a chain.
pub fn remove(subject: &Subject, statement: Statement) -> Vec<Edit> {
    match previous_part(statement) {
        _ if ends_with_comma(statement) => vec![erase(subject, statement.own_span())],
        Some(previous) => vec![Edit::replace(previous.last().span(), "."), erase(subject, statement.own_span())],
        None => vec![erase(subject, statement.span())],
    }
}

/// Drops the edits if they are for a chain, whose parts share their first tokens.
pub fn unchained(statement: Statement, edits: impl IntoIterator<Item = Edit>) -> impl Iterator<Item = Edit> {
    let is_alone = statement.colon().is_none();
    edits.into_iter().filter(move |_| is_alone)
}

/// Whether some code of a statement is its own, and does not start in a prefix that it shares with a chain.
pub fn is_unshared(statement: Statement, code: Span) -> bool {
    statement.colon().is_none_or(|colon| colon.start < code.start)
}

/// The text of the opposite of a `Condition`.
pub fn negation(subject: &Subject, condition: Node, like: &Token) -> String {
    let text = subject.text(condition.span());
    match only(condition.children()) {
        Some(part) if part.first().is("NOT") && part.first().is_keyword() => {
            subject.text(span_of(&part.tokens()[1..])).to_owned()
        }
        Some(part) => match opposite(subject, part) {
            Some(edit) => {
                let start = condition.span().bytes().start;
                format!("{}{}{}", &text[..edit.bytes.start - start], edit.text, &text[edit.bytes.end - start..])
            }
            None => format!("{} {text}", cased("NOT", like)),
        },
        None => format!("{} ( {text} )", cased("NOT", like)),
    }
}

const OPPOSITES: &[(&str, &str)] = &[
    ("=", "<>"),
    ("=", "><"),
    ("<", ">="),
    (">", "<="),
    ("EQ", "NE"),
    ("LT", "GE"),
    ("GT", "LE"),
    ("CO", "CN"),
    ("CA", "NA"),
    ("CS", "NS"),
    ("CP", "NP"),
];

/// Turns a `Comparison` into its opposite, leaving aside any `NOT` before it.
pub fn opposite(subject: &Subject, comparison: Node) -> Option<Edit> {
    if comparison.kind() != NodeKind::Comparison {
        return None;
    }
    if let Some(operator) = comparison.child(NodeKind::CompareOperator) {
        let [token] = operator.tokens() else { return None };
        let mut pairs = OPPOSITES.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let (_, other) = pairs.find(|(known, _)| token.is(known))?;
        return Some(Edit::replace(token.span(), cased(other, token)));
    }
    let operand = comparison.children().next()?;
    let mut words = comparison.own_tokens().filter(|token| token.start > operand.last().start);
    match (words.next()?, words.next()) {
        (not, _) if not.is("NOT") => Some(erase(subject, not.span())),
        (is, Some(not)) if is.is("IS") && not.is("NOT") => Some(erase(subject, not.span())),
        (is, _) if is.is("IS") => Some(Edit::insert(is.end(), cased(" NOT", is))),
        (word, _) if is_any(word, &["IN", "BETWEEN"]) => Some(Edit::insert(word.start, cased("NOT ", word))),
        _ => None,
    }
}

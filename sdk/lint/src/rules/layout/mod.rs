//! Rules about lines, white space, letter case and alignment.

mod alignment;
mod case;
mod indentation;
mod line_breaks;
mod lines;
mod parameters;
mod spaces;

use adtbox_abap::{Position, Span, Statement, Token, TokenKind};

pub(crate) use self::lines::LONGEST_LINE;
use crate::subject::Subject;
use crate::{Edit, Rule};

pub(super) static RULES: &[Rule] = &[
    alignment::ALIGN_PARAMETERS,
    alignment::ALIGN_PSEUDO_COMMENTS,
    alignment::ALIGN_TYPE_EXPRESSIONS,
    case::KEYWORD_CASE,
    indentation::INDENTATION,
    indentation::IN_STATEMENT_INDENTATION,
    indentation::START_AT_TAB,
    line_breaks::EMPTY_LINE_IN_STATEMENT,
    line_breaks::LINE_ONLY_PUNC,
    line_breaks::MAX_ONE_STATEMENT,
    line_breaks::NEWLINE_BETWEEN_METHODS,
    lines::SEVEN_BIT_ASCII,
    lines::CONTAINS_TAB,
    lines::FINAL_NEWLINE,
    lines::LINE_BREAK_STYLE,
    lines::LINE_LENGTH,
    lines::SEQUENTIAL_BLANK,
    lines::WHITESPACE_END,
    parameters::KEEP_SINGLE_PARAMETER_ON_ONE_LINE,
    parameters::LINE_BREAK_MULTIPLE_PARAMETERS,
    parameters::MAX_ONE_METHOD_PARAMETER_PER_LINE,
    spaces::COLON_MISSING_SPACE,
    spaces::DOUBLE_SPACE,
    spaces::SPACE_BEFORE_COLON,
    spaces::SPACE_BEFORE_DOT,
];

/// Every statement that is not a comment or a later part of a chain.
pub(super) fn sentences<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Statement<'a>> + use<'a> {
    let mut continues = false;
    subject
        .code()
        .filter(move |statement| !std::mem::replace(&mut continues, statement.last().kind == TokenKind::Comma))
}

/// The first token after a chain's prefix and colon.
pub(super) fn own_first(statement: Statement<'_>) -> &Token<'_> {
    statement.tokens().get(statement.prefix().len()).unwrap_or(statement.last())
}

/// The white space before a position, back to other text or to the start of the line.
pub(super) fn blanks_before(subject: &Subject, end: Position) -> Span {
    let before = &subject.source[subject.line(end).start.offset as usize..end.offset as usize];
    let count = (before.len() - before.trim_ascii_end().len()) as u32;
    Span { start: Position { offset: end.offset - count, column: end.column - count, ..end }, end }
}

pub(super) fn starts_line(subject: &Subject, at: Position) -> bool {
    blanks_before(subject, at).start.column == 1
}

/// The spaces that come before this column at the start of a line.
pub(super) fn indent(column: u32) -> String {
    " ".repeat((column as usize).saturating_sub(1).min(LONGEST_LINE))
}

/// Moves a token to a column. None if it would touch the text before it, or turn into a `*` comment.
fn move_to(subject: &Subject, token: &Token, column: u32) -> Option<Edit> {
    let blanks = blanks_before(subject, token.start);
    let count = column.checked_sub(blanks.start.column)?;
    (count > 0 || column == 1 && !token.text.starts_with('*')).then(|| Edit::replace(blanks, indent(count + 1)))
}

/// Puts a token on a new line.
pub(super) fn break_before(subject: &Subject, token: &Token, column: u32) -> Edit {
    let column = column.max(1 + u32::from(token.text.starts_with('*')));
    Edit::replace(blanks_before(subject, token.start), format!("\n{}", indent(column)))
}

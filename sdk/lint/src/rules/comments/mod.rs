//! Rules about comments, ABAP Doc and pragmas.

mod doc;
mod remarks;

use adtbox_abap::{StatementKind, Token};

use super::layout::starts_line;
use crate::Rule;
use crate::subject::Subject;

pub(super) static RULES: &[Rule] = &[
    doc::ABAPDOC,
    doc::ABAPDOC_HTML_TAG,
    doc::ABAPDOC_LEADING_AT,
    doc::WRONG_ABAPDOC_POSITION,
    remarks::CHECK_COMMENTS,
    remarks::COMMENTED_CODE,
    remarks::NO_COMMENTS_BETWEEN_METHODS,
    remarks::PRAGMA_STYLE,
];

fn comments<'a>(subject: &Subject<'a>) -> impl Iterator<Item = &'a Token<'a>> {
    subject.statements(StatementKind::Comment).map(|comment| comment.first())
}

/// The comments that have a line to themselves.
fn comment_lines<'a>(subject: &Subject<'a>) -> impl Iterator<Item = &'a Token<'a>> {
    comments(subject).filter(|comment| starts_line(subject, comment.start))
}

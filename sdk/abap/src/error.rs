//! What is wrong with a source, and how sure that is.

use crate::{Release, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    UnclosedLiteral,
    /// A parenthesis, bracket or brace without its partner.
    Unbalanced,
    /// The last statement has no period.
    MissingPeriod,
    UnclosedBlock,
    /// `ENDIF`, `ELSE`, `WHEN` and the like outside their block, or a block where it cannot be.
    Misplaced,
    /// The grammar does not know this statement: a mistake, or a gap in the grammar.
    UnknownStatement,
    /// The grammar does not know this statement, and it has the form of a call of a macro from another file.
    PossibleMacro,
    /// The statement is valid from this release on.
    NeedsRelease(Release),
    /// The statement is valid on premise, but not in ABAP Cloud.
    NotInCloud,
    /// The lines end with CR alone, so the source reads as one line.
    LineEndings,
    /// The source is beyond one of the [`limits`](crate::limits), and was not read.
    LimitExceeded,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// The whole statement, or the token, that is wrong.
    pub span: Span,
    /// The index of the statement, where there is one.
    pub statement: Option<usize>,
    /// Whether every ABAP system rejects this, whatever our grammar lacks and whatever other files define.
    /// Nothing else is a reason to refuse a source.
    pub certain: bool,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, span: Span, message: impl Into<String>) -> Self {
        let certain = matches!(kind, ErrorKind::UnclosedLiteral | ErrorKind::Unbalanced | ErrorKind::MissingPeriod);
        Self { kind, message: message.into(), span, statement: None, certain }
    }

    pub(crate) fn limit(span: Span, limit: usize, what: &str) -> Self {
        Self::new(ErrorKind::LimitExceeded, span, format!("the source exceeds the limit of {limit} {what}"))
    }
}

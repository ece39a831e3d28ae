//! Enough of CDS data definitions for syntax errors and dependencies.

use crate::{Error, Span};

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Definition {
    /// The entity that the source defines or extends.
    pub name: Option<String>,
    /// Every other entity that the source names, in source order.
    pub dependencies: Vec<Dependency>,
    pub errors: Vec<Error>,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Dependency {
    pub name: String,
    pub relation: Relation,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// After `FROM` or `PROJECTION ON`.
    From,
    Join,
    /// The target of an association, also after `REDIRECTED TO`.
    Association,
    Composition,
    /// The entity that `EXTEND` or `ANNOTATE` names.
    Extends,
}

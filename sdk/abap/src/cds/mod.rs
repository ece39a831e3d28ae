//! Enough of CDS data definitions for syntax errors and dependencies.

mod lexer;

pub use lexer::lex;

use crate::keys::Keys;
use crate::lexer::check_line_endings;
use crate::matcher::Matcher;
use crate::{Error, ErrorKind, Release, Span, Token, TokenKind, grammar};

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

/// Reads a data definition or a metadata extension. It reports the first error only, and still finds the names.
///
/// ```
/// let view = adtbox_abap::cds::parse("define view entity ZI_Flight as select from sflight { key carrid }");
/// assert_eq!(view.name.as_deref(), Some("ZI_Flight"));
/// assert_eq!(view.dependencies[0].name, "sflight");
/// ```
pub fn parse(source: &str) -> Definition {
    match lexer::lex(source) {
        Ok(tokens) => {
            Definition { errors: Vec::from_iter(check_line_endings(source).or(check(&tokens).err())), ..names(&tokens) }
        }
        Err(error) => Definition { errors: vec![error], ..Definition::default() },
    }
}

fn check(tokens: &[Token]) -> Result<(), Error> {
    let (mut keys, mut matcher) = (Keys::default(), Matcher::default());
    keys.read(tokens)?;
    if matcher.run(grammar::CDS, &mut keys.keys, Release::default(), &mut Vec::new(), 0) {
        return Ok(());
    }
    let start = crate::Position { offset: 0, line: 1, column: 1 };
    let (span, message) = match tokens.get(matcher.furthest) {
        Some(token) => (token.span(), format!("unknown syntax: did not expect `{}`", token.text)),
        None => (tokens.last().map_or(Span { start, end: start }, Token::span), "the definition ends too early".into()),
    };
    Err(Error::new(ErrorKind::UnknownStatement, span, message))
}

/// The words that lead up to a name: the first, and those that can follow it. No relation means the entity itself.
const LEADS: [(&str, &str, Option<Relation>); 13] = [
    ("from", "(", Some(Relation::From)),
    ("projection", "on", Some(Relation::From)),
    ("hierarchy", "( source", Some(Relation::From)),
    ("join", "(", Some(Relation::Join)),
    ("association", "of to exact one many parent", Some(Relation::Association)),
    ("redirected", "to composition child parent", Some(Relation::Association)),
    ("composition", "of to exact one many", Some(Relation::Composition)),
    ("extend", "view entity abstract custom table", Some(Relation::Extends)),
    ("annotate", "view entity", Some(Relation::Extends)),
    ("view", "entity", None),
    ("entity", "", None),
    ("function", "", None),
    ("define", "root transient view abstract custom table external static entity function hierarchy", None),
];

/// Goes by keywords alone, so that it works on a source with errors.
fn names(tokens: &[Token]) -> Definition {
    let mut definition = Definition::default();
    let mut rest = tokens;
    while let [first, tail @ ..] = rest {
        rest = tail;
        // What follows these is part of a path or an annotation, an alias, or an association that is declared elsewhere.
        if [".", "@", "#", "as", "redefine"].iter().any(|word| first.is(word)) {
            let starts_source = tail.first().is_some_and(|next| next.is("projection"));
            rest = tail.get(usize::from(!starts_source)..).unwrap_or_default();
            continue;
        }
        let Some((_, fillers, relation)) = LEADS.iter().find(|(word, ..)| first.is(word)) else { continue };
        if rest.first().is_some_and(|token| token.kind == TokenKind::BracketOpen) {
            rest = &rest[rest.iter().take(5).position(|token| token.text == "]").map_or(0, |at| at + 1)..];
        }
        let skipped = rest.iter().take_while(|token| fillers.split(' ').any(|word| token.is(word))).count();
        rest = &rest[skipped..];
        let needs_filler = skipped == 0 && !first.is("from") && !first.is("join") && relation.is_some();
        let Some(token) = rest.first().filter(|token| token.kind == TokenKind::Word && !needs_filler) else { continue };
        if let Some(relation) = *relation {
            definition.dependencies.push(Dependency { name: token.text.to_owned(), relation, span: token.span() });
        }
        if matches!(relation, None | Some(Relation::Extends)) {
            definition.name.get_or_insert_with(|| token.text.to_owned());
        }
    }
    definition
}

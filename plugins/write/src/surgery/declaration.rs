//! `METHODS` statements, on their own or as parts of a chain.

use std::ops::Range;

use adtbox_abap::{Block, File, Statement, StatementKind, Token, TokenKind};
use adtbox_sdk::{Error, Result, arguments};

use super::blocks::{self, is_code};
use super::splice::{self, Splice, closed_line, documented_from, indented, opened_line};

const INDENT: &str = "    ";

#[arguments]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    Public,
    Protected,
    Private,
}

impl Visibility {
    fn of(head: Statement) -> Option<Self> {
        match head.kind() {
            StatementKind::PublicSection => Some(Self::Public),
            StatementKind::ProtectedSection => Some(Self::Protected),
            StatementKind::PrivateSection => Some(Self::Private),
            _ => None,
        }
    }

    pub fn as_str(self) -> &'static str {
        ["public", "protected", "private"][self as usize]
    }

    pub fn section(self) -> String {
        format!("{} SECTION", self.as_str().to_uppercase())
    }
}

/// It is read from the tokens alone, so an addition that the grammar lacks does not hide a method.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub statement: Statement<'a>,
    name: &'a Token<'a>,
    additions: &'a [Token<'a>],
    pub visibility: Option<Visibility>,
}

pub fn declarations(definition: Block<'_>) -> impl Iterator<Item = Declaration<'_>> + Clone {
    definition.branches().flat_map(|section| {
        section.body().filter_map(move |statement| Declaration::of(statement, Visibility::of(section.head())))
    })
}

/// Puts a declaration last in a section, where all of the section's types are known.
pub fn add_to_section(source: &str, definition: Block, visibility: Visibility, text: &str) -> Option<Splice> {
    let section = definition.branches().find(|section| Visibility::of(section.head()) == Some(visibility))?;
    let last = section.body().rfind(is_code).unwrap_or(section.head());
    Some(Splice::after(source, last.span().bytes().end, &indented(text, INDENT)))
}

impl<'a> Declaration<'a> {
    fn of(statement: Statement<'a>, visibility: Option<Visibility>) -> Option<Self> {
        let rest = match statement.tokens() {
            _ if statement.kind() == StatementKind::MacroContent => return None,
            [first, rest @ ..] if first.is("METHODS") => rest,
            [class, dash, methods, rest @ ..] if class.is("CLASS") && dash.is("-") && methods.is("METHODS") => rest,
            _ => return None,
        };
        let (name, additions) = rest.split_first().filter(|(name, _)| name.kind == TokenKind::Word)?;
        Some(Self { statement, name, additions, visibility })
    }

    pub fn name(self) -> &'a str {
        self.name.text.trim_start_matches('!')
    }

    pub fn is_named(self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    pub fn is_abstract(self) -> bool {
        self.is_marked("ABSTRACT")
    }

    /// Only the words straight after the name count: a parameter may be called `abstract`.
    fn is_marked(self, word: &str) -> bool {
        let is_mark =
            |token: &&Token| ["ABSTRACT", "FINAL", "FOR", "TESTING", "REDEFINITION"].iter().any(|it| token.is(it));
        self.additions.iter().take_while(is_mark).any(|token| token.is(word))
    }

    /// The parts of its chain before it, nearest first.
    fn earlier(self) -> impl Iterator<Item = Statement<'a>> {
        self.siblings(Statement::previous)
    }

    fn later(self) -> impl Iterator<Item = Statement<'a>> {
        self.siblings(Statement::next)
    }

    fn siblings(self, step: fn(Statement<'a>) -> Option<Statement<'a>>) -> impl Iterator<Item = Statement<'a>> {
        let colon = self.statement.colon();
        let others = std::iter::successors(step(self.statement), move |it| step(*it)).filter(is_code);
        others.take_while(move |it| colon.is_some() && it.colon() == colon)
    }

    fn shares_chain(self) -> bool {
        self.earlier().chain(self.later()).next().is_some()
    }

    /// Without what it shares with others.
    fn range(self) -> Range<usize> {
        if self.shares_chain() { self.statement.own_span() } else { self.statement.span() }.bytes()
    }

    /// The first part of a chain can have its ABAP Doc above the keyword.
    fn doc(self, source: &str) -> Range<usize> {
        let above = |at: usize| documented_from(source, at)..at;
        let own = above(self.range().start);
        if own.is_empty() && self.earlier().next().is_none() { above(self.statement.span().bytes().start) } else { own }
    }

    /// With its ABAP Doc.
    pub fn remove(self, source: &str) -> Vec<Splice> {
        let Range { start, end } = self.range();
        let new_end = self.earlier().next().filter(|_| self.later().next().is_none()).and_then(Statement::terminator);
        let period = new_end.map(|comma| Splice::exact(comma.span().bytes(), "."));
        let chain_doc = Some(self.doc(source)).filter(|doc| doc.end < start).map(|doc| Splice::exact(doc, ""));
        period
            .into_iter()
            .chain(chain_doc)
            .chain([Splice::remove(source, documented_from(source, start)..end)])
            .collect()
    }

    /// As a statement of its own, with the comments that [`Self::remove`] takes along.
    pub fn standalone(self, source: &str) -> String {
        let Range { start, end } = self.range();
        let comment_end = opened_line(source, start).and(closed_line(source, end)).unwrap_or(end);
        let doc_start = documented_from(source, start);
        if !self.shares_chain() {
            return source[opened_line(source, doc_start).unwrap_or(doc_start)..comment_end].to_owned();
        }
        let doc: String =
            source[self.doc(source)].trim().lines().map(|it| format!("{INDENT}{}\n", it.trim())).collect();
        let prefix = match self.statement.prefix() {
            [first, rest @ ..] => &source[first.span().to(rest.last().unwrap_or(first).span()).bytes()],
            [] => "",
        };
        let code_end = self.statement.terminator().map_or(end, |it| it.span().bytes().start);
        format!("{doc}{INDENT}{prefix} {}.{}", &source[start..code_end], &source[end..comment_end])
    }

    /// The old ABAP Doc stays, unless the clause brings its own.
    pub fn replace(self, source: &str, clause: &Clause) -> Vec<Splice> {
        let Range { start, end } = self.range();
        let doc_start = documented_from(source, start);
        if !self.shares_chain() {
            let indent = opened_line(source, start).map_or(INDENT, |line| &source[line..start]);
            let start = if clause.has_doc() { doc_start } else { start };
            return vec![Splice::lines(source, start..end, &indented(&clause.text, indent))];
        }
        let keeps_keyword = self.statement.first().is("METHODS") != clause.is_static;
        if let Some((part, terminator)) = clause.as_part().zip(self.statement.terminator()).filter(|_| keeps_keyword) {
            return vec![Splice::exact(start..terminator.span().bytes().start, part)];
        }
        // The chain cannot hold it, so it follows the chain.
        let old_doc = source[self.doc(source)].trim().lines().filter(|_| !clause.has_doc());
        let doc: String = old_doc.map(|line| format!("{INDENT}{}\n", line.trim())).collect();
        let last = self.later().last().or(self.earlier().next()).unwrap_or(self.statement);
        let mut splices = self.remove(source);
        splices.push(Splice::after(source, last.span().bytes().end, &(doc + &indented(&clause.text, INDENT))));
        splices
    }
}

/// The one `METHODS` statement that a caller gave.
pub struct Clause {
    pub text: String,
    pub name: String,
    pub is_abstract: bool,
    pub is_redefinition: bool,
    is_static: bool,
    /// From the name to just before the period.
    part: Range<usize>,
}

impl Clause {
    /// A missing last period is added, and `ABSTRACT` if it is wanted. `argument` names the text in an error.
    pub fn parse(argument: &str, given: &str, wants_abstract: bool) -> Result<Self> {
        let invalid = || {
            Error::invalid_argument(format!(
                "`{argument}` must be the METHODS or CLASS-METHODS statement of one method"
            ))
            .with_hint("as in `METHODS greet IMPORTING name TYPE string.`")
        };
        let given = blocks::fragment(given);
        let file = blocks::parse(&given)?;
        let declaration = sole_declaration(&file).ok_or_else(invalid)?;
        let add = |after: &Token, text| Splice::exact(after.end().offset as usize..after.end().offset as usize, text);
        let mark = (wants_abstract && !declaration.is_abstract()).then(|| add(declaration.name, " ABSTRACT"));
        let last = file.tokens().iter().rfind(|token| token.kind != TokenKind::Comment);
        let period = last.filter(|_| declaration.statement.terminator().is_none()).map(|last| add(last, "."));

        let text = splice::apply(&given, mark.into_iter().chain(period));
        let file = blocks::parse(&text)?;
        let declaration = sole_declaration(&file).ok_or_else(invalid)?;
        let period =
            declaration.statement.terminator().filter(|it| it.kind == TokenKind::Period).ok_or_else(invalid)?;
        Ok(Self {
            name: declaration.name().to_owned(),
            is_abstract: declaration.is_abstract(),
            is_redefinition: declaration.is_marked("REDEFINITION"),
            is_static: !declaration.statement.first().is("METHODS"),
            part: declaration.name.span().bytes().start..period.span().bytes().start,
            text: text.clone(),
        })
    }

    fn has_doc(&self) -> bool {
        self.text[..self.part.start].contains("\"!")
    }

    /// What follows the keyword, unless comments around it would be lost.
    fn as_part(&self) -> Option<&str> {
        let has_comments = self.text[..self.part.start].contains(['"', '*']) || self.text[self.part.end..] != *".";
        (!has_comments).then(|| &self.text[self.part.clone()])
    }
}

fn sole_declaration<'a>(file: &'a File) -> Option<Declaration<'a>> {
    let mut statements = file.statements().filter(is_code);
    Declaration::of(statements.next().filter(|_| statements.next().is_none())?, None)
}

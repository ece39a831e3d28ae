//! One statement, with its chain expanded.

use std::ops::Range;

use crate::node::{own_tokens, siblings, write_tree};
use crate::token::{find_phrase, join, span_of, spells};
use crate::{Block, File, Node, NodeKind, Span, StatementKind, Token};

#[derive(Debug, Clone)]
pub(crate) struct StatementData {
    pub kind: StatementKind,
    /// Indexes into `File::code`.
    pub tokens: Range<u32>,
    /// How many of the tokens come before the colon.
    pub prefix: u32,
    /// Indexes into `File::tokens`.
    pub colon: Option<u32>,
    pub terminator: Option<u32>,
    pub pragmas: Range<u32>,
    pub nodes: Range<u32>,
    pub block: Option<u32>,
}

/// A statement, a comment, or one part of a chain: `DATA: a, b.` is the statements `DATA a` and `DATA b`.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub(crate) file: &'a File<'a>,
    pub(crate) index: u32,
}

impl<'a> Statement<'a> {
    fn data(self) -> &'a StatementData {
        &self.file.statements[self.index as usize]
    }

    /// The place in [`File::statements`].
    pub fn index(self) -> usize {
        self.index as usize
    }

    pub fn kind(self) -> StatementKind {
        self.data().kind
    }

    /// The code, starting with the chain's prefix: no colon, terminator, pragmas or comments.
    /// A comment has its one token, and an empty statement has none.
    pub fn tokens(self) -> &'a [Token<'a>] {
        self.file.code(&self.data().tokens)
    }

    /// The tokens that belong to no node.
    pub fn own_tokens(self) -> impl Iterator<Item = &'a Token<'a>> {
        own_tokens(self.file, self.data().tokens.clone(), self.children())
    }

    /// The tokens before the colon, which all parts of a chain share.
    pub fn prefix(self) -> &'a [Token<'a>] {
        &self.tokens()[..self.data().prefix as usize]
    }

    pub fn colon(self) -> Option<&'a Token<'a>> {
        self.data().colon.map(|index| &self.file.tokens[index as usize])
    }

    /// The period, or the comma in a chain.
    pub fn terminator(self) -> Option<&'a Token<'a>> {
        self.data().terminator.map(|index| &self.file.tokens[index as usize])
    }

    pub fn pragmas(self) -> &'a [Token<'a>] {
        &self.file.pragmas[self.data().pragmas.start as usize..self.data().pragmas.end as usize]
    }

    /// The first token; for an empty statement, its terminator.
    pub fn first(self) -> &'a Token<'a> {
        self.tokens().first().or(self.terminator()).expect("a statement has a token or a terminator")
    }

    /// The terminator, or the last token if there is none.
    pub fn last(self) -> &'a Token<'a> {
        self.terminator().or(self.tokens().last()).expect("a statement has a token or a terminator")
    }

    /// From the first token, which in a chain is the prefix, to the terminator.
    pub fn span(self) -> Span {
        self.first().span().to(self.last().span())
    }

    /// Like [`span`](Self::span), but without a chain's prefix.
    pub fn own_span(self) -> Span {
        match &self.tokens()[self.data().prefix as usize..] {
            [] => self.last().span(),
            own => span_of(own).to(self.last().span()),
        }
    }

    /// The tokens as one line, with one space wherever the source has white space.
    pub fn text(self) -> String {
        join(self.tokens())
    }

    /// Whether the statement starts with these keywords, such as `CALL METHOD` or `CLASS-METHODS`.
    pub fn starts_with(self, phrase: &str) -> bool {
        spells(self.tokens(), phrase).is_some()
    }

    /// Whether these keywords, such as `WITH HEADER LINE`, follow each other anywhere in the statement.
    pub fn has(self, phrase: &str) -> bool {
        self.phrase(phrase).is_some()
    }

    /// The tokens of the first place where these keywords follow each other.
    pub fn phrase(self, phrase: &str) -> Option<&'a [Token<'a>]> {
        find_phrase(self.tokens(), phrase)
    }

    /// The name that the statement defines, or the method that `METHOD` implements.
    pub fn name(self) -> Option<Node<'a>> {
        self.children().find(|node| matches!(node.kind(), NodeKind::DefinitionName | NodeKind::MethodName))
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        siblings(self.file, self.data().nodes.clone())
    }

    /// Every node, in source order, parents first.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.data().nodes.clone().map(move |index| Node { file: self.file, index })
    }

    /// The first child of this kind.
    pub fn child(self, kind: NodeKind) -> Option<Node<'a>> {
        self.children().find(|node| node.kind() == kind)
    }

    /// The first descendant of this kind.
    pub fn find(self, kind: NodeKind) -> Option<Node<'a>> {
        self.find_all(kind).next()
    }

    /// Every descendant of this kind, also those inside each other.
    pub fn find_all(self, kind: NodeKind) -> impl Iterator<Item = Node<'a>> + Clone {
        self.descendants().filter(move |node| node.kind() == kind)
    }

    /// The innermost block that holds this statement, or that it opens, divides or closes.
    pub fn block(self) -> Option<Block<'a>> {
        self.data().block.map(|index| Block { file: self.file, index })
    }

    /// The next statement, which may be a comment.
    pub fn next(self) -> Option<Self> {
        self.file.statement(self.index() + 1)
    }

    /// The previous statement, which may be a comment.
    pub fn previous(self) -> Option<Self> {
        self.file.statement(self.index().checked_sub(1)?)
    }
}

impl PartialEq for Statement<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

/// Shows the tree, as in `Clear(CLEAR Target(FieldChain(Field(a))))`.
impl std::fmt::Debug for Statement<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:?}", self.kind())?;
        write_tree(f, self.own_tokens(), self.children())
    }
}

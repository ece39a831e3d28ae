//! The tree inside a statement.

use std::ops::Range;

use crate::token::{find_phrase, join, span_of};
use crate::{File, NodeKind, Span, Token};

/// Nodes are stored parents first, so a node's descendants follow it directly.
#[derive(Debug, Clone)]
pub(crate) struct NodeData {
    pub kind: NodeKind,
    /// Indexes into `File::code`.
    pub tokens: Range<u32>,
    /// The index just past the last descendant.
    pub end: u32,
    pub parent: Option<u32>,
}

/// A named part of a statement. It has at least one token.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) file: &'a File<'a>,
    pub(crate) index: u32,
}

impl<'a> Node<'a> {
    fn data(self) -> &'a NodeData {
        &self.file.nodes[self.index as usize]
    }

    pub fn kind(self) -> NodeKind {
        self.data().kind
    }

    /// All tokens, those of descendants included.
    pub fn tokens(self) -> &'a [Token<'a>] {
        self.file.code(&self.data().tokens)
    }

    /// The tokens that belong to no child.
    pub fn own_tokens(self) -> impl Iterator<Item = &'a Token<'a>> {
        own_tokens(self.file, self.data().tokens.clone(), self.children())
    }

    pub fn first(self) -> &'a Token<'a> {
        &self.file.code[self.data().tokens.start as usize]
    }

    pub fn last(self) -> &'a Token<'a> {
        &self.file.code[self.data().tokens.end as usize - 1]
    }

    pub fn span(self) -> Span {
        span_of(self.tokens())
    }

    /// The tokens as one line, with one space wherever the source has white space.
    pub fn text(self) -> String {
        join(self.tokens())
    }

    /// Whether these keywords, such as `IS NOT INITIAL`, follow each other anywhere in the node.
    pub fn has(self, phrase: &str) -> bool {
        find_phrase(self.tokens(), phrase).is_some()
    }

    /// The node around this one; none directly below the statement.
    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|index| Self { index, ..self })
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        siblings(self.file, self.index + 1..self.data().end)
    }

    /// Every node below this one, in source order, parents first.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> + Clone {
        (self.index + 1..self.data().end).map(move |index| Self { index, ..self })
    }

    /// The first child of this kind.
    pub fn child(self, kind: NodeKind) -> Option<Self> {
        self.children().find(|node| node.kind() == kind)
    }

    /// The first descendant of this kind.
    pub fn find(self, kind: NodeKind) -> Option<Self> {
        self.find_all(kind).next()
    }

    /// Every descendant of this kind, also those inside each other.
    pub fn find_all(self, kind: NodeKind) -> impl Iterator<Item = Node<'a>> + Clone {
        self.descendants().filter(move |node| node.kind() == kind)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

/// Shows the tree, as in `Source(Constant(1) Operator(+) Constant(2))`.
impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:?}", self.kind())?;
        write_tree(f, self.own_tokens(), self.children())
    }
}

pub(crate) fn write_tree<'a>(
    f: &mut std::fmt::Formatter,
    tokens: impl Iterator<Item = &'a Token<'a>>,
    children: impl Iterator<Item = Node<'a>>,
) -> std::fmt::Result {
    let mut parts: Vec<_> = tokens.map(|token| (token.start, token.text.to_owned())).collect();
    parts.extend(children.map(|child| (child.first().start, format!("{child:?}"))));
    parts.sort();
    write!(f, "({})", parts.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(" "))
}

pub(crate) fn siblings<'a>(file: &'a File<'a>, mut nodes: Range<u32>) -> impl Iterator<Item = Node<'a>> + Clone {
    std::iter::from_fn(move || {
        let node = Node { file, index: nodes.next()? };
        nodes.start = node.data().end;
        Some(node)
    })
}

pub(crate) fn own_tokens<'a>(
    file: &'a File<'a>,
    mut tokens: Range<u32>,
    children: impl Iterator<Item = Node<'a>>,
) -> impl Iterator<Item = &'a Token<'a>> {
    let mut children = children.peekable();
    std::iter::from_fn(move || {
        while let Some(child) = children.next_if(|child| child.data().tokens.start == tokens.start) {
            tokens.start = child.data().tokens.end;
        }
        tokens.next().map(|index| &file.code[index as usize])
    })
}

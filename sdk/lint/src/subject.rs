//! The file that the rules look at, with indexes that they share.

use std::cell::OnceCell;
use std::ops::Range;

use adtbox_abap::{File, Node, NodeKind, Outline, Position, Span, Statement, StatementKind, Token};

use crate::Release;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    Abap,
    Cds,
}

impl Language {
    /// Tells the language from the end of a file name, in any letter case.
    pub fn of(file_name: &str) -> Option<Self> {
        match file_name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "abap" => Some(Self::Abap),
            "asddls" => Some(Self::Cds),
            _ => None,
        }
    }
}

/// A line without its ending, and without the BOM.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    pub text: &'a str,
    pub start: Position,
}

impl Line<'_> {
    pub fn at(self, byte: usize) -> Position {
        let column = 1 + width(&self.text[..byte]) as u32;
        Position { offset: self.start.offset + byte as u32, line: self.start.line, column }
    }

    pub fn end(self) -> Position {
        self.at(self.text.len())
    }

    pub fn part(self, bytes: Range<usize>) -> Span {
        Span { start: self.at(bytes.start), end: self.at(bytes.end) }
    }

    pub fn span(self) -> Span {
        self.part(0..self.text.len())
    }

    pub fn is_blank(self) -> bool {
        self.text.trim_ascii_start().is_empty()
    }
}

/// The columns that a text takes.
pub(crate) fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

pub(crate) struct Subject<'a> {
    pub source: &'a str,
    /// Empty for CDS.
    pub file: &'a File<'a>,
    pub release: Release,
    /// In lower case, from the file name: `/ns/cl_a` for `#ns#cl_a.clas.testclasses.abap`.
    pub object_name: String,
    /// In lower case: `clas`. Empty if the file name has none.
    pub object_type: String,
    /// In lower case: `testclasses`. Empty for an object's main file.
    pub include: String,
    /// After a final line ending comes one more line, which is empty.
    pub lines: Vec<Line<'a>>,
    by_kind: Vec<Vec<Statement<'a>>>,
    nodes: OnceCell<Vec<Vec<(Statement<'a>, Node<'a>)>>>,
    outline: OnceCell<Outline>,
}

impl<'a> Subject<'a> {
    pub fn new(path: &str, source: &'a str, file: &'a File<'a>, release: Release) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
        let mut parts = name.rsplit_once('.').map_or("", |(stem, _)| stem).splitn(3, '.');
        let mut part = || parts.next().unwrap_or_default().replace("%23", "/").replace(['#', '(', ')'], "/");
        Self {
            source,
            file,
            release,
            object_name: part(),
            object_type: part(),
            include: part(),
            lines: lines(source),
            by_kind: group(file.statements().map(|statement| (statement.kind() as usize, statement))),
            nodes: OnceCell::new(),
            outline: OnceCell::new(),
        }
    }

    /// The statements of one kind, without a pass over the others.
    pub fn statements(&self, kind: StatementKind) -> impl Iterator<Item = Statement<'a>> + Clone {
        self.by_kind.get(kind as usize).into_iter().flatten().copied()
    }

    /// The statements of several kinds, kind by kind.
    pub fn statements_of(&self, kinds: &[StatementKind]) -> impl Iterator<Item = Statement<'a>> + Clone {
        kinds.iter().flat_map(|kind| self.statements(*kind))
    }

    /// Every statement that is not a comment.
    pub fn code(&self) -> impl DoubleEndedIterator<Item = Statement<'a>> + Clone + use<'a> {
        self.file.statements().filter(|statement| statement.kind() != StatementKind::Comment)
    }

    /// The nodes of one kind at any depth, each with its statement.
    pub fn nodes(&self, kind: NodeKind) -> impl Iterator<Item = (Statement<'a>, Node<'a>)> + Clone {
        let of = |statement: Statement<'a>| {
            statement.descendants().map(move |node| (node.kind() as usize, (statement, node)))
        };
        let index = self.nodes.get_or_init(|| group(self.file.statements().flat_map(of)));
        index.get(kind as usize).into_iter().flatten().copied()
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| self.file.outline())
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.source.get(span.bytes()).unwrap_or_default()
    }

    /// The line of a position.
    pub fn line(&self, at: Position) -> Line<'a> {
        self.lines[at.line as usize - 1]
    }

    /// The tokens that start in these bytes, with comments, pragmas and punctuation.
    pub fn tokens_in(&self, bytes: Range<usize>) -> &'a [Token<'a>] {
        let tokens = self.file.tokens();
        let rest = &tokens[tokens.partition_point(|token| (token.start.offset as usize) < bytes.start)..];
        &rest[..rest.partition_point(|token| (token.start.offset as usize) < bytes.end)]
    }

    /// The token of the file that comes just before this one.
    pub fn before(&self, token: &Token) -> Option<&'a Token<'a>> {
        self.tokens_in(0..token.start.offset as usize).last()
    }

    /// The token of the file that comes just after this one.
    pub fn after(&self, token: &Token) -> Option<&'a Token<'a>> {
        self.tokens_in(token.start.offset as usize + 1..usize::MAX).first()
    }

    /// Whether this is the main file of a global class or interface.
    pub fn is_global_source(&self) -> bool {
        matches!(self.object_type.as_str(), "clas" | "intf") && self.include.is_empty()
    }

    /// Whether the file belongs to a global exception class, whose layout SAP generates.
    pub fn is_exception_class(&self) -> bool {
        let is_exception = |name: &str| {
            let bare = name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase();
            bare.starts_with("cx_") || bare.get(1..).is_some_and(|rest| rest.starts_with("cx_"))
        };
        match (self.object_type.as_str(), self.statements(StatementKind::ClassDefinition).next()) {
            ("clas", Some(definition)) if self.include.is_empty() => {
                definition.find(NodeKind::SuperClass).is_some_and(|parent| is_exception(parent.last().text))
            }
            ("clas", _) => is_exception(&self.object_name),
            _ => false,
        }
    }

    /// Whether every block is closed and in its place. Rules that follow the nesting need this.
    pub fn is_well_nested(&self) -> bool {
        !self.file.errors().iter().any(|error| crate::rules::is_about_nesting(error.kind))
    }
}

fn lines(source: &str) -> Vec<Line<'_>> {
    let text = source.strip_prefix('\u{feff}').unwrap_or(source);
    let mut offset = source.len() - text.len();
    let numbered = text.split('\n').zip(1..).map(|(text, line)| {
        let start = Position { offset: offset as u32, line, column: 1 };
        offset += text.len() + 1;
        Line { text: text.trim_end_matches('\r'), start }
    });
    numbered.collect()
}

fn group<T>(items: impl Iterator<Item = (usize, T)>) -> Vec<Vec<T>> {
    let mut groups = Vec::new();
    for (key, item) in items {
        if groups.len() <= key {
            groups.resize_with(key + 1, Vec::new);
        }
        groups[key].push(item);
    }
    groups
}

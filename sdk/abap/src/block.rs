//! Blocks of statements, and their branches.

use std::ops::Range;

use crate::{File, Span, Statement};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockKind {
    /// Its branches are the sections.
    ClassDefinition,
    ClassImplementation,
    Interface,
    Method,
    Form,
    Function,
    Module,
    /// `START-OF-SELECTION` and the like. It has no closer, and ends before the next event or procedure.
    Event,
    Define,
    If,
    /// Also `CASE TYPE OF`. Its first branch is the one before the first `WHEN`.
    Case,
    Do,
    While,
    Loop,
    Select,
    With,
    Provide,
    At,
    Try,
    CatchSystemExceptions,
    OnChange,
    ExecSql,
    Enhancement,
    EnhancementSection,
    TestSeam,
    TestInjection,
    /// `TYPES BEGIN OF`
    Types,
    Enum,
    Mesh,
    /// `DATA BEGIN OF`
    Data,
    ClassData,
    Constants,
    Statics,
}

#[derive(Debug, Clone)]
pub(crate) struct BlockData {
    pub kind: BlockKind,
    /// From the opener to the closer.
    pub statements: Range<u32>,
    /// The statements that start the second and later branches.
    pub dividers: Vec<u32>,
    pub closed: bool,
    pub parent: Option<u32>,
}

/// The statements from an opener, such as `IF`, to its closer.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub(crate) file: &'a File<'a>,
    pub(crate) index: u32,
}

/// A part of a block: its opener, or `ELSE`, `WHEN`, `CATCH`, `PUBLIC SECTION` and the like, with what follows.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    head: Statement<'a>,
    end: u32,
}

/// What a file or a branch holds directly.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Statement(Statement<'a>),
    Block(Block<'a>),
}

impl<'a> Block<'a> {
    fn data(self) -> &'a BlockData {
        &self.file.blocks[self.index as usize]
    }

    fn body_end(self) -> u32 {
        self.data().statements.end - u32::from(self.data().closed)
    }

    pub fn kind(self) -> BlockKind {
        self.data().kind
    }

    pub fn opener(self) -> Statement<'a> {
        Statement { file: self.file, index: self.data().statements.start }
    }

    /// None for an event block, and for a block that is not closed.
    pub fn closer(self) -> Option<Statement<'a>> {
        self.data().closed.then(|| Statement { file: self.file, index: self.body_end() })
    }

    /// From the opener to the end of the last statement.
    pub fn span(self) -> Span {
        self.opener().span().to(Statement { file: self.file, index: self.data().statements.end - 1 }.span())
    }

    /// Every statement between the opener and the closer, at any depth.
    pub fn body(self) -> impl DoubleEndedIterator<Item = Statement<'a>> + ExactSizeIterator + Clone {
        self.file.statements_in(self.data().statements.start + 1..self.body_end())
    }

    /// The branches. There is at least one, whose head is the opener.
    pub fn branches(self) -> impl Iterator<Item = Branch<'a>> + Clone {
        let dividers = self.data().dividers.iter().copied();
        let heads = [self.data().statements.start].into_iter().chain(dividers.clone());
        let ends = dividers.chain([self.body_end()]);
        heads.zip(ends).map(move |(index, end)| Branch { head: Statement { file: self.file, index }, end })
    }

    /// What all branches hold directly, without their heads.
    pub fn items(self) -> impl Iterator<Item = Item<'a>> + Clone {
        self.branches().flat_map(Branch::items)
    }

    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|index| Self { index, ..self })
    }

    /// The blocks around this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Block<'a>> + Clone {
        std::iter::successors(self.parent(), |block| block.parent())
    }
}

impl PartialEq for Block<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Branch<'a> {
    pub fn head(self) -> Statement<'a> {
        self.head
    }

    /// Every statement after the head, at any depth.
    pub fn body(self) -> impl DoubleEndedIterator<Item = Statement<'a>> + ExactSizeIterator + Clone {
        self.head.file.statements_in(self.head.index + 1..self.end)
    }

    /// The statements, comments included, and the blocks directly after the head.
    pub fn items(self) -> impl Iterator<Item = Item<'a>> + Clone {
        items(self.head.file, self.head.index + 1..self.end)
    }
}

pub(crate) fn items<'a>(file: &'a File<'a>, mut statements: Range<u32>) -> impl Iterator<Item = Item<'a>> + Clone {
    std::iter::from_fn(move || {
        let statement = Statement { file, index: statements.next()? };
        Some(match statement.block().filter(|block| block.opener() == statement) {
            Some(block) => {
                statements.start = block.data().statements.end;
                Item::Block(block)
            }
            None => Item::Statement(statement),
        })
    })
}

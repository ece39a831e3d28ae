//! A parsed source.

use std::ops::Range;

use crate::block::{BlockData, items};
use crate::node::NodeData;
use crate::statement::StatementData;
use crate::{Block, Error, Item, Outline, Release, Statement, Token};

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub release: Release,
    /// The names of macros that other files define, in any letter case.
    pub macros: Vec<String>,
}

/// The tokens, statements and blocks of one source.
#[derive(Default)]
pub struct File<'a> {
    pub(crate) source: &'a str,
    pub(crate) tokens: Vec<Token<'a>>,
    /// The tokens of each statement in turn. A chain's prefix is repeated, as each part may read it differently.
    pub(crate) code: Vec<Token<'a>>,
    pub(crate) pragmas: Vec<Token<'a>>,
    pub(crate) statements: Vec<StatementData>,
    pub(crate) nodes: Vec<NodeData>,
    pub(crate) blocks: Vec<BlockData>,
    pub(crate) errors: Vec<Error>,
}

/// Parses ABAP source. Beyond a [limit](crate::limits), the file is empty but for that error.
pub fn parse<'a>(source: &'a str, options: &Options) -> File<'a> {
    read(source, options).unwrap_or_else(|limit| File { source, errors: vec![limit], ..File::default() })
}

fn read<'a>(source: &'a str, options: &Options) -> Result<File<'a>, Error> {
    let mut file = File { source, tokens: crate::lex(source)?, ..File::default() };
    file.errors.extend(crate::lexer::check_line_endings(source));
    crate::split::split(&mut file)?;
    crate::classify::classify(&mut file, options)?;
    crate::structure::build(&mut file)?;
    file.errors.sort_by_key(|error| error.span.start);
    Ok(file)
}

impl<'a> File<'a> {
    pub fn source(&self) -> &'a str {
        self.source
    }

    /// Every token in source order, with comments, pragmas and punctuation. None is marked as a keyword.
    pub fn tokens(&self) -> &[Token<'a>] {
        &self.tokens
    }

    /// Every statement and comment, in the order in which they end.
    pub fn statements(&'a self) -> impl DoubleEndedIterator<Item = Statement<'a>> + ExactSizeIterator + Clone {
        self.statements_in(0..self.statements.len() as u32)
    }

    pub fn statement(&'a self, index: usize) -> Option<Statement<'a>> {
        (index < self.statements.len()).then_some(Statement { file: self, index: index as u32 })
    }

    /// Every block at any depth, in the order in which they open.
    pub fn blocks(&'a self) -> impl DoubleEndedIterator<Item = Block<'a>> + ExactSizeIterator + Clone {
        (0..self.blocks.len() as u32).map(|index| Block { file: self, index })
    }

    /// The statements and blocks that are in no block.
    pub fn items(&'a self) -> impl Iterator<Item = Item<'a>> + Clone {
        items(self, 0..self.statements.len() as u32)
    }

    /// The errors in source order.
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    /// Collects the classes, methods and routines. Each call does the work again.
    pub fn outline(&self) -> Outline {
        crate::outliner::outline(self)
    }

    pub(crate) fn code(&self, range: &Range<u32>) -> &[Token<'a>] {
        &self.code[range.start as usize..range.end as usize]
    }

    pub(crate) fn statements_in(
        &'a self,
        range: Range<u32>,
    ) -> impl DoubleEndedIterator<Item = Statement<'a>> + ExactSizeIterator + Clone {
        range.map(|index| Statement { file: self, index })
    }
}

//! Builds the blocks, and recovers from missing and stray closers.

use crate::block::BlockData;
use crate::limits::MAX_NESTING;
use crate::roles::{Role, role, words};
use crate::token::first_word;
use crate::{BlockKind, Error, ErrorKind, File, Statement, StatementKind};

pub(crate) fn build(file: &mut File) -> Result<(), Error> {
    let mut builder =
        Builder { file, blocks: Vec::new(), open: Vec::new(), errors: Vec::new(), unknown_queries: 0, blamed: None };
    let owners = file.statements().map(|statement| builder.add(statement)).collect::<Result<Vec<_>, _>>()?;
    builder.abandon(0, file.statements.len() as u32);
    let Builder { blocks, mut errors, .. } = builder;
    for (statement, owner) in file.statements.iter_mut().zip(owners) {
        statement.block = owner;
        if statement.kind == StatementKind::Type && owner.is_some_and(|at| blocks[at as usize].kind == BlockKind::Enum)
        {
            statement.kind = StatementKind::TypeEnum;
        }
    }
    file.blocks = blocks;
    if !errors.is_empty() {
        crate::doubt::weigh(file, &mut errors);
        file.errors.append(&mut errors);
    }
    Ok(())
}

struct Builder<'a> {
    file: &'a File<'a>,
    blocks: Vec<BlockData>,
    /// Indexes into `blocks`, outermost first.
    open: Vec<u32>,
    errors: Vec<Error>,
    /// Queries that the grammar does not know, each of which may be a loop.
    unknown_queries: usize,
    /// The latest block that held a misplaced statement.
    blamed: Option<u32>,
}

impl Builder<'_> {
    /// Returns the statement's block.
    fn add(&mut self, statement: Statement) -> Result<Option<u32>, Error> {
        if statement.kind() == StatementKind::Unknown
            && ["SELECT", "WITH"].iter().any(|word| statement.first().is(word))
        {
            self.unknown_queries += 1;
        }
        match role(statement) {
            Some(Role::Closes(kind @ (BlockKind::Select | BlockKind::With)))
                if self.unknown_queries > 0 && self.open.last().is_none_or(|at| self.kind(*at) != kind) =>
            {
                self.unknown_queries -= 1;
            }
            Some(Role::Opens(kind)) => self.open(kind, statement)?,
            Some(Role::Divides(kind)) => self.divide(kind, statement),
            Some(Role::Closes(kind)) => {
                if let Some(index) = self.reach(kind, statement) {
                    self.open.pop();
                    let block = &mut self.blocks[index as usize];
                    (block.statements.end, block.closed) = (statement.index + 1, true);
                    return Ok(Some(index));
                }
            }
            None => self.place(statement),
        }
        Ok(self.open.last().copied())
    }

    fn open(&mut self, kind: BlockKind, statement: Statement) -> Result<(), Error> {
        use BlockKind::*;
        let outer = |wanted: &[BlockKind]| self.open.iter().rposition(|at| wanted.contains(&self.kind(*at)));
        match kind {
            Method => match outer(&[ClassImplementation, Enhancement]) {
                Some(depth) => self.abandon(depth + 1, statement.index),
                None => self.abandon(0, statement.index),
            },
            ClassDefinition | ClassImplementation | Interface | Form | Function | Module | Event => {
                let depth = outer(&[Enhancement, EnhancementSection]).map_or(0, |depth| depth + 1);
                self.abandon(depth, statement.index);
            }
            Define => self.abandon(outer(&[Define]).unwrap_or(self.open.len()), statement.index),
            _ => self.place(statement),
        }
        if self.open.len() == MAX_NESTING {
            return Err(Error::limit(statement.span(), MAX_NESTING, "nested blocks"));
        }
        let (statements, parent) = (statement.index..statement.index + 1, self.open.last().copied());
        self.open.push(self.blocks.len() as u32);
        self.blocks.push(BlockData { kind, statements, dividers: Vec::new(), closed: false, parent });
        Ok(())
    }

    /// Reports the first statement that a class or a procedure cannot hold directly.
    fn place(&mut self, statement: Statement) {
        use {BlockKind::*, StatementKind as S};
        let Some(&index) = self.open.last().filter(|index| self.blamed != Some(**index)) else { return };
        let (block, kind) = (self.kind(index), statement.kind());
        let message = match block {
            ClassDefinition | Interface if kind.is_executable() => "cannot be in a definition",
            ClassImplementation if kind.is_executable() => "is outside every method",
            ClassImplementation | Method | Form | Function
                if matches!(kind, S::Methods | S::Interfaces | S::Aliases) =>
            {
                "belongs in the definition of a class or an interface"
            }
            _ => return,
        };
        self.blamed = Some(index);
        self.report(ErrorKind::Misplaced, statement, block, format!("this statement {message}"));
    }

    fn divide(&mut self, kind: BlockKind, statement: Statement) {
        let in_on_change = self.open.last().is_some_and(|at| self.kind(*at) == BlockKind::OnChange);
        let kind = if in_on_change && kind == BlockKind::If { BlockKind::OnChange } else { kind };
        // The sections of a global class are also sources of their own.
        if kind == BlockKind::ClassDefinition && self.open.is_empty() {
            return;
        }
        let Some(index) = self.reach(kind, statement) else { return };
        let dividers = &mut self.blocks[index as usize].dividers;
        let previous = dividers.last().map(|index| Statement { file: self.file, index: *index });
        dividers.push(statement.index);
        if let Some(last) = previous.filter(|it| matches!(it.kind(), StatementKind::Else | StatementKind::Cleanup)) {
            let message = format!("{} cannot follow {}", head(statement), head(last));
            self.report(ErrorKind::Misplaced, statement, kind, message);
        }
    }

    /// Makes the nearest block of this kind the innermost one, or reports that there is none.
    fn reach(&mut self, kind: BlockKind, statement: Statement) -> Option<u32> {
        let ends_class = statement.first().is("ENDCLASS");
        let fits = |open| open == kind || ends_class && open == BlockKind::ClassImplementation;
        let Some(depth) = self.open.iter().rposition(|at| fits(self.kind(*at))) else {
            self.report(ErrorKind::Misplaced, statement, kind, format!("{} has no {}", head(statement), words(kind).0));
            return None;
        };
        self.abandon(depth + 1, statement.index);
        Some(self.open[depth])
    }

    /// Ends all open blocks but the outer `depth` before a statement.
    fn abandon(&mut self, depth: usize, before: u32) {
        while self.open.len() > depth
            && let Some(index) = self.open.pop()
        {
            let block = &mut self.blocks[index as usize];
            block.statements.end = before;
            let (kind, opener) = (block.kind, Statement { file: self.file, index: block.statements.start });
            if kind != BlockKind::Event {
                let (first, last) = words(kind);
                self.report(ErrorKind::UnclosedBlock, opener, kind, format!("{first} has no {last}"));
            }
        }
    }

    fn report(&mut self, kind: ErrorKind, statement: Statement, block: BlockKind, message: String) {
        // Whether a query is a loop can depend on the dictionary.
        let certain = !matches!(block, BlockKind::Select | BlockKind::With);
        let error = Error::new(kind, statement.span(), message);
        self.errors.push(Error { statement: Some(statement.index()), certain, ..error });
    }

    fn kind(&self, block: u32) -> BlockKind {
        self.blocks[block as usize].kind
    }
}

fn head(statement: Statement) -> String {
    match role(statement) {
        Some(Role::Closes(kind)) => words(kind).1.to_owned(),
        _ => first_word(statement.tokens()).to_ascii_uppercase(),
    }
}

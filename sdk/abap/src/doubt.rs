//! Decides which errors in the block structure are certain.

use crate::roles::{Role, guess};
use crate::{Block, BlockKind, Error, File, Statement, StatementKind};

/// Takes the certainty from errors that a macro, an include or a statement that we do not know could explain.
pub(crate) fn weigh(file: &File, errors: &mut Vec<Error>) {
    use StatementKind::*;
    let has = |kinds: &[StatementKind]| file.statements().any(|statement| kinds.contains(&statement.kind()));
    if file.macro_that_hides_blocks().is_some() {
        return errors.clear();
    }
    // How many statements before each one may hide an opener or a closer.
    let mut hiding = vec![0];
    for statement in file.statements() {
        hiding.push(hiding[statement.index()] + u32::from(matches!(statement.kind(), Unknown | MacroCall | Include)));
    }
    let is_program = has(&[Report, Program, FunctionPool]);
    for error in errors {
        let Some(statement) = error.statement.and_then(|index| file.statement(index)) else { continue };
        let around = || statement.block().into_iter().flat_map(|block| [block].into_iter().chain(block.ancestors()));
        let procedure = around().filter(is_unit).find_map(|block| Some((block.opener(), block.closer()?)));
        let (from, to) = procedure.map_or((0, hiding.len() - 1), |(first, last)| (first.index(), last.index()));
        // The program around an include can open or close a block for it.
        let is_whole = is_program || around().any(|block| is_unit(&block));
        error.certain &= is_whole && hiding[from] == hiding[to];
    }
}

fn is_unit(block: &Block) -> bool {
    use BlockKind::*;
    matches!(block.kind(), Method | Form | Function | Module | ClassDefinition | ClassImplementation | Interface)
}

impl<'a> File<'a> {
    /// The `DEFINE` of a macro that opens or closes a block. Macros are not expanded, so such a file has no errors
    /// about its blocks.
    pub fn macro_that_hides_blocks(&'a self) -> Option<Statement<'a>> {
        let depth =
            |statement: Statement| match guess(statement).filter(|_| statement.kind() == StatementKind::MacroContent) {
                Some(Role::Opens(_)) => 1,
                Some(Role::Closes(_)) => -1,
                _ => 0,
            };
        let found =
            self.blocks().find(|it| it.kind() == BlockKind::Define && it.body().map(depth).sum::<i32>() != 0)?;
        self.statements().any(|statement| statement.kind() == StatementKind::MacroCall).then(|| found.opener())
    }
}

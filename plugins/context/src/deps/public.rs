//! What a caller needs to see of a class, an interface or a function module.

use adtbox_abap::{Block, BlockKind, File, Statement, StatementKind};

pub struct PublicPart {
    pub text: String,
    pub methods: usize,
}

/// Nothing if the source has no such definition.
pub fn public_part(file: &File, kind: &str) -> Option<PublicPart> {
    let first = |kind| file.blocks().find(|block| block.kind() == kind);
    match kind {
        "CLAS" => first(BlockKind::ClassDefinition).map(class),
        "INTF" => first(BlockKind::Interface)
            .map(|block| PublicPart { text: file.source().trim().to_owned(), methods: methods(block.body()) }),
        _ => first(BlockKind::Function).map(function),
    }
}

fn methods<'a>(statements: impl Iterator<Item = Statement<'a>>) -> usize {
    statements.filter(|statement| statement.kind() == StatementKind::Methods).count()
}

/// A line for each statement of the public section, without comments.
fn class(definition: Block) -> PublicPart {
    use StatementKind::*;
    let public = definition.body().take_while(|it| !matches!(it.kind(), ProtectedSection | PrivateSection));
    let public = public.filter(|it| !matches!(it.kind(), Comment | Empty));
    let lines: String = public.clone().map(|statement| format!("  {}.\n", statement.text())).collect();
    PublicPart { text: format!("{}.\n{lines}ENDCLASS.", definition.opener().text()), methods: methods(public) }
}

/// Older releases keep the signature in comments that start with `*"`.
fn function(block: Block) -> PublicPart {
    let comments = block.body().take_while(|statement| statement.kind() == StatementKind::Comment);
    let signature: String = comments.map(|it| it.text() + "\n").filter(|line| line.starts_with("*\"")).collect();
    PublicPart { text: format!("{}.\n{signature}ENDFUNCTION.", block.opener().text()), methods: 0 }
}

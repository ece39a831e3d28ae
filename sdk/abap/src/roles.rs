//! Which statements open, divide and close blocks.

use crate::token::{first_word, first_word_length};
use crate::{BlockKind, Statement, StatementKind};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Opens(BlockKind),
    Divides(BlockKind),
    Closes(BlockKind),
}

/// Each block with its usual first words, its opener and its closer.
const BLOCKS: [(BlockKind, &str, StatementKind, &str, StatementKind); 32] = {
    use {BlockKind as B, StatementKind::*};
    [
        (B::If, "IF", If, "ENDIF", EndIf),
        (B::Method, "METHOD", Method, "ENDMETHOD", EndMethod),
        (B::Loop, "LOOP", Loop, "ENDLOOP", EndLoop),
        (B::Case, "CASE", Case, "ENDCASE", EndCase),
        (B::Try, "TRY", Try, "ENDTRY", EndTry),
        (B::Do, "DO", Do, "ENDDO", EndDo),
        (B::While, "WHILE", While, "ENDWHILE", EndWhile),
        (B::Form, "FORM", Form, "ENDFORM", EndForm),
        (B::Function, "FUNCTION", Function, "ENDFUNCTION", EndFunction),
        (B::Module, "MODULE", Module, "ENDMODULE", EndModule),
        (B::ClassDefinition, "CLASS", ClassDefinition, "ENDCLASS", EndClass),
        (B::ClassImplementation, "CLASS", ClassImplementation, "ENDCLASS", EndClass),
        (B::Interface, "INTERFACE", Interface, "ENDINTERFACE", EndInterface),
        (B::Define, "DEFINE", Define, "END-OF-DEFINITION", EndOfDefinition),
        (B::Select, "SELECT", SelectLoop, "ENDSELECT", EndSelect),
        (B::With, "WITH", WithLoop, "ENDWITH", EndWith),
        (B::Provide, "PROVIDE", Provide, "ENDPROVIDE", EndProvide),
        (B::At, "AT", At, "ENDAT", EndAt),
        (B::CatchSystemExceptions, "CATCH SYSTEM-EXCEPTIONS", CatchSystemExceptions, "ENDCATCH", EndCatch),
        (B::OnChange, "ON", OnChange, "ENDON", EndOn),
        (B::ExecSql, "EXEC", ExecSql, "ENDEXEC", EndExec),
        (B::Enhancement, "ENHANCEMENT", Enhancement, "ENDENHANCEMENT", EndEnhancement),
        (
            B::EnhancementSection,
            "ENHANCEMENT-SECTION",
            EnhancementSection,
            "END-ENHANCEMENT-SECTION",
            EndEnhancementSection,
        ),
        (B::TestSeam, "TEST-SEAM", TestSeam, "END-TEST-SEAM", EndTestSeam),
        (B::TestInjection, "TEST-INJECTION", TestInjection, "END-TEST-INJECTION", EndTestInjection),
        (B::Types, "TYPES BEGIN OF", TypeBegin, "TYPES END OF", TypeEnd),
        (B::Enum, "TYPES BEGIN OF ENUM", TypeEnumBegin, "TYPES END OF ENUM", TypeEnumEnd),
        (B::Mesh, "TYPES BEGIN OF MESH", TypeMeshBegin, "TYPES END OF MESH", TypeMeshEnd),
        (B::Data, "DATA BEGIN OF", DataBegin, "DATA END OF", DataEnd),
        (B::ClassData, "CLASS-DATA BEGIN OF", ClassDataBegin, "CLASS-DATA END OF", ClassDataEnd),
        (B::Constants, "CONSTANTS BEGIN OF", ConstantBegin, "CONSTANTS END OF", ConstantEnd),
        (B::Statics, "STATICS BEGIN OF", StaticBegin, "STATICS END OF", StaticEnd),
    ]
};

/// The opener and closer in `BLOCKS` by statement kind, for speed.
const BY_KIND: [Option<Role>; 512] = {
    let mut roles = [None; 512];
    let mut index = BLOCKS.len();
    while index > 0 {
        index -= 1;
        let (block, _, opener, _, closer) = BLOCKS[index];
        roles[opener as usize] = Some(Role::Opens(block));
        roles[closer as usize] = Some(Role::Closes(block));
    }
    roles
};

pub(crate) fn role(statement: Statement) -> Option<Role> {
    use StatementKind::*;
    Some(match statement.kind() {
        Unknown => return guess(statement),
        CaseType => Role::Opens(BlockKind::Case),
        LoopAtScreen => Role::Opens(BlockKind::Loop),
        LoadOfProgram | Initialization | StartOfSelection | EndOfSelection | AtSelectionScreen | AtLineSelection
        | AtUserCommand | AtPf | TopOfPage | EndOfPage | GetNode => Role::Opens(BlockKind::Event),
        ElseIf | Else => Role::Divides(BlockKind::If),
        When | WhenType | WhenOthers => Role::Divides(BlockKind::Case),
        Catch | Cleanup => Role::Divides(BlockKind::Try),
        PublicSection | ProtectedSection | PrivateSection => Role::Divides(BlockKind::ClassDefinition),
        kind => return BY_KIND[kind as usize],
    })
}

/// The role that a statement's first word suggests, so that one mistake does not upset the blocks around it.
pub(crate) fn guess(statement: Statement) -> Option<Role> {
    let tokens = statement.tokens();
    let mut word = first_word(tokens).to_ascii_uppercase();
    if let [edge, of, rest @ ..] = &tokens[first_word_length(tokens)..]
        && of.is("OF")
        && (edge.is("BEGIN") || edge.is("END"))
        && word != "AT"
    {
        let sort = rest.first().filter(|sort| rest.len() > 1 && (sort.is("ENUM") || sort.is("MESH")));
        word = format!("{word} {} OF {}", edge.text, sort.map_or("", |sort| sort.text)).trim_end().to_ascii_uppercase();
    }
    let has = |word| tokens.iter().take(4).any(|token| token.is(word));
    match word.as_str() {
        _ if tokens.get(1).is_some_and(|token| token.text == "=") => None,
        "CLASS" | "INTERFACE" if has("DEFERRED") || has("LOAD") || has("LOCAL") => None,
        "CLASS" if has("IMPLEMENTATION") => Some(Role::Opens(BlockKind::ClassImplementation)),
        "AT" if !(has("NEW") || has("END") || has("FIRST") || has("LAST")) => Some(Role::Opens(BlockKind::Event)),
        "CATCH" if has("SYSTEM") => Some(Role::Opens(BlockKind::CatchSystemExceptions)),
        "SELECT" | "WITH" => None,
        "ELSEIF" | "ELSE" => Some(Role::Divides(BlockKind::If)),
        "WHEN" => Some(Role::Divides(BlockKind::Case)),
        "CATCH" | "CLEANUP" => Some(Role::Divides(BlockKind::Try)),
        word => BLOCKS.iter().find_map(|(block, opener, _, closer, _)| {
            (word == *opener).then_some(Role::Opens(*block)).or((word == *closer).then_some(Role::Closes(*block)))
        }),
    }
}

/// The words that open and close a block, for messages.
pub(crate) fn words(kind: BlockKind) -> (&'static str, &'static str) {
    BLOCKS.iter().find(|block| block.0 == kind).map_or(("", ""), |block| (block.1, block.3))
}

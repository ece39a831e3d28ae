//! What a file declares, and how far it can be sure that it sees everything.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use adtbox_abap::{Block, BlockKind, Node, NodeKind, Statement, StatementKind as Kind, Token, Visibility};

use super::walk::{PROCEDURES, enclosing, is_any, name, same_code, start};
use crate::subject::Subject;

/// A name as a key: letter case and a leading `!` make no difference.
#[derive(Debug, Clone, Copy)]
pub struct Name<'a>(&'a str);

impl<'a> Name<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.trim_start_matches('!'))
    }
}

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(other.0)
    }
}

impl Eq for Name<'_> {}

impl Hash for Name<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for part in self.0.as_bytes().chunks(32) {
            let mut lower = [0; 32];
            lower.iter_mut().zip(part).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
            state.write(&lower[..part.len()]);
        }
    }
}

pub const VARIABLES: &[Kind] = &[Kind::Data, Kind::DataBegin];
pub const CLASS_VARIABLES: &[Kind] = &[Kind::ClassData, Kind::ClassDataBegin];
pub const CONSTANTS: &[Kind] = &[Kind::Constant, Kind::ConstantBegin];
pub const STATICS: &[Kind] = &[Kind::Static, Kind::StaticBegin];
pub const TYPES: &[Kind] = &[Kind::Type, Kind::TypeBegin, Kind::TypeEnumBegin, Kind::TypeMeshBegin];

pub const STRUCTURES: &[BlockKind] = &[
    BlockKind::Types,
    BlockKind::Enum,
    BlockKind::Mesh,
    BlockKind::Data,
    BlockKind::ClassData,
    BlockKind::Constants,
    BlockKind::Statics,
];
pub const DEFINITIONS: &[BlockKind] = &[BlockKind::ClassDefinition, BlockKind::Interface];

/// Whether the statement declares something and does nothing when it is reached.
pub fn is_declaration(statement: Statement) -> bool {
    [VARIABLES, CONSTANTS, STATICS, TYPES].iter().any(|kinds| kinds.contains(&statement.kind()))
        || matches!(statement.kind(), Kind::FieldSymbol | Kind::Ranges | Kind::Tables | Kind::TypePools | Kind::Define)
}

/// The statements of some kinds with their names, leaving out the components of structures.
pub fn declarations<'a>(subject: &Subject<'a>, kinds: &[Kind]) -> impl Iterator<Item = (Statement<'a>, Node<'a>)> {
    let statements = subject.statements_of(kinds).filter(|statement| !is_component(*statement));
    statements.filter_map(|statement| Some((statement, statement.name()?)))
}

pub fn is_component(statement: Statement) -> bool {
    let is_structure = |block: Block| STRUCTURES.contains(&block.kind()) && !is_common_part(block.opener());
    enclosing(statement).next().is_some_and(is_structure)
}

pub fn is_common_part(statement: Statement) -> bool {
    statement.kind() == Kind::DataBegin && statement.has("COMMON PART")
}

/// The method, form or function module that holds a statement.
pub fn procedure(statement: Statement<'_>) -> Option<Block<'_>> {
    enclosing(statement).find(|block| PROCEDURES.contains(&block.kind()))
}

/// What a class definition or an interface holds directly. A structure is its `BEGIN OF`.
pub fn members(definition: Block<'_>) -> impl Iterator<Item = (Visibility, Statement<'_>)> {
    definition.branches().flat_map(|section| {
        let visibility = match section.head().kind() {
            Kind::ProtectedSection => Visibility::Protected,
            Kind::PrivateSection => Visibility::Private,
            _ => Visibility::Public,
        };
        section.items().map(move |item| (visibility, start(item)))
    })
}

/// Whether the statement opens the definition of a global class or interface.
pub fn is_global(opener: Statement) -> bool {
    opener.tokens().windows(2).any(|pair| pair[1].is_keyword() && pair[1].is("PUBLIC") && !pair[0].is("CREATE"))
}

/// Whether the statement opens an exception class, going by the name of its superclass.
pub fn is_exception_class(opener: Statement) -> bool {
    opener.child(NodeKind::SuperClass).is_some_and(|parent| {
        let bare = parent.last().text.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        bare.starts_with("cx_") || bare.get(1..).is_some_and(|rest| rest.starts_with("cx_"))
    })
}

/// Whether the statement may hold names that we cannot see.
pub fn is_opaque(statement: Statement) -> bool {
    matches!(statement.kind(), Kind::Unknown | Kind::MacroCall | Kind::Include | Kind::NativeSql)
}

/// Whether the file is a whole program, so that no other file shares its global declarations.
pub fn is_whole_program(subject: &Subject) -> bool {
    subject.statements_of(&[Kind::Report, Kind::Program]).next().is_some()
        && subject.statements(Kind::Include).next().is_none()
        && subject.statements(Kind::DataBegin).all(|statement| !is_common_part(statement))
        // The top include of a larger program also starts with REPORT, but only declares.
        && subject.code().any(|statement| {
            let is_procedural = matches!(statement.kind(), Kind::Move | Kind::Call | Kind::CallFunction | Kind::Write);
            statement.kind() == Kind::StartOfSelection || is_procedural && procedure(statement).is_none()
        })
}

/// The data objects and types of a file by name, whatever their scope.
pub struct Symbols<'a> {
    /// None if the typing is not written out, or differs between declarations of the name.
    data: HashMap<Name<'a>, Option<Node<'a>>>,
    types: HashMap<Name<'a>, Option<Node<'a>>>,
}

impl<'a> Symbols<'a> {
    pub fn of(subject: &Subject<'a>) -> Self {
        let mut symbols = Self { data: HashMap::new(), types: HashMap::new() };
        for (statement, defined) in subject.nodes(NodeKind::DefinitionName) {
            let kind = statement.kind();
            let is_end = statement.block().is_some_and(|block| block.closer() == Some(statement));
            let is_other = defined.parent().is_none() && matches!(kind, Kind::Tables | Kind::Methods | Kind::Form);
            if is_end || is_other || is_component(statement) {
                continue;
            }
            let typing = match defined.parent() {
                Some(parameter) => parameter.child(NodeKind::TypeReference),
                None => statement.child(NodeKind::TypeReference),
            };
            let table = if TYPES.contains(&kind) { &mut symbols.types } else { &mut symbols.data };
            let known = table.entry(Name::new(name(subject, defined))).or_insert(typing);
            known.take_if(|known| !typing.is_some_and(|typing| same_code(known.tokens(), typing.tokens())));
        }
        symbols
    }

    pub fn declares(&self, data_object: &str) -> bool {
        self.data.contains_key(&Name::new(data_object))
    }

    /// The `TypeReference` of a data object, followed through the types and data objects of this file.
    pub fn typing(&self, data_object: &'a str) -> Option<&'a [Token<'a>]> {
        let refers_to = |typing: &Node<'a>| match typing.tokens() {
            [word, other] if word.is("LIKE") => *self.data.get(&Name::new(other.text))?,
            [_, other] => *self.types.get(&Name::new(other.text))?,
            _ => None,
        };
        // The limit ends a circle of references.
        std::iter::successors(*self.data.get(&Name::new(data_object))?, refers_to).take(8).last().map(Node::tokens)
    }

    pub fn has_type(&self, data_object: &'a str, types: &[&str]) -> bool {
        matches!(self.typing(data_object), Some([_, type_name]) if is_any(type_name, types))
    }
}

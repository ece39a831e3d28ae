//! Finds declarations whose name appears nowhere else in their scope.
//!
//! Names are compared, not resolved: whatever could be a use counts as one.

use std::collections::{HashMap, HashSet};

use adtbox_abap::{Block, BlockKind, Node, NodeKind, Statement, StatementKind as Kind, TokenKind, Visibility};

use super::symbols::{Name, STRUCTURES, is_component, is_global, is_opaque, is_whole_program, members};
use super::walk::{PROCEDURES, blocks, is_inside, is_literal, name, start};
use crate::subject::Subject;

/// The names that some code mentions, other than by declaring them.
#[derive(Default)]
pub struct Mentions<'a> {
    names: HashSet<Name<'a>>,
    /// Whether names may be put together at run time.
    pub is_dynamic: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// What is declared in a procedure cannot come after `-`, `->` or `=>`.
    Local,
    Member,
}

impl<'a> Mentions<'a> {
    /// None if the code holds a macro, an include or a statement that the grammar does not know.
    pub fn of(statements: impl Iterator<Item = Statement<'a>>, reach: Reach) -> Option<Self> {
        let mut mentions = Self::default();
        for statement in statements.filter(|statement| statement.kind() != Kind::Comment) {
            if is_opaque(statement) {
                return None;
            }
            mentions.add(statement, reach);
        }
        Some(mentions)
    }

    fn add(&mut self, statement: Statement<'a>, reach: Reach) {
        let is_no_use = |node: &Node| match node.kind() {
            NodeKind::DefinitionName => true,
            NodeKind::MethodName => statement.kind() == Kind::Method,
            NodeKind::Component | NodeKind::ParameterName => reach == Reach::Local,
            _ => false,
        };
        let mut skipped = statement.descendants().filter(is_no_use).map(|node| node.first().start).peekable();
        let is_dynamic = statement.find(NodeKind::Dynamic).is_some();
        self.is_dynamic |= is_dynamic;
        for token in statement.tokens() {
            if skipped.next_if_eq(&token.start).is_some() {
                continue;
            }
            if token.kind == TokenKind::Word {
                self.names.insert(Name::new(token.text));
                // `WRITE AT /position` starts a new line.
                self.names.extend(token.text.strip_prefix('/').map(Name::new));
            } else if is_literal(token) || matches!(token.kind, TokenKind::Template | TokenKind::TemplateStart) {
                // A dynamic clause, a field catalog or a callback names things in text.
                let words = token.text.split(|c: char| !(c.is_ascii_alphanumeric() || "_/<>".contains(c)));
                let is_name = |word: &&str| is_dynamic || word.contains('_') || word.len() + 2 == token.text.len();
                self.names.extend(words.filter(is_name).map(Name::new));
            }
        }
    }

    pub fn has(&self, name: &'a str) -> bool {
        self.names.contains(&Name::new(name))
    }
}

/// A name that nothing uses.
pub struct Unused<'a> {
    pub statement: Statement<'a>,
    pub name: Node<'a>,
    /// Whether deleting the statement is sure to change nothing.
    pub is_removable: bool,
}

/// The unused names that statements of these kinds declare, and inline declarations if `inline` is set.
pub fn unused<'a>(subject: &Subject<'a>, kinds: &[Kind], inline: bool) -> Vec<Unused<'a>> {
    let mut found = Vec::new();
    let mut check = |scope: &mut dyn Iterator<Item = Statement<'a>>, mentions: &Mentions<'a>, is_local: bool| {
        for statement in scope {
            let is_own = |node: &Node| match node.parent().map(Node::kind) {
                None => kinds.contains(&statement.kind()) && !is_component(statement),
                Some(NodeKind::InlineData | NodeKind::InlineFieldSymbol | NodeKind::Let) => inline,
                _ => false,
            };
            for node in statement.find_all(NodeKind::DefinitionName).filter(is_own) {
                if node.tokens().len() == 1 && !mentions.has(name(subject, node)) {
                    let is_single = statement.block().is_none_or(|block| !STRUCTURES.contains(&block.kind()));
                    let is_removable = is_local && is_single && node.parent().is_none() && !mentions.is_dynamic;
                    found.push(Unused { statement, name: node, is_removable });
                }
            }
        }
    };
    for procedure in blocks(subject, PROCEDURES) {
        if procedure.body().any(|it| kinds.contains(&it.kind()) || inline)
            && let Some(mentions) = Mentions::of(procedure.body(), Reach::Local)
        {
            check(&mut procedure.body(), &mentions, true);
        }
    }
    for class in closed_classes(subject) {
        let private = members(class.definition).filter(|(visibility, _)| *visibility == Visibility::Private);
        let code = class.definition.body().chain(class.implementation.body());
        if let Some(mentions) = Mentions::of(code, Reach::Member) {
            check(&mut private.map(|(_, member)| member), &mentions, false);
        }
    }
    // A screen's flow logic uses global variables too.
    let has_screens = subject.statements_of(&[Kind::Module, Kind::CallScreen]).next().is_some();
    if subject.is_well_nested()
        && !has_screens
        && is_whole_program(subject)
        && let Some(mentions) = Mentions::of(subject.code(), Reach::Member)
    {
        let is_global = |it: &Statement| {
            let scopes = [BlockKind::ClassDefinition, BlockKind::Interface, BlockKind::Method, BlockKind::Form];
            !is_inside(*it, &scopes)
        };
        check(&mut subject.code().filter(is_global), &mentions, false);
    }
    found
}

/// The two parts of a class that is complete in this file.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    pub definition: Block<'a>,
    pub implementation: Block<'a>,
}

pub fn complete_classes<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Parts<'a>> {
    let key = |block: Block<'a>| block.opener().tokens().get(1).map(|token| Name::new(token.text));
    let implementations = blocks(subject, &[BlockKind::ClassImplementation]);
    let implementations: HashMap<_, _> = implementations.map(|block| (key(block), block)).collect();
    let definitions = blocks(subject, &[BlockKind::ClassDefinition]);
    definitions.filter_map(move |definition| {
        Some(Parts { definition, implementation: *implementations.get(&key(definition))? })
    })
}

/// The classes whose private members no other code can reach. A global class is never among them: any of its other
/// includes can make a local class its friend.
pub fn closed_classes<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Parts<'a>> {
    complete_classes(subject).filter(|class| {
        let opener = class.definition.opener();
        !is_global(opener)
            && opener.child(NodeKind::Friends).is_none()
            && !class.definition.items().map(start).any(is_opaque)
    })
}

//! A behavior pool's sources, and the handlers that they lack.

use adtbox_abap::{Block, BlockKind, File};
use adtbox_sdk::{Error, Part, Result, code};
use serde::Serialize;

use super::behavior::Handler;
use crate::surgery::blocks::{self, closer, methods_of, name_of};
use crate::surgery::class::stub;
use crate::surgery::declaration::{Visibility, add_to_section, declarations};
use crate::surgery::splice::{Splice, apply, indented};

/// New classes go into the last.
pub const PARTS: [Part; 3] = [Part::Main, Part::Definitions, Part::Implementations];
const NEW_CLASSES: usize = 2;

/// The sources of [`PARTS`].
pub struct Pool(pub [String; 3]);

/// What a pool has of a handler.
pub struct Presence {
    /// The class and the method that declare it.
    declared: Option<(String, String)>,
    pub has_body: bool,
}

impl Presence {
    pub fn is_declared(&self) -> bool {
        self.declared.is_some()
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Skeletons {
    pub created_definitions: Vec<String>,
    pub created_implementations: Vec<String>,
}

impl Skeletons {
    pub fn count(&self) -> usize {
        self.created_definitions.len() + self.created_implementations.len()
    }
}

impl Pool {
    fn parse(&self) -> Result<Vec<File<'_>>> {
        self.0.iter().map(|source| blocks::parse(source)).collect()
    }

    /// The name after `FOR BEHAVIOR OF` in the global class's definition, in upper case.
    pub fn behavior(&self, class: &str) -> Result<Option<String>> {
        let main = blocks::parse(&self.0[0])?;
        let words = blocks::named(&main, BlockKind::ClassDefinition, class).map_or(&[][..], |it| it.opener().tokens());
        let clause = words.windows(4).find(|it| it[0].is("FOR") && it[1].is("BEHAVIOR") && it[2].is("OF"));
        Ok(clause.map(|clause| clause[3].text.to_uppercase()))
    }

    /// A handler counts in whichever local class and under whichever name it is declared.
    pub fn presence(&self, handlers: &[Handler]) -> Result<Vec<Presence>> {
        let files = self.parse()?;
        let of_kind = |kind| files.iter().flat_map(|file| file.blocks()).filter(move |block| block.kind() == kind);
        let declared: Vec<_> = of_kind(BlockKind::ClassDefinition)
            .flat_map(|class| declarations(class).map(move |it| (name_of(class), it.name(), it.statement.text())))
            .collect();
        let bodies: Vec<_> = of_kind(BlockKind::ClassImplementation)
            .flat_map(|class| methods_of(class).map(move |method| (name_of(class), name_of(method))))
            .collect();
        let presence = |handler: &Handler| {
            let found = declared.iter().find(|(.., statement)| handler.is_declared_by(statement));
            let (class, method) =
                found.map_or((&*handler.target_handler_class, &*handler.method_name), |it| (it.0, it.1));
            Presence {
                declared: found.map(|_| (class.to_owned(), method.to_owned())),
                has_body: bodies.iter().any(|it| it.0.eq_ignore_ascii_case(class) && it.1.eq_ignore_ascii_case(method)),
            }
        };
        Ok(handlers.iter().map(presence).collect())
    }

    /// Adds what is missing, and names the local classes that had to be made for it.
    pub fn complete(&mut self, handlers: &[Handler], presence: &[Presence]) -> Result<Skeletons> {
        let mut skeletons = Skeletons::default();
        for (handler, Presence { declared, has_body }) in handlers.iter().zip(presence) {
            let (class, method) = match declared {
                Some((class, method)) => (class, method),
                None => (&handler.target_handler_class, &handler.method_name),
            };
            if declared.is_none() {
                let empty = format!("CLASS {class} DEFINITION INHERITING FROM cl_abap_behavior_handler.\nENDCLASS.");
                let at = self.ensure(BlockKind::ClassDefinition, class, &empty, &mut skeletons.created_definitions)?;
                self.0[at] = declare(&self.0[at], handler)?;
            }
            if !has_body {
                let (kind, empty) =
                    (BlockKind::ClassImplementation, format!("CLASS {class} IMPLEMENTATION.\nENDCLASS."));
                let at = self.ensure(kind, class, &empty, &mut skeletons.created_implementations)?;
                let (source, file) = (&self.0[at], blocks::parse(&self.0[at])?);
                let body = stub(source, added(&file, kind, class)?, method)?;
                self.0[at] = apply(source, [body]);
            }
        }
        Ok(skeletons)
    }

    /// The index of the source that has the block, which is added if none has.
    fn ensure(&mut self, kind: BlockKind, class: &str, empty: &str, created: &mut Vec<String>) -> Result<usize> {
        if let Some(at) = self.parse()?.iter().position(|file| blocks::named(file, kind, class).is_some()) {
            return Ok(at);
        }
        let source = &self.0[NEW_CLASSES];
        self.0[NEW_CLASSES] = apply(source, [Splice::append(source, empty)]);
        created.push(class.to_owned());
        Ok(NEW_CLASSES)
    }
}

/// A statement without a period swallows what is appended to it.
fn added<'a>(file: &'a File, kind: BlockKind, class: &str) -> Result<Block<'a>> {
    blocks::named(file, kind, class).ok_or_else(|| {
        Error::invalid_argument(format!("{class} cannot be added: the include implementations ends within a statement"))
            .with_hint("mend it with action=update")
    })
}

fn declare(source: &str, handler: &Handler) -> Result<String> {
    let Handler { target_handler_class: class, method_name, signature, .. } = handler;
    let file = blocks::parse(source)?;
    let definition = added(&file, BlockKind::ClassDefinition, class)?;
    if declarations(definition).any(|it| it.is_named(method_name)) {
        return Err(Error::new(code::CONFLICT, format!("{class} has a method {method_name} that is not this handler"))
            .with_hint(format!("rename it, or declare it as `{}`", signature.replace("\n ", ""))));
    }
    let end = closer(definition)?.span().bytes().start;
    let new_section = || Splice::before(source, end, &format!("  PRIVATE SECTION.\n{}", indented(signature, "    ")));
    Ok(apply(source, [add_to_section(source, definition, Visibility::Private, signature).unwrap_or_else(new_section)]))
}

//! Edits that concern a class's definition.

use adtbox_abap::{Block, BlockKind, File, StatementKind};
use adtbox_sdk::{Error, Result, code};

use super::blocks::{self, closer, extent, methods_of, name_of, not_found};
use super::declaration::{Clause, Declaration, Visibility, add_to_section, declarations};
use super::splice::{Splice, apply, documented_from};

struct Class<'a> {
    source: &'a str,
    definition: Block<'a>,
    implementation: Option<Block<'a>>,
}

impl<'a> Class<'a> {
    fn find(file: &'a File, name: &str) -> Result<Self> {
        let definition = blocks::named(file, BlockKind::ClassDefinition, name).ok_or_else(|| {
            Error::new(code::NOT_FOUND, format!("the source has no CLASS {name} DEFINITION"))
                .with_hint("write the whole class with action=update")
        })?;
        closer(definition)?;
        let implementation = blocks::named(file, BlockKind::ClassImplementation, name);
        Ok(Self { source: file.source(), definition, implementation })
    }

    fn declaration(&self, method: &str) -> Result<Declaration<'a>> {
        let found = declarations(self.definition).find(|it| it.is_named(method));
        let known = declarations(self.definition).map(Declaration::name);
        found.ok_or_else(|| not_found(&format!("a declaration of the method {method}"), known))
    }

    fn bodies(&self) -> impl Iterator<Item = Block<'a>> + use<'a> {
        self.implementation.into_iter().flat_map(methods_of)
    }

    fn body(&self, method: &str) -> Option<Block<'a>> {
        self.bodies().find(|body| name_of(*body).eq_ignore_ascii_case(method))
    }

    fn declare(&self, visibility: Visibility, text: &str) -> Result<Splice> {
        add_to_section(self.source, self.definition, visibility, text).ok_or_else(|| {
            Error::invalid_argument(format!("{} has no {}", name_of(self.definition), visibility.section()))
                .with_hint("add the section with edit_class_definition")
        })
    }

    /// The names that statements of a kind, such as `INTERFACES`, have after their keyword.
    fn names(&self, kind: StatementKind) -> Vec<String> {
        let statements = self.definition.body().filter(|statement| statement.kind() == kind);
        statements.filter_map(|it| Some(it.tokens().get(1)?.text.trim_start_matches('!').to_uppercase())).collect()
    }

    fn without_body(&self) -> Vec<String> {
        let needing = declarations(self.definition).filter(|it| !it.is_abstract() && self.body(it.name()).is_none());
        needing.map(|it| it.name().to_uppercase()).collect()
    }

    /// An interface can include others, so a body is only known to be left over if its interface is among `dropped`.
    fn without_declaration(&self, dropped: &[String]) -> Vec<String> {
        let mut declared = self.names(StatementKind::Aliases);
        declared
            .extend(declarations(self.definition).filter(|it| !it.is_abstract()).map(|it| it.name().to_uppercase()));
        let is_left = |name: &String| {
            !declared.contains(name)
                && name.split_once('~').is_none_or(|(interface, _)| dropped.iter().any(|it| it == interface))
        };
        self.bodies().map(|body| name_of(body).to_uppercase()).filter(is_left).collect()
    }
}

/// An empty method, for the end of a class's implementation.
pub fn stub(source: &str, implementation: Block, method: &str) -> Result<Splice> {
    let gap = if methods_of(implementation).next().is_some() { "\n" } else { "" };
    let text = format!("{gap}  METHOD {method}.\n  ENDMETHOD.");
    Ok(match methods_of(implementation).last() {
        Some(last) => Splice::after(source, extent(last)?.end, &text),
        None => Splice::before(source, closer(implementation)?.span().bytes().start, &text),
    })
}

pub fn replace_definition(source: &str, class: &str, given: &str) -> Result<String> {
    let (file, fragment) = (blocks::parse(source)?, blocks::fragment(given));
    let (old, parsed) = (Class::find(&file, class)?, blocks::parse(&fragment)?);
    let definition =
        blocks::sole_block(&parsed, &[BlockKind::ClassDefinition], "one CLASS … DEFINITION … ENDCLASS block")?;
    blocks::expect_name(definition, class)?;
    refuse_new_mismatches(&old, &Class { definition, ..old })?;
    Ok(apply(source, [blocks::replace(source, old.definition, &fragment, definition)?]))
}

/// What was wrong before does not stop the edit.
fn refuse_new_mismatches(old: &Class, new: &Class) -> Result<()> {
    let only_in =
        |names: Vec<String>, others: Vec<String>| Vec::from_iter(names.into_iter().filter(|it| !others.contains(it)));
    let interfaces = |class: &Class| class.names(StatementKind::Interfaces);
    let has_new_interface = !only_in(interfaces(new), interfaces(old)).is_empty();
    let dropped = if has_new_interface { Vec::new() } else { only_in(interfaces(old), interfaces(new)) };
    let mismatches = [
        (
            only_in(new.without_body(), old.without_body()),
            "without a body",
            "add_method adds a declaration with its body",
        ),
        (
            only_in(new.without_declaration(&dropped), old.without_declaration(&[])),
            "with a body that is not declared",
            "delete_method removes a declaration with its body",
        ),
    ];
    let found = mismatches.iter().filter(|(names, ..)| !names.is_empty());
    let (problems, hints): (Vec<_>, Vec<_>) =
        found.map(|(names, problem, hint)| (format!("{} {problem}", names.join(", ")), *hint)).unzip();
    if problems.is_empty() {
        return Ok(());
    }
    Err(Error::invalid_argument(format!("the edit would leave {}", problems.join(", and ")))
        .with_hint(hints.join("; ")))
}

pub fn add_method(source: &str, class: &str, clause: &Clause, visibility: Visibility) -> Result<String> {
    let file = blocks::parse(source)?;
    let (class, name) = (Class::find(&file, class)?, &clause.name);
    if name.contains('~') && !clause.is_redefinition {
        return Err(Error::invalid_argument(format!("{name} is declared by its interface"))
            .with_hint("add INTERFACES with edit_class_definition, and the method's body with action=update"));
    }
    if class.declaration(name).is_ok() {
        return Err(Error::new(code::CONFLICT, format!("the method {name} exists already"))
            .with_hint("change it with edit_method_signature or edit_method"));
    }
    let body = match class.implementation {
        _ if clause.is_abstract || class.body(name).is_some() => None,
        Some(implementation) => Some(stub(source, implementation, name)?),
        None => {
            return Err(Error::invalid_argument(format!("the class has no IMPLEMENTATION to hold the body of {name}"))
                .with_hint("pass abstract=true, or add the block with action=update"));
        }
    };
    Ok(apply(source, body.into_iter().chain([class.declare(visibility, &clause.text)?])))
}

pub fn replace_signature(source: &str, class: &str, method: &str, clause: &Clause) -> Result<String> {
    let file = blocks::parse(source)?;
    let old = Class::find(&file, class)?.declaration(method)?;
    if !old.is_named(&clause.name) {
        return Err(Error::invalid_argument(format!("`source` declares {}, not {}", clause.name, old.name()))
            .with_hint("a new name needs a new body too: use add_method and delete_method"));
    }
    Ok(apply(source, old.replace(source, clause)))
}

/// An interface's method has only a body here, and an abstract one only a declaration.
pub fn delete_method(source: &str, class: &str, method: &str) -> Result<String> {
    let file = blocks::parse(source)?;
    let class = Class::find(&file, class)?;
    let mut splices = Vec::new();
    if let Some(body) = class.body(method) {
        let range = extent(body)?;
        splices.push(Splice::remove(source, documented_from(source, range.start)..range.end));
    }
    match class.declaration(method) {
        Ok(declaration) => splices.extend(declaration.remove(source)),
        Err(error) if splices.is_empty() => return Err(error),
        Err(_) => {}
    }
    Ok(apply(source, splices))
}

pub fn move_method(source: &str, class: &str, method: &str, to: Visibility) -> Result<String> {
    let file = blocks::parse(source)?;
    let class = Class::find(&file, class)?;
    let declaration = class.declaration(method)?;
    let mut splices = Vec::new();
    if declaration.visibility != Some(to) {
        splices = declaration.remove(source);
        splices.push(class.declare(to, &declaration.standalone(source))?);
    }
    Ok(apply(source, splices))
}

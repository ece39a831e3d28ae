//! The classes, methods and routines of a file, with their places.

use crate::Span;

/// Names are as the source spells them, without a leading `!`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// Classes and interfaces, in the order of their first block.
    pub classes: Vec<Class>,
    pub forms: Vec<Routine>,
    pub modules: Vec<Routine>,
    pub functions: Vec<Routine>,
}

/// The place of a block or a statement.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// From the first keyword to the last period. For a part of a chain: from after the colon or comma.
    pub span: Span,
    /// Between the opener's period and the closer. Empty for a statement.
    pub body: Span,
    pub name: Span,
    /// The index of the statement, or of the block's opener.
    pub statement: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClassKind {
    Class,
    Interface,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Public,
    Protected,
    Private,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Class {
    pub name: String,
    pub kind: ClassKind,
    pub definition: Option<Section>,
    pub implementation: Option<Section>,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub is_global: bool,
    pub is_abstract: bool,
    pub is_final: bool,
    pub for_testing: bool,
    /// Declared methods first, then those that are only implemented here, such as an interface's.
    pub methods: Vec<Method>,
}

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Method {
    /// `name` or `interface~name`
    pub name: String,
    /// None if the file does not declare the method. A method of an interface is public.
    pub visibility: Option<Visibility>,
    pub declaration: Option<Section>,
    pub implementation: Option<Section>,
    pub is_static: bool,
    pub is_abstract: bool,
    pub is_redefinition: bool,
    pub is_event_handler: bool,
    pub for_testing: bool,
    pub parameters: Vec<Parameter>,
    /// The names after `RAISING` or `EXCEPTIONS`.
    pub exceptions: Vec<String>,
}

/// A form, a dialog module or a function module.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Routine {
    pub name: String,
    pub section: Section,
    pub parameters: Vec<Parameter>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Importing,
    Exporting,
    Changing,
    Returning,
    Using,
    Tables,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    pub name: String,
    /// The place of the name.
    pub span: Span,
    pub direction: Direction,
    /// Such as `TYPE REF TO object`.
    pub typing: Option<String>,
    pub by_value: bool,
    /// Whether it is `OPTIONAL` or has a `DEFAULT`.
    pub optional: bool,
}

impl Outline {
    /// Finds a class or an interface by name, in any letter case.
    pub fn class(&self, name: &str) -> Option<&Class> {
        self.classes.iter().find(|class| class.name.eq_ignore_ascii_case(name))
    }
}

impl Class {
    /// Finds a method by name, in any letter case.
    pub fn method(&self, name: &str) -> Option<&Method> {
        self.methods.iter().find(|method| method.name.eq_ignore_ascii_case(name))
    }
}

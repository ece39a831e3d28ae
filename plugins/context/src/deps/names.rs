//! The names in ABAP source that lead to other objects.

use std::collections::{BTreeMap, BTreeSet};

use adtbox_abap::{BlockKind, Error, ErrorKind, File, Node, NodeKind, Statement, StatementKind, TokenKind};

use crate::fetch::Wanted;

/// SAP's everyday classes, which a reader knows and whose definitions are long.
const WELL_KNOWN: [&str; 7] = ["CL_ABAP_", "IF_ABAP_", "CX_SY_", "CL_GUI_", "CL_SALV_", "CL_BCS_", "CL_OS_"];
/// By convention these are local, also where the include that defines them was not read.
const LOCAL: [&str; 8] = ["LCL_", "LIF_", "LCX_", "LHC_", "LSC_", "LTC_", "LTCL_", "LTD_"];
const BUILT_IN: &str = "# ABAP_BOOL ANY C CLIKE CSEQUENCE D DATA DECFLOAT DECFLOAT16 DECFLOAT34 F I INT1 INT2 INT4 INT8 N \
                        NUMERIC OBJECT P SIMPLE STRING SY SYST T UTCLONG X XSEQUENCE XSTRING";

/// What the sources of one object name, in upper case.
#[derive(Default)]
pub struct Names {
    /// Classes and interfaces, with whether the use shows that it is an interface.
    objects: BTreeMap<String, bool>,
    functions: BTreeSet<String>,
    types: BTreeSet<String>,
    defined: BTreeSet<String>,
    pub includes: BTreeSet<String>,
}

impl Names {
    /// Gives the first place that the parser could not read, whose names are then missing.
    pub fn collect(&mut self, file: &File) -> Option<Error> {
        for statement in file.statements() {
            statement.descendants().for_each(|node| self.visit(statement, node));
        }
        let is_harmless = |kind| matches!(kind, ErrorKind::NeedsRelease(_) | ErrorKind::NotInCloud);
        file.errors().iter().find(|error| !is_harmless(error.kind)).cloned()
    }

    fn visit(&mut self, statement: Statement, node: Node) {
        let name = || node.first().text.trim_start_matches('!').to_uppercase();
        match (node.kind(), node.tokens()) {
            (NodeKind::ClassName, _) => {
                *self.objects.entry(name()).or_default() |= statement.kind() == StatementKind::Interfaces
            }
            (NodeKind::MethodName | NodeKind::Component, [token]) => {
                if let Some((interface, _)) = token.text.split_once('~') {
                    self.objects.insert(interface.to_uppercase(), true);
                }
            }
            (NodeKind::TypeName, [_]) if names_a_class(node) => _ = self.objects.entry(name()).or_default(),
            (NodeKind::TypeName | NodeKind::DatabaseTable, [first, ..])
                if first.kind == TokenKind::Word && node.child(NodeKind::ClassName).is_none() =>
            {
                self.types.insert(name());
            }
            (NodeKind::FunctionName, [token]) if matches!(token.kind, TokenKind::Text | TokenKind::String) => {
                self.functions.insert(name().trim_matches(['\'', '`', ' ']).to_owned());
            }
            (NodeKind::IncludeName, _) if statement.kind() == StatementKind::Include => {
                _ = self.includes.insert(name())
            }
            (NodeKind::DefinitionName, _) if defines_a_type(statement) && statement.name() == Some(node) => {
                self.defined.insert(name());
            }
            _ => {}
        }
    }

    /// The classes, interfaces and function modules.
    pub fn wanted(&self) -> impl Iterator<Item = Wanted> {
        let objects = self.objects.iter().filter(|(name, _)| self.is_foreign(name)).map(|(name, is_interface)| {
            let own = name.rsplit('/').next().unwrap_or(name).trim_start_matches(['Z', 'Y']);
            let types = if *is_interface || own.starts_with("IF_") { Wanted::INTERFACE } else { Wanted::CLASS };
            Wanted { name: name.clone(), types }
        });
        objects.chain(self.functions.iter().map(|name| Wanted { name: name.clone(), types: Wanted::FUNCTION }))
    }

    /// The data types and database tables.
    pub fn types(&self) -> impl Iterator<Item = &String> {
        self.types.iter().filter(|name| self.is_foreign(name))
    }

    fn is_foreign(&self, name: &str) -> bool {
        !self.defined.contains(name)
            && !BUILT_IN.split_whitespace().any(|known| known == name)
            && !WELL_KNOWN.iter().chain(&LOCAL).any(|prefix| name.starts_with(prefix))
    }
}

/// After `REF TO`, `NEW` or `CAST`, a type is nearly always a class or an interface.
fn names_a_class(type_name: Node) -> bool {
    type_name.parent().is_some_and(|parent| match parent.kind() {
        NodeKind::TypeReference => parent.has("REF TO"),
        NodeKind::Constructor => parent.first().is("NEW") || parent.first().is("CAST"),
        _ => false,
    })
}

/// A component of a structured type defines none: `vbak TYPE vbak` still names the table.
fn defines_a_type(statement: Statement) -> bool {
    use StatementKind::*;
    match statement.kind() {
        Type => statement.block().is_none_or(|block| block.kind() != BlockKind::Types),
        kind => matches!(kind, ClassDefinition | Interface | TypeBegin | TypeEnumBegin | TypeMeshBegin),
    }
}

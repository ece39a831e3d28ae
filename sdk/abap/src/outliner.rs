//! Collects the [`Outline`] from a file's blocks.

use std::collections::BTreeMap;

use crate::{
    Block, BlockKind, Class, ClassKind, Direction, File, Method, Node, NodeKind, Outline, Parameter, Routine, Section,
    Span, Statement, StatementKind, Visibility,
};

pub(crate) fn outline(file: &File) -> Outline {
    let mut outline = Outline::default();
    // By upper-case name; a method's key also has its class's index.
    let mut classes = BTreeMap::new();
    let mut methods = BTreeMap::new();
    let mut current = None;
    for block in file.blocks() {
        let Some((name, section)) = named(block) else { continue };
        let routine = |name| Routine { name, section, parameters: parameters(block.opener()) };
        match block.kind() {
            BlockKind::Form => outline.forms.push(routine(name)),
            BlockKind::Module => outline.modules.push(routine(name)),
            BlockKind::Function => outline.functions.push(routine(name)),
            BlockKind::Method => {
                let Some(index) = current.filter(|_| block.parent().is_some()) else { continue };
                let class: &mut Class = &mut outline.classes[index];
                let at = *methods.entry((index, name.to_ascii_uppercase())).or_insert_with(|| {
                    let visibility = name.contains('~').then_some(Visibility::Public);
                    class.methods.push(Method { name, visibility, ..Method::default() });
                    class.methods.len() - 1
                });
                class.methods[at].implementation.get_or_insert(section);
            }
            kind => {
                let index = *classes.entry(name.to_ascii_uppercase()).or_insert_with(|| {
                    outline.classes.push(new_class(name, kind));
                    outline.classes.len() - 1
                });
                current = Some(index);
                let class = &mut outline.classes[index];
                if kind == BlockKind::ClassImplementation {
                    class.implementation.get_or_insert(section);
                } else if class.definition.is_none() {
                    class.definition = Some(section);
                    define(class, block);
                    let names = class.methods.iter().map(|method| (index, method.name.to_ascii_uppercase()));
                    methods.extend(names.zip(0..));
                }
            }
        }
    }
    outline
}

/// The name and place of a block that belongs in the outline, even if the grammar does not know its opener.
fn named(block: Block) -> Option<(String, Section)> {
    use BlockKind::*;
    if !matches!(block.kind(), ClassDefinition | ClassImplementation | Interface | Method | Form | Module | Function) {
        return None;
    }
    let opener = block.opener();
    let (name, name_span) = match opener.name() {
        Some(node) => (plain(node), node.span()),
        None => opener.tokens().get(1).map(|token| (token.text.to_owned(), token.span()))?,
    };
    let span = block.span();
    let body = Span { start: opener.span().end, end: block.closer().map_or(span.end, |closer| closer.span().start) };
    Some((name, Section { span, body, name: name_span, statement: opener.index() }))
}

fn plain(name: Node) -> String {
    name.text().trim_start_matches('!').to_owned()
}

fn new_class(name: String, kind: BlockKind) -> Class {
    Class {
        name,
        kind: if kind == BlockKind::Interface { ClassKind::Interface } else { ClassKind::Class },
        definition: None,
        implementation: None,
        superclass: None,
        interfaces: Vec::new(),
        is_global: false,
        is_abstract: false,
        is_final: false,
        for_testing: false,
        methods: Vec::new(),
    }
}

fn define(class: &mut Class, block: Block) {
    let opener = block.opener();
    class.superclass = opener.child(NodeKind::SuperClass).and_then(|node| node.child(NodeKind::ClassName)).map(plain);
    class.is_global =
        opener.tokens().windows(2).any(|pair| pair[1].is_keyword() && pair[1].is("PUBLIC") && !pair[0].is("CREATE"));
    class.is_abstract = opener.has("ABSTRACT");
    class.is_final = opener.has("FINAL");
    class.for_testing = opener.has("FOR TESTING");
    let mut visibility = Visibility::Public;
    for statement in block.body() {
        match statement.kind() {
            StatementKind::PublicSection => visibility = Visibility::Public,
            StatementKind::ProtectedSection => visibility = Visibility::Protected,
            StatementKind::PrivateSection => visibility = Visibility::Private,
            StatementKind::Interfaces => class.interfaces.extend(statement.child(NodeKind::ClassName).map(plain)),
            StatementKind::Methods => class.methods.extend(declared(statement, visibility)),
            _ => {}
        }
    }
}

fn declared(statement: Statement, visibility: Visibility) -> Option<Method> {
    let name = statement.name()?;
    let span = if statement.colon().is_some() { statement.own_span() } else { statement.span() };
    let body = Span { start: span.end, end: span.end };
    let raising =
        statement.children().filter(|node| matches!(node.kind(), NodeKind::DefRaising | NodeKind::DefExceptions));
    Some(Method {
        name: plain(name),
        visibility: Some(visibility),
        declaration: Some(Section { span, body, name: name.span(), statement: statement.index() }),
        implementation: None,
        is_static: statement.first().is("CLASS"),
        is_abstract: statement.has("ABSTRACT"),
        is_redefinition: statement.has("REDEFINITION"),
        is_event_handler: statement.child(NodeKind::EventHandler).is_some(),
        for_testing: statement.has("FOR TESTING"),
        parameters: parameters(statement),
        exceptions: raising.flat_map(Node::children).map(plain).collect(),
    })
}

fn parameters(statement: Statement) -> Vec<Parameter> {
    statement.find_all(NodeKind::Parameter).filter_map(parameter).collect()
}

fn parameter(node: Node) -> Option<Parameter> {
    let name = node.child(NodeKind::DefinitionName)?;
    let direction = match node.parent().map(Node::kind) {
        Some(NodeKind::DefExporting) => Direction::Exporting,
        Some(NodeKind::DefChanging) => Direction::Changing,
        Some(NodeKind::DefReturning) => Direction::Returning,
        Some(NodeKind::DefUsing) => Direction::Using,
        Some(NodeKind::DefTables) => Direction::Tables,
        _ => Direction::Importing,
    };
    Some(Parameter {
        name: plain(name),
        span: name.span(),
        direction,
        typing: node.child(NodeKind::TypeReference).map(Node::text),
        by_value: node.first().is_keyword() && node.first().is("VALUE"),
        optional: node.has("OPTIONAL") || node.child(NodeKind::Value).is_some(),
    })
}

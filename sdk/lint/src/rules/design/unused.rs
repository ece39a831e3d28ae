//! Rules about things that are declared and never used.

use std::collections::HashMap;

use adtbox_abap::{Block, BlockKind, Node, NodeKind, Statement, StatementKind as Kind, Visibility};

use super::edits::remove;
use super::symbols::{CLASS_VARIABLES, CONSTANTS, Name, STATICS, STRUCTURES, VARIABLES, members};
use super::usage::{Mentions, Reach, Unused, closed_classes, complete_classes, unused};
use super::walk::{blocks, is_any, is_excused, name, start};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{DefaultValue, Rule, RuleOption};

const SKIP_NAMES: RuleOption = RuleOption::new("skipNames", DefaultValue::List(&[]), "Accept these names");

pub(super) const UNUSED_VARIABLES: Rule = Rule {
    name: "unused_variables",
    summary: "Remove variables, constants and parameters that nothing uses",
    explanation: "Checks what no other file can reach: the variables of procedures, the parameters of forms and of \
                  methods that cannot be redefined, the private attributes of local classes without friends, and the \
                  global data of a program without includes or screens. Attributes of global classes are not \
                  checked, nor is code with macros. `##NEEDED` or `\"#EC NEEDED` excuses a declaration. The fix \
                  removes a local declaration.",
    bad: "FORM greet.\n  DATA name TYPE string.\n  WRITE 'hello'.\nENDFORM.",
    good: "FORM greet.\n  WRITE 'hello'.\nENDFORM.",
    options: &[
        SKIP_NAMES,
        RuleOption::flag("skipAbstract", false, "No effect: the parameters of abstract methods are never reported"),
    ],
    fixes: true,
    check: unused_variables,
    ..Rule::WARNING
};

fn unused_variables(subject: &Subject, options: &Options, report: &mut Report) {
    let others = &[Kind::FieldSymbol, Kind::Ranges, Kind::Parameter, Kind::SelectOption];
    let mut found = unused(subject, &[VARIABLES, CLASS_VARIABLES, CONSTANTS, STATICS, others].concat(), true);
    for form in blocks(subject, &[BlockKind::Form]) {
        found.extend(unused_parameters(subject, form.opener(), form));
    }
    for class in complete_classes(subject) {
        let is_final = class.definition.opener().has("FINAL");
        let bodies = class.implementation.items().map(start).filter(|method| method.kind() == Kind::Method);
        let key = |method: Statement| method.name().map(|node| Name::new(name(subject, node)));
        let bodies: HashMap<_, _> = bodies.map(|method| (key(method), method.block())).collect();
        for (visibility, method) in members(class.definition).filter(|(_, member)| member.kind() == Kind::Methods) {
            let has_one_body = is_final
                || visibility == Visibility::Private
                || method.first().is("CLASS")
                || method.has("FINAL")
                || key(method) == Some(Name::new("constructor"));
            // An event or a framework dictates the parameters of a handler.
            if let Some(Some(body)) = bodies.get(&key(method)).filter(|_| has_one_body && !method.has("FOR")) {
                found.extend(unused_parameters(subject, method, *body));
            }
        }
    }
    add_all(subject, options, report, found);
}

fn unused_parameters<'a>(subject: &Subject<'a>, signature: Statement<'a>, body: Block<'a>) -> Vec<Unused<'a>> {
    let parameters = signature.find_all(NodeKind::Parameter).filter_map(|it| it.child(NodeKind::DefinitionName));
    let Some(mentions) = parameters.clone().next().and_then(|_| Mentions::of(body.body(), Reach::Local)) else {
        return Vec::new();
    };
    let returns_value = body.body().any(|it| it.kind() == Kind::Return && it.tokens().len() > 1);
    let is_returned =
        |node: Node| node.parent().and_then(Node::parent).is_some_and(|it| it.kind() == NodeKind::DefReturning);
    let unused = parameters.filter(|node| !(mentions.has(name(subject, *node)) || returns_value && is_returned(*node)));
    unused.map(|name| Unused { statement: signature, name, is_removable: false }).collect()
}

fn add_all(subject: &Subject, options: &Options, report: &mut Report, found: Vec<Unused>) {
    for together in found.chunk_by(|a, b| a.statement == b.statement) {
        let statement = together[0].statement;
        let structure = statement.block().filter(|block| STRUCTURES.contains(&block.kind()));
        let mut marked = [statement].into_iter().chain(structure.and_then(Block::closer));
        if marked.any(|it| is_excused(subject, it, &["##NEEDED"], &["NEEDED"])) {
            continue;
        }
        for unused in together.iter().filter(|unused| !options.lists(SKIP_NAMES.name, name(subject, unused.name))) {
            let edits = unused.is_removable.then(|| remove(subject, statement)).into_iter().flatten();
            report.add(unused.name.span(), format!("{} is never used", name(subject, unused.name))).fix(edits);
        }
    }
}

pub(super) const UNUSED_TYPES: Rule = Rule {
    name: "unused_types",
    summary: "Remove types that nothing uses",
    explanation: "Checks the types of procedures, the private types of local classes without friends, and those of a \
                  program without includes or screens. Types of global classes and interfaces are not checked.",
    bad: "FORM greet.\n  TYPES name TYPE string.\n  WRITE 'hello'.\nENDFORM.",
    good: "FORM greet.\n  WRITE 'hello'.\nENDFORM.",
    options: &[SKIP_NAMES],
    fixes: true,
    check: |subject, options, report| {
        add_all(subject, options, report, unused(subject, &[Kind::Type, Kind::TypeBegin], false));
    },
    ..Rule::OFF
};

pub(super) const UNUSED_METHODS: Rule = Rule {
    name: "unused_methods",
    summary: "Remove private methods that nothing calls",
    explanation: "Checks local classes without friends, test classes included. Global classes are not checked: a \
                  friend in another include may call their private methods. `##CALLED` or `\"#EC CALLED` excuses a \
                  method.",
    bad: "CLASS lcl DEFINITION.\n  PRIVATE SECTION.\n    METHODS run.\nENDCLASS.\n\
          CLASS lcl IMPLEMENTATION.\n  METHOD run.\n  ENDMETHOD.\nENDCLASS.",
    good: "CLASS lcl DEFINITION.\nENDCLASS.\nCLASS lcl IMPLEMENTATION.\nENDCLASS.",
    check: unused_methods,
    ..Rule::WARNING
};

/// The runtime calls these.
const IMPLICIT: &[&str] = &["constructor", "class_constructor", "setup", "teardown", "class_setup", "class_teardown"];

fn unused_methods(subject: &Subject, _: &Options, report: &mut Report) {
    for class in closed_classes(subject) {
        let Some(mentions) = Mentions::of(class.implementation.body(), Reach::Member) else { continue };
        for (visibility, method) in members(class.definition).filter(|(_, member)| member.kind() == Kind::Methods) {
            // FOR marks tests, and the handlers of events and of RAP.
            if let Some(node) = method.name().filter(|_| visibility == Visibility::Private && !method.has("FOR"))
                && !is_any(node.first(), IMPLICIT)
                && !mentions.has(name(subject, node))
                && !is_excused(subject, method, &["##CALLED", "##NEEDED"], &["CALLED", "NEEDED"])
            {
                report.add(node.span(), format!("the method {} is never called", name(subject, node)));
            }
        }
    }
}

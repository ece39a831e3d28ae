//! Rules about classes and their members.

use std::collections::{HashMap, HashSet};

use adtbox_abap::{BlockKind, Class, NodeKind, Statement, StatementKind as Kind, Visibility};

use super::symbols::{
    CLASS_VARIABLES, DEFINITIONS, Name, VARIABLES, is_exception_class, is_global, is_opaque, members,
};
use super::walk::{blocks, name, start};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Rule, RuleOption};

pub(super) const CONSTRUCTOR_VISIBILITY_PUBLIC: Rule = Rule {
    name: "constructor_visibility_public",
    summary: "Declare the constructor of a global class in the public section",
    explanation: "A caller's syntax check may read only that section. `CREATE PRIVATE` restricts who creates objects.",
    bad: "CLASS zcl_log DEFINITION PUBLIC CREATE PRIVATE.\n  PRIVATE SECTION.\n    METHODS constructor.\nENDCLASS.",
    good: "CLASS zcl_log DEFINITION PUBLIC CREATE PRIVATE.\n  PUBLIC SECTION.\n    METHODS constructor.\nENDCLASS.",
    check: constructor_visibility_public,
    ..Rule::OFF
};

fn constructor_visibility_public(subject: &Subject, _: &Options, report: &mut Report) {
    for class in subject.outline().classes.iter().filter(|class| class.is_global) {
        let hidden = class.method("constructor").filter(|method| method.visibility > Some(Visibility::Public));
        if let Some(declaration) = hidden.and_then(|method| method.declaration) {
            report.add(declaration.name, "move the constructor to the public section");
        }
    }
}

pub(super) const NO_PUBLIC_ATTRIBUTES: Rule = Rule {
    name: "no_public_attributes",
    summary: "Keep attributes out of the public section",
    explanation: "Any caller could change them. Exception classes need theirs for message texts, and are skipped.",
    bad: "CLASS lcl DEFINITION.\n  PUBLIC SECTION.\n    DATA count TYPE i.\nENDCLASS.",
    good: "CLASS lcl DEFINITION.\n  PRIVATE SECTION.\n    DATA count TYPE i.\nENDCLASS.",
    options: &[
        RuleOption::flag("allowReadOnly", false, "Accept READ-ONLY attributes"),
        RuleOption::flag("ignoreTestClasses", false, "Skip classes FOR TESTING"),
    ],
    check: no_public_attributes,
    ..Rule::OFF
};

fn no_public_attributes(subject: &Subject, options: &Options, report: &mut Report) {
    let is_skipped =
        |opener| is_exception_class(opener) || options.flag("ignoreTestClasses") && opener.has("FOR TESTING");
    for (visibility, member) in
        blocks(subject, DEFINITIONS).filter(|class| !is_skipped(class.opener())).flat_map(members)
    {
        if visibility == Visibility::Public
            && (VARIABLES.contains(&member.kind()) || CLASS_VARIABLES.contains(&member.kind()))
            && !(options.flag("allowReadOnly") && member.has("READ-ONLY"))
            && let Some(node) = member.name()
        {
            report.add(node.span(), format!("the attribute {} is public", name(subject, node)));
        }
    }
}

pub(super) const NO_ALIASES: Rule = Rule {
    name: "no_aliases",
    summary: "Do not use ALIASES",
    explanation: "An alias gives one member two names, and hides the interface that it comes from.",
    bad: "INTERFACE lif.\n  INTERFACES zif_log.\n  ALIASES add FOR zif_log~add.\nENDINTERFACE.",
    good: "INTERFACE lif.\n  INTERFACES zif_log.\nENDINTERFACE.",
    options: &[RuleOption::flag("ignorePrivate", false, "Accept aliases in the private section")],
    check: no_aliases,
    ..Rule::OFF
};

fn no_aliases(subject: &Subject, options: &Options, report: &mut Report) {
    for (visibility, alias) in blocks(subject, DEFINITIONS).flat_map(members) {
        if alias.kind() == Kind::Aliases && !(visibility == Visibility::Private && options.flag("ignorePrivate")) {
            report.add(alias.name().map_or(alias.span(), |node| node.span()), "use the interface's name, not an alias");
        }
    }
}

pub(super) const METHOD_IMPLEMENTED_TWICE: Rule = Rule {
    name: "method_implemented_twice",
    summary: "Declare and implement a method only once",
    explanation: "SAP does not activate such a class.",
    bad: "CLASS lcl IMPLEMENTATION.\n  METHOD run.\n  ENDMETHOD.\n  METHOD run.\n  ENDMETHOD.\nENDCLASS.",
    good: "CLASS lcl IMPLEMENTATION.\n  METHOD run.\n  ENDMETHOD.\nENDCLASS.",
    check: method_implemented_twice,
    ..Rule::ERROR
};

fn method_implemented_twice(subject: &Subject, _: &Options, report: &mut Report) {
    for class in blocks(subject, &[BlockKind::ClassImplementation, BlockKind::ClassDefinition, BlockKind::Interface]) {
        let mut seen = HashSet::new();
        let methods = class.items().map(start).filter(|it| matches!(it.kind(), Kind::Method | Kind::Methods));
        for node in methods.filter_map(Statement::name).filter(|node| !seen.insert(Name::new(name(subject, *node)))) {
            let verb = if class.kind() == BlockKind::ClassImplementation { "implemented" } else { "declared" };
            report.add(node.span(), format!("the method {} is already {verb}", name(subject, node))).rejected(true);
        }
    }
}

pub(super) const IMPLEMENT_METHODS: Rule = Rule {
    name: "implement_methods",
    summary: "Implement every method that a class declares",
    explanation: "Checks classes whose definition and implementation are in the same file. Of their interfaces, \
                  only those in that file are known. At most 20 methods are named for a class.",
    bad: "CLASS lcl DEFINITION.\n  PUBLIC SECTION.\n    METHODS run.\nENDCLASS.\nCLASS lcl IMPLEMENTATION.\nENDCLASS.",
    good: "CLASS lcl DEFINITION.\n  PUBLIC SECTION.\n    METHODS run.\nENDCLASS.\n\
           CLASS lcl IMPLEMENTATION.\n  METHOD run.\n  ENDMETHOD.\nENDCLASS.",
    check: implement_methods,
    ..Rule::WARNING
};

/// Many classes can share one large interface.
const MAX_MISSING: usize = 20;

fn implement_methods(subject: &Subject, _: &Options, report: &mut Report) {
    let classes = &subject.outline().classes;
    let required: HashMap<_, Vec<_>> =
        classes.iter().map(|class| (Name::new(&class.name), required_by(subject, class).collect())).collect();
    for class in classes.iter().filter(|_| subject.is_well_nested()) {
        let (Some(definition), Some(implementation)) = (class.definition, class.implementation) else { continue };
        let block = |index| subject.file.statement(index).and_then(Statement::block);
        let (Some(declared), Some(implemented)) = (block(definition.statement), block(implementation.statement)) else {
            continue;
        };
        // An alias, a macro or an include may stand for any method.
        let hides = |it: Statement| it.kind() == Kind::Aliases || is_opaque(it);
        if declared.items().chain(implemented.items()).map(start).any(hides) {
            continue;
        }
        let done = class.methods.iter().filter(|method| method.implementation.is_some());
        let done: HashSet<_> = done.map(|method| Name::new(&method.name)).collect();
        let methods_of = |owner| required.get(&Name::new(owner)).into_iter().flatten();
        // `ABSTRACT METHODS` and `PARTIALLY IMPLEMENTED` are additions, and a superclass may have the interface too.
        let plain = declared.body().filter(|it| it.kind() == Kind::Interfaces && it.tokens().len() == 2);
        let interfaces = plain.filter(|_| class.superclass.is_none()).map(|it| it.tokens()[1].text);
        let inherited = interfaces.flat_map(|used| methods_of(used).map(move |method| format!("{used}~{method}")));
        let all = methods_of(&class.name).map(|method| method.to_string()).chain(inherited);
        for method in all.filter(|method| !done.contains(&Name::new(method))).take(MAX_MISSING) {
            report.add(implementation.name, format!("the method {method} is not implemented"));
        }
    }
}

fn required_by<'a>(subject: &'a Subject, class: &'a Class) -> impl Iterator<Item = &'a str> {
    let is_optional = |it: Statement| ["ABSTRACT", "DEFAULT IGNORE", "DEFAULT FAIL"].iter().any(|word| it.has(word));
    class.methods.iter().filter_map(move |method| {
        let declaration = subject.file.statement(method.declaration?.statement)?;
        (!is_optional(declaration)).then_some(method.name.as_str())
    })
}

pub(super) const CHECK_ABSTRACT: Rule = Rule {
    name: "check_abstract",
    summary: "Use ABSTRACT where it can take effect",
    explanation: "An abstract method needs an abstract class, and a class that is both abstract and final can never \
                  have an object.",
    bad: "CLASS lcl DEFINITION.\n  PUBLIC SECTION.\n    METHODS run ABSTRACT.\nENDCLASS.",
    good: "CLASS lcl DEFINITION ABSTRACT.\n  PUBLIC SECTION.\n    METHODS run ABSTRACT.\nENDCLASS.",
    check: check_abstract,
    ..Rule::OFF
};

fn check_abstract(subject: &Subject, _: &Options, report: &mut Report) {
    for class in &subject.outline().classes {
        if let Some(definition) = class.definition.filter(|_| class.is_abstract && class.is_final && !class.for_testing)
        {
            report.add(definition.name, format!("{} is both ABSTRACT and FINAL", class.name));
        }
        let misplaced = class.methods.iter().filter(|method| method.is_abstract && !class.is_abstract);
        for declaration in misplaced.filter_map(|method| method.declaration) {
            report.add(declaration.name, format!("this method is abstract, but {} is not", class.name));
        }
    }
}

pub(super) const LOCAL_TESTCLASS_CONSISTENCY: Rule = Rule {
    name: "local_testclass_consistency",
    summary: "Keep the test classes of a global class in its test include",
    explanation: "Only that include is left out of a production system. The class's XML file is not checked.",
    bad: "CLASS ltcl DEFINITION FOR TESTING.\nENDCLASS.",
    good: "CLASS lcl DEFINITION.\nENDCLASS.",
    example_file: "zcl_example.clas.locals_imp.abap",
    check: local_testclass_consistency,
    ..Rule::OFF
};

fn local_testclass_consistency(subject: &Subject, _: &Options, report: &mut Report) {
    if subject.object_type != "clas" || subject.include == "testclasses" {
        return;
    }
    let tests = subject.statements(Kind::ClassDefinition).filter(|it| it.has("FOR TESTING") && !is_global(*it));
    for node in tests.filter_map(|opener| opener.child(NodeKind::DefinitionName)) {
        report.add(node.span(), format!("move {} to the test include", name(subject, node)));
    }
}

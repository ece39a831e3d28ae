//! Rules that hold names to patterns.

use adtbox_abap::{Node, NodeKind, Statement, StatementKind as Kind};

use super::symbols::{
    CLASS_VARIABLES, CONSTANTS, DEFINITIONS, TYPES, VARIABLES, declarations, is_exception_class, is_global, members,
    procedure,
};
use super::walk::{blocks, name};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{DefaultValue, Rule, RuleOption};

pub(super) const fn pattern(option: &'static str, default: &'static str, summary: &'static str) -> RuleOption {
    RuleOption::new(option, DefaultValue::Pattern(default), summary).essential()
}

const PATTERN_KIND: RuleOption = RuleOption::new(
    "patternKind",
    DefaultValue::Choice(&["required", "forbidden"]),
    "Whether names must match the patterns, or must not",
);
const IGNORE_NAMES: RuleOption = RuleOption::new("ignoreNames", DefaultValue::List(&[]), "Accept these names");
const IGNORE_PATTERNS: RuleOption =
    RuleOption::new("ignorePatterns", DefaultValue::Patterns(&[]), "Accept names that match one of these");

/// Holds a name to the pattern in `option`, and to the three options that modify it if the rule has them.
fn check(subject: &Subject, options: &Options, report: &mut Report, option: &str, node: Node) {
    let [pattern] = options.patterns(option) else { return };
    let name = name(subject, node);
    let is_modified = options.declares(&PATTERN_KIND);
    let is_forbidden = is_modified && options.text(PATTERN_KIND.name) == Some("forbidden");
    let is_ignored = || {
        options.lists(IGNORE_NAMES.name, name)
            || options.patterns(IGNORE_PATTERNS.name).iter().any(|ignored| ignored.is_match(name))
    };
    if pattern.is_match(name) == is_forbidden && !(is_modified && is_ignored()) {
        let verb = if is_forbidden { "must not match" } else { "does not match" };
        report.add(node.span(), format!("{name} {verb} {pattern}"));
    }
}

pub(super) const CLASS_ATTRIBUTE_NAMES: Rule = Rule {
    name: "class_attribute_names",
    summary: "Name attributes by a pattern",
    explanation: "By default a static attribute starts with `g?_` and an instance attribute with `m?_`.",
    bad: "INTERFACE zif_log PUBLIC.\n  DATA count TYPE i.\nENDINTERFACE.",
    good: "INTERFACE zif_log PUBLIC.\n  DATA mv_count TYPE i.\nENDINTERFACE.",
    example_file: "zif_log.intf.abap",
    options: &[
        PATTERN_KIND,
        IGNORE_NAMES,
        IGNORE_PATTERNS,
        RuleOption::flag("ignoreExceptions", true, "Skip exception classes"),
        RuleOption::flag("ignoreLocal", true, "Skip local classes and interfaces"),
        RuleOption::flag("ignoreInterfaces", false, "Skip interfaces"),
        pattern("statics", "^G._.+$", "The pattern for CLASS-DATA"),
        pattern("instance", "^M._.+$", "The pattern for DATA"),
        pattern("constants", "", "The pattern for CONSTANTS"),
    ],
    check: class_attribute_names,
    ..Rule::OFF
};

fn class_attribute_names(subject: &Subject, options: &Options, report: &mut Report) {
    let is_skipped = |opener: Statement| {
        options.flag("ignoreExceptions") && is_exception_class(opener)
            || options.flag("ignoreLocal") && !is_global(opener)
            || options.flag("ignoreInterfaces") && opener.kind() == Kind::Interface
    };
    for (_, member) in blocks(subject, DEFINITIONS).filter(|class| !is_skipped(class.opener())).flat_map(members) {
        let kinds = [("statics", CLASS_VARIABLES), ("instance", VARIABLES), ("constants", CONSTANTS)];
        let option = kinds.into_iter().find(|(_, kinds)| kinds.contains(&member.kind()));
        if let Some(((option, _), node)) = option.zip(member.name()) {
            check(subject, options, report, option, node);
        }
    }
}

pub(super) const LOCAL_VARIABLE_NAMES: Rule = Rule {
    name: "local_variable_names",
    summary: "Name the variables of a procedure by a pattern",
    explanation: "Inline declarations count. By default a variable starts with `l?_` and a constant with `lc_`.",
    bad: "FORM greet.\n  DATA name TYPE string.\nENDFORM.",
    good: "FORM greet.\n  DATA lv_name TYPE string.\nENDFORM.",
    options: &[
        PATTERN_KIND,
        IGNORE_NAMES,
        IGNORE_PATTERNS,
        pattern("expectedData", "^L._.+$", "The pattern for variables"),
        pattern("expectedConstant", "^LC_.+$", "The pattern for constants that are not structures"),
        pattern("expectedFS", "^<L._.+>$", "The pattern for field symbols"),
    ],
    check: local_variable_names,
    ..Rule::OFF
};

fn local_variable_names(subject: &Subject, options: &Options, report: &mut Report) {
    let groups = [
        ("expectedData", VARIABLES, Some(NodeKind::InlineData)),
        ("expectedConstant", &[Kind::Constant], None),
        ("expectedFS", &[Kind::FieldSymbol], Some(NodeKind::InlineFieldSymbol)),
    ];
    for (option, kinds, inline) in groups {
        let names = declarations(subject, kinds).chain(inline.into_iter().flat_map(|kind| inline_names(subject, kind)));
        for (_, node) in names.filter(|(statement, _)| procedure(*statement).is_some()) {
            check(subject, options, report, option, node);
        }
    }
}

pub(super) fn inline_names<'a>(
    subject: &Subject<'a>,
    kind: NodeKind,
) -> impl Iterator<Item = (Statement<'a>, Node<'a>)> {
    subject.nodes(kind).filter_map(|(statement, inline)| Some((statement, inline.child(NodeKind::DefinitionName)?)))
}

pub(super) const METHOD_PARAMETER_NAMES: Rule = Rule {
    name: "method_parameter_names",
    summary: "Name the parameters of methods by a pattern",
    explanation: "By default the first letter tells the direction. Handlers of events and of RAP are skipped.",
    bad: "INTERFACE lif.\n  METHODS greet IMPORTING name TYPE string.\nENDINTERFACE.",
    good: "INTERFACE lif.\n  METHODS greet IMPORTING iv_name TYPE string.\nENDINTERFACE.",
    options: &[
        PATTERN_KIND,
        IGNORE_NAMES,
        IGNORE_PATTERNS,
        RuleOption::flag("ignoreExceptions", true, "Skip exception classes"),
        pattern("importing", "^I._.+$", "The pattern for IMPORTING parameters"),
        pattern("returning", "^R._.+$", "The pattern for RETURNING parameters"),
        pattern("changing", "^C._.+$", "The pattern for CHANGING parameters"),
        pattern("exporting", "^E._.+$", "The pattern for EXPORTING parameters"),
    ],
    check: method_parameter_names,
    ..Rule::OFF
};

fn method_parameter_names(subject: &Subject, options: &Options, report: &mut Report) {
    let is_skipped = |opener| options.flag("ignoreExceptions") && is_exception_class(opener);
    let members = blocks(subject, DEFINITIONS).filter(|class| !is_skipped(class.opener())).flat_map(members);
    for (_, method) in members.filter(|(_, it)| it.kind() == Kind::Methods && !is_handler(*it)) {
        for section in method.children() {
            let option = match section.kind() {
                NodeKind::DefImporting => "importing",
                NodeKind::DefReturning => "returning",
                NodeKind::DefChanging => "changing",
                NodeKind::DefExporting => "exporting",
                _ => continue,
            };
            for node in section.children().filter_map(|parameter| parameter.child(NodeKind::DefinitionName)) {
                check(subject, options, report, option, node);
            }
        }
    }
}

fn is_handler(method: Statement) -> bool {
    method.has("FOR") && !method.has("FOR TESTING")
}

pub(super) const LOCAL_CLASS_NAMING: Rule = Rule {
    name: "local_class_naming",
    summary: "Name local classes by a pattern",
    explanation: "A class counts as an exception class if its superclass is named like one.",
    bad: "CLASS helper DEFINITION.\nENDCLASS.",
    good: "CLASS lcl_helper DEFINITION.\nENDCLASS.",
    options: &[
        PATTERN_KIND,
        IGNORE_NAMES,
        IGNORE_PATTERNS,
        pattern("local", "^LCL_.+$", "The pattern for ordinary classes"),
        pattern("exception", "^LCX_.+$", "The pattern for exception classes"),
        pattern("test", "^LTCL_.+$", "The pattern for test classes"),
    ],
    check: local_class_naming,
    ..Rule::OFF
};

fn local_class_naming(subject: &Subject, options: &Options, report: &mut Report) {
    for (opener, node) in declarations(subject, &[Kind::ClassDefinition]).filter(|(opener, _)| !is_global(*opener)) {
        let option = match opener {
            _ if opener.has("FOR TESTING") => "test",
            _ if is_exception_class(opener) => "exception",
            _ => "local",
        };
        check(subject, options, report, option, node);
    }
}

pub(super) const TYPES_NAMING: Rule = Rule {
    name: "types_naming",
    summary: "Name types by a pattern",
    explanation: "The components of a structure and the values of an enumeration are not checked.",
    bad: "TYPES amount TYPE p LENGTH 8 DECIMALS 2.",
    good: "TYPES ty_amount TYPE p LENGTH 8 DECIMALS 2.",
    options: &[pattern("pattern", "^TY_.+$", "The pattern for types")],
    check: |subject, options, report| {
        declarations(subject, TYPES).for_each(|(_, node)| check(subject, options, report, "pattern", node));
    },
    ..Rule::OFF
};

pub(super) const MACRO_NAMING: Rule = Rule {
    name: "macro_naming",
    summary: "Name macros by a pattern",
    explanation: "A prefix tells the call of a macro from a statement.",
    bad: "DEFINE greet.\n  WRITE &1.\nEND-OF-DEFINITION.",
    good: "DEFINE _greet.\n  WRITE &1.\nEND-OF-DEFINITION.",
    options: &[pattern("pattern", "^_.+$", "The pattern for macros")],
    check: |subject, options, report| {
        declarations(subject, &[Kind::Define]).for_each(|(_, node)| check(subject, options, report, "pattern", node));
    },
    ..Rule::OFF
};

pub(super) const SELECTION_SCREEN_NAMING: Rule = Rule {
    name: "selection_screen_naming",
    summary: "Name the elements of a selection screen by a pattern",
    explanation: "They are global variables of the program, and a prefix shows where their values come from.",
    bad: "PARAMETERS carrier TYPE s_carr_id.",
    good: "PARAMETERS p_carr TYPE s_carr_id.",
    options: &[
        PATTERN_KIND,
        IGNORE_NAMES,
        IGNORE_PATTERNS,
        pattern("parameter", "^P_.+$", "The pattern for PARAMETERS"),
        pattern("selectOption", "^S_.+$", "The pattern for SELECT-OPTIONS"),
        pattern("screenElement", "^SC_.+$", "The pattern for the variables of titles, comments and buttons"),
    ],
    check: selection_screen_naming,
    ..Rule::OFF
};

fn selection_screen_naming(subject: &Subject, options: &Options, report: &mut Report) {
    for (option, kind) in [("parameter", Kind::Parameter), ("selectOption", Kind::SelectOption)] {
        declarations(subject, &[kind]).for_each(|(_, node)| check(subject, options, report, option, node));
    }
    for element in subject.statements(Kind::SelectionScreen) {
        let follows_keyword =
            |node: &Node| subject.before(node.first()).is_some_and(|before| before.is("TITLE") || before.text == ")");
        if let Some(node) = element.children().find(|node| node.tokens().len() == 1 && follows_keyword(node)) {
            check(subject, options, report, "screenElement", node);
        }
    }
}

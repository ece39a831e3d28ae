//! Rules about names that must not be used.

use adtbox_abap::{Node, NodeKind, Statement, StatementKind as Kind};

use super::naming::{inline_names, pattern};
use super::symbols::{CLASS_VARIABLES, CONSTANTS, STATICS, TYPES, VARIABLES};
use super::walk::name;
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{DefaultValue, Rule, RuleOption};

pub(super) const FORBIDDEN_IDENTIFIER: Rule = Rule {
    name: "forbidden_identifier",
    summary: "Do not use the listed names",
    explanation: "Every name in the code is compared, whatever it stands for. Keywords, literals and comments are not.",
    bad: "CALL METHOD cl_demo_output=>display( flights ).",
    good: "out->write( flights ).",
    example_options: "{ check: ['^cl_demo_'] }",
    options: &[
        RuleOption::new("check", DefaultValue::Patterns(&[]), "Report names that match one of these").essential()
    ],
    check: forbidden_identifier,
    ..Rule::OFF
};

fn forbidden_identifier(subject: &Subject, options: &Options, report: &mut Report) {
    let patterns = options.patterns("check");
    let names = subject.code().filter(|_| !patterns.is_empty()).flat_map(Statement::tokens);
    for token in names.filter(|token| token.is_identifier()) {
        if patterns.iter().any(|pattern| pattern.is_match(token.text.trim_start_matches('!'))) {
            report.add(token.span(), format!("the name {} is not allowed", token.text));
        }
    }
}

pub(super) const NO_PREFIXES: Rule = Rule {
    name: "no_prefixes",
    summary: "Do not encode the scope or the type in a name",
    explanation: "Clean ABAP advises against such prefixes. Do not combine this rule with those that require them. \
                  A pattern sees the `!` before a parameter, so the default one does not match there.",
    bad: "DATA lv_count TYPE i.",
    good: "DATA count TYPE i.",
    options: &[
        pattern("data", "^[LGM].?_", "The prefixes of variables"),
        pattern("statics", "^S.?_", "The prefixes of STATICS"),
        pattern("fieldSymbols", "^<[LGM].?_", "The prefixes of field symbols"),
        pattern("constants", "^[LGM]?C.?_", "The prefixes of constants"),
        pattern("types", "^TY_", "The prefixes of types"),
        pattern("methodParameters", "^[ICER].?_", "The prefixes of the parameters of methods"),
        RuleOption::flag("allowIsPrefixBoolean", true, "Accept is_ on a parameter of type abap_bool"),
        RuleOption::new(
            "maxIssuesPerFile",
            crate::DefaultValue::Number(RuleOption::DEFAULT_MAX_ISSUES),
            "Check no further kind of name once a file has this many issues",
        ),
    ],
    check: no_prefixes,
    ..Rule::OFF
};

fn no_prefixes(subject: &Subject, options: &Options, report: &mut Report) {
    let named = |kinds| subject.statements_of(kinds).filter_map(Statement::name);
    let inline = |kind| inline_names(subject, kind).map(|(_, node)| node);
    let is_question = |parameter: &Node| {
        let typing = parameter.child(NodeKind::TypeReference).filter(|typing| typing.last().is("abap_bool"));
        let start = parameter.child(NodeKind::DefinitionName).and_then(|node| name(subject, node).get(..3));
        options.flag("allowIsPrefixBoolean") && typing.and(start).is_some_and(|start| start.eq_ignore_ascii_case("is_"))
    };
    let parameters = subject.statements(Kind::Methods).flat_map(|method| method.find_all(NodeKind::Parameter));
    let parameters = parameters.filter(|it| !is_question(it)).filter_map(|it| it.child(NodeKind::DefinitionName));
    let limit = options.number("maxIssuesPerFile").filter(|limit| *limit > 0).unwrap_or(RuleOption::DEFAULT_MAX_ISSUES);
    let mut check = |option, names: &mut dyn Iterator<Item = Node>| {
        if report.issues.len() >= limit {
            return;
        }
        let [prefix] = options.patterns(option) else { return };
        for node in names.filter(|node| prefix.is_match(subject.text(node.span()))) {
            report.add(node.span(), format!("leave out the prefix of {}", name(subject, node)));
        }
    };
    check("data", &mut named(VARIABLES).chain(named(CLASS_VARIABLES)).chain(inline(NodeKind::InlineData)));
    check("statics", &mut named(STATICS));
    check("fieldSymbols", &mut named(&[Kind::FieldSymbol]).chain(inline(NodeKind::InlineFieldSymbol)));
    check("constants", &mut named(CONSTANTS));
    check("types", &mut named(TYPES));
    check("methodParameters", &mut { parameters });
}

//! Rules about names that must not be used.

use adtbox_abap::{Node, NodeKind, Statement, StatementKind as Kind};

use super::naming::pattern;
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
    explanation: "Clean ABAP advises against such prefixes. Do not combine this rule with those that require them.",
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
        RuleOption::MAX_ISSUES,
    ],
    check: no_prefixes,
    ..Rule::OFF
};

fn no_prefixes(subject: &Subject, options: &Options, report: &mut Report) {
    for (statement, node) in subject.nodes(NodeKind::DefinitionName) {
        let is_among = |kinds: &[Kind]| kinds.contains(&statement.kind());
        let option = match node.parent().map(Node::kind) {
            Some(NodeKind::InlineData) => "data",
            Some(NodeKind::InlineFieldSymbol) => "fieldSymbols",
            Some(NodeKind::Parameter) if is_among(&[Kind::Methods]) => "methodParameters",
            None if is_among(VARIABLES) || is_among(CLASS_VARIABLES) => "data",
            None if is_among(STATICS) => "statics",
            None if is_among(&[Kind::FieldSymbol]) => "fieldSymbols",
            None if is_among(CONSTANTS) => "constants",
            None if is_among(TYPES) => "types",
            _ => continue,
        };
        let name = name(subject, node);
        let is_question = || {
            let typing = node.parent().and_then(|parameter| parameter.child(NodeKind::TypeReference));
            name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("is_"))
                && typing.is_some_and(|typing| typing.last().is("abap_bool"))
        };
        if options.patterns(option).iter().any(|prefix| prefix.is_match(name))
            && !(options.flag("allowIsPrefixBoolean") && is_question())
        {
            report.add(node.span(), format!("leave out the prefix of {name}"));
        }
    }
}

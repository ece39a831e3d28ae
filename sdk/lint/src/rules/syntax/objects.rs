//! Rules that compare a source with the object that its file name stands for.

use adtbox_abap::StatementKind;

use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Release, Rule, Severity};

pub(super) const CLOUD_TYPES: Rule = Rule {
    name: "cloud_types",
    summary: "Use only object types that ABAP Cloud has",
    explanation: "ABAP Cloud has no programs, includes or type groups. The rule is silent on other releases, and \
                  sees only objects that hold ABAP code.",
    bad: "DATA total TYPE i.",
    good: "\" Moved to a class that implements if_oo_adt_classrun",
    example_release: Release::Cloud,
    cloud: Some(Severity::Error),
    check: cloud_types,
    ..Rule::OFF
};

fn cloud_types(subject: &Subject, _: &Options, report: &mut Report) {
    let kind = match subject.object_type.as_str() {
        "prog" => "programs or includes",
        "type" => "type groups",
        _ => return,
    };
    if subject.release == Release::Cloud && subject.code().next().is_some() {
        report.add(subject.lines[0].span(), format!("ABAP Cloud has no {kind}")).rejected(true);
    }
}

pub(super) const GLOBAL_CLASS: Rule = Rule {
    name: "global_class",
    summary: "Match a global class or interface with its file",
    explanation: "The main file of a class or an interface defines it with `PUBLIC`, under the name of the file. \
                  Classes in other files are local.",
    bad: "INTERFACE zif_other PUBLIC.\nENDINTERFACE.",
    good: "INTERFACE zif_order PUBLIC.\nENDINTERFACE.",
    example_file: "zif_order.intf.abap",
    check: global_class,
    ..Rule::OFF
};

fn global_class(subject: &Subject, _: &Options, report: &mut Report) {
    use StatementKind::{ClassDefinition, ClassImplementation, Interface};
    let is_main = subject.is_global_source();
    for statement in subject.statements_of(&[ClassDefinition, ClassImplementation, Interface]) {
        let [_, name, additions @ ..] = statement.tokens() else { continue };
        let mut words = additions.iter().enumerate();
        let is_public = words.any(|(at, word)| {
            word.is_keyword() && word.is("PUBLIC") && !additions[..at].last().is_some_and(|before| before.is("CREATE"))
        });
        if is_main && !name.is(&subject.object_name) {
            report.add(name.span(), format!("the file is named for `{}`, not `{}`", subject.object_name, name.text));
        } else if is_main && !is_public && statement.kind() != ClassImplementation {
            report.add(name.span(), format!("`{}` is global, and needs `PUBLIC`", name.text));
        } else if !is_main && is_public && statement.kind() == ClassDefinition && !subject.object_type.is_empty() {
            report.add(name.span(), format!("`{}` is local, and cannot be `PUBLIC`", name.text));
        }
    }
}

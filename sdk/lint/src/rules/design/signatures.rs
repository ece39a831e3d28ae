//! Rules about the signatures of methods.

use adtbox_abap::{NodeKind, Statement, StatementKind as Kind};

use super::walk::{is_any, name, only};
use crate::Rule;
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;

pub(super) const PREFER_RETURNING_TO_EXPORTING: Rule = Rule {
    name: "prefer_returning_to_exporting",
    summary: "Return a method's only result",
    explanation: "The call can then be an operand. A generic type cannot be returned, and is accepted.",
    bad: "INTERFACE lif.\n  METHODS count EXPORTING result TYPE i.\nENDINTERFACE.",
    good: "INTERFACE lif.\n  METHODS count RETURNING VALUE(result) TYPE i.\nENDINTERFACE.",
    check: prefer_returning_to_exporting,
    ..Rule::OFF
};

const GENERIC_TYPES: &[&str] =
    &["any", "data", "simple", "clike", "csequence", "xsequence", "numeric", "decfloat", "c", "n", "p", "x"];

fn prefer_returning_to_exporting(subject: &Subject, _: &Options, report: &mut Report) {
    for method in subject.statements(Kind::Methods).filter(|method| !has(*method, NodeKind::DefReturning)) {
        let exported = method.child(NodeKind::DefExporting).and_then(|section| only(section.children()));
        let Some(parameter) = exported.filter(|_| !has(method, NodeKind::DefChanging)) else { continue };
        let is_generic = match parameter.child(NodeKind::TypeReference).map(|typing| typing.tokens()) {
            Some([.., last]) if last.is("TABLE") => true,
            Some([_, type_name]) => is_any(type_name, GENERIC_TYPES),
            typing => typing.is_none(),
        };
        if !is_generic {
            report.add(parameter.span(), "make this a RETURNING parameter");
        }
    }
}

fn has(method: Statement, section: NodeKind) -> bool {
    method.child(section).is_some()
}

pub(super) const MIX_RETURNING: Rule = Rule {
    name: "mix_returning",
    summary: "Do not combine RETURNING with EXPORTING or CHANGING",
    explanation: "A call inside an expression then has effects that are easy to miss.",
    bad: "INTERFACE lif.\n  METHODS read EXPORTING text TYPE string RETURNING VALUE(ok) TYPE abap_bool.\nENDINTERFACE.",
    good: "INTERFACE lif.\n  METHODS read RETURNING VALUE(text) TYPE string RAISING zcx_error.\nENDINTERFACE.",
    check: mix_returning,
    ..Rule::OFF
};

fn mix_returning(subject: &Subject, _: &Options, report: &mut Report) {
    for method in subject.statements(Kind::Methods).filter(|method| method.has("RETURNING")) {
        if has(method, NodeKind::DefExporting) || has(method, NodeKind::DefChanging) {
            report.add(method.span(), "this method has other results beside the one that it returns");
        }
    }
}

pub(super) const USE_CLASS_BASED_EXCEPTIONS: Rule = Rule {
    name: "use_class_based_exceptions",
    summary: "Declare exception classes instead of classic exceptions",
    explanation: "A classic exception carries no data, and a caller that forgets `sy-subrc` goes on as if all \
                  were well.",
    bad: "INTERFACE lif.\n  METHODS read EXCEPTIONS not_found.\nENDINTERFACE.",
    good: "INTERFACE lif.\n  METHODS read RAISING zcx_not_found.\nENDINTERFACE.",
    check: use_class_based_exceptions,
    ..Rule::OFF
};

fn use_class_based_exceptions(subject: &Subject, _: &Options, report: &mut Report) {
    for exceptions in subject.statements(Kind::Methods).filter_map(|method| method.child(NodeKind::DefExceptions)) {
        report.add(exceptions.span(), "use RAISING with an exception class");
    }
}

pub(super) const METHOD_OVERWRITES_BUILTIN: Rule = Rule {
    name: "method_overwrites_builtin",
    summary: "Do not name a method like a built-in function",
    explanation: "Inside the class the method hides the function.",
    bad: "INTERFACE lif.\n  METHODS lines.\nENDINTERFACE.",
    good: "INTERFACE lif.\n  METHODS line_count.\nENDINTERFACE.",
    check: method_overwrites_builtin,
    ..Rule::OFF
};

const BUILT_IN_FUNCTIONS: &str = "abs acos asin atan boolc boolx ceil char_off charlen cmax cmin concat_lines_of \
    condense contains contains_any_not_of contains_any_of cos cosh count count_any_not_of count_any_of dbmaxlen \
    distance escape exp find find_any_not_of find_any_of find_end floor frac from_mixed insert ipow line_exists \
    line_index lines log log10 match matches nmax nmin numofchar repeat replace rescale reverse round segment \
    shift_left shift_right sign sin sinh sqrt strlen substring substring_after substring_before substring_from \
    substring_to tan tanh to_lower to_mixed to_upper translate trunc utclong_add utclong_current utclong_diff \
    xsdbool xstrlen";

fn method_overwrites_builtin(subject: &Subject, _: &Options, report: &mut Report) {
    let functions: Vec<_> = BUILT_IN_FUNCTIONS.split(' ').collect();
    for node in subject.statements(Kind::Methods).filter_map(Statement::name) {
        if is_any(node.first(), &functions) {
            report.add(node.span(), format!("{} is also a built-in function", name(subject, node)));
        }
    }
}

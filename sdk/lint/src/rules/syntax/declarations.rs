//! Rules about the names in declarations.

use adtbox_abap::{BlockKind, NodeKind, StatementKind, TokenKind};

use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Edit, Rule};

pub(super) const BEGIN_END_NAMES: Rule = Rule {
    name: "begin_end_names",
    summary: "Use the same name after `BEGIN OF` and `END OF`",
    explanation: "Different names are a syntax error in classes, and a sign of a slip elsewhere.",
    bad: "TYPES: BEGIN OF item, id TYPE i, END OF items.",
    good: "TYPES: BEGIN OF item, id TYPE i, END OF item.",
    fixes: true,
    check: begin_end_names,
    ..Rule::ERROR
};

fn begin_end_names(subject: &Subject, _: &Options, report: &mut Report) {
    use BlockKind::{ClassData, Constants, Data, Enum, Mesh, Statics, Types};
    for block in subject.file.blocks() {
        if matches!(block.kind(), Types | Enum | Mesh | Data | ClassData | Constants | Statics)
            && let (Some(begin), Some(end)) = (block.opener().name(), block.closer().and_then(|closer| closer.name()))
            && let (begun, ended) = (begin.text(), end.text())
            && !begun.trim_start_matches('!').eq_ignore_ascii_case(ended.trim_start_matches('!'))
        {
            report.add(begin.span(), format!("`{begun}` ends as `{ended}`")).fix([Edit::replace(end.span(), begun)]);
        }
    }
}

pub(super) const NAMES_NO_DASH: Rule = Rule {
    name: "names_no_dash",
    summary: "Put no dash in the name of a variable or a form",
    explanation: "Such a name looks like a component of a structure, and classes do not allow it.",
    bad: "DATA net-total TYPE i.",
    good: "DATA net_total TYPE i.",
    check: names_no_dash,
    ..Rule::OFF
};

fn names_no_dash(subject: &Subject, _: &Options, report: &mut Report) {
    use StatementKind::*;
    let kinds = [
        Form,
        Parameter,
        SelectOption,
        Data,
        DataBegin,
        DataEnd,
        ClassData,
        ClassDataBegin,
        ClassDataEnd,
        Static,
        StaticBegin,
        StaticEnd,
        Constant,
        ConstantBegin,
        ConstantEnd,
    ];
    for name in subject.statements_of(&kinds).filter_map(|statement| statement.child(NodeKind::DefinitionName)) {
        if name.tokens().iter().any(|token| token.kind == TokenKind::Dash) {
            report.add(name.span(), format!("the name `{}` has a dash", name.text()));
        }
    }
}

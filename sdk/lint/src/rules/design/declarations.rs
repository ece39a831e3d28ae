//! Rules about where and how data is declared.

use std::collections::HashSet;

use adtbox_abap::{Block, BlockKind, Item, NodeKind, Statement, StatementKind as Kind};

use super::edits::{erase, indent, unchained};
use super::symbols::{Name, STRUCTURES, is_declaration, is_opaque, procedure};
use super::walk::{PROCEDURES, blocks, contents, is_any, is_code, name, only, start};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Edit, Rule, RuleOption};

pub(super) const DEFINITIONS_TOP: Rule = Rule {
    name: "definitions_top",
    summary: "Declare at the top of a procedure",
    explanation: "A declaration holds for the whole rest of the procedure, whatever block it stands in. The first \
                  late one of each procedure is reported. The fix moves one that is not part of a chain, if it \
                  and the code above share no name.",
    bad: "FORM greet.\n  WRITE 'a'.\n  DATA name TYPE string.\nENDFORM.",
    good: "FORM greet.\n  DATA name TYPE string.\n  WRITE 'a'.\nENDFORM.",
    fixes: true,
    check: definitions_top,
    ..Rule::OFF
};

fn definitions_top(subject: &Subject, _: &Options, report: &mut Report) {
    for procedure in blocks(subject, PROCEDURES) {
        let is_action = |statement: &Statement| {
            let is_inner = statement.block().is_some_and(|block| STRUCTURES.contains(&block.kind()));
            let is_macro = matches!(statement.kind(), Kind::MacroContent | Kind::EndOfDefinition);
            let is_inline = statement.kind() == Kind::Move && statement.find(NodeKind::InlineData).is_some();
            is_code(statement) && !is_declaration(*statement) && !is_inner && !is_macro && !is_inline
        };
        let mut rest = procedure.body().skip_while(|statement| !is_action(statement)).peekable();
        let Some(&first) = rest.peek() else { continue };
        let is_late = |statement: &Statement| {
            is_declaration(*statement) && !matches!(statement.kind(), Kind::Define | Kind::Tables | Kind::Ranges)
        };
        let Some(late) = rest.find(is_late) else { continue };
        let passed = || procedure.body().filter(|it| (first.index()..late.index()).contains(&it.index()));
        let inline = passed().flat_map(|statement| statement.find_all(NodeKind::DefinitionName));
        let inline: HashSet<_> = inline.map(|node| Name::new(name(subject, node))).collect();
        let is_movable = late.block().is_none_or(|block| block.opener() != late)
            && !late.tokens().iter().any(|token| inline.contains(&Name::new(token.text)))
            && !passed().any(is_opaque)
            && late.name().is_some_and(|own| !passed().flat_map(Statement::tokens).any(|it| it.is(own.first().text)));
        let moved = format!("{}\n{}", subject.text(late.span()), indent(first.first()));
        let edits = [Edit::insert(first.first().start, moved), erase(subject, late.span())];
        report
            .add(late.span(), "declare this at the top of the procedure")
            .fix(unchained(late, edits).filter(|_| is_movable));
    }
}

pub(super) const NO_INLINE_IN_OPTIONAL_BRANCHES: Rule = Rule {
    name: "no_inline_in_optional_branches",
    summary: "Do not declare inline in a block that may not run",
    explanation: "The variable exists after the block even if nothing has set it. The first inline declaration in \
                  each outermost `IF`, `CASE` and loop is reported.",
    bad: "IF a = 1.\n  DATA(count) = 1.\nENDIF.",
    good: "DATA(count) = 0.\nIF a = 1.\n  count = 1.\nENDIF.",
    check: no_inline_in_optional_branches,
    ..Rule::OFF
};

fn no_inline_in_optional_branches(subject: &Subject, _: &Options, report: &mut Report) {
    let is_optional = |block: &Block| {
        matches!(block.opener().kind(), Kind::If | Kind::Case | Kind::Do | Kind::While | Kind::Loop | Kind::SelectLoop)
    };
    let mut reported = HashSet::new();
    for (statement, inline) in subject.nodes(NodeKind::InlineData).filter(|_| subject.is_well_nested()) {
        // Each kind of block has its own first declaration.
        let around = std::iter::successors(statement.block(), |block| block.parent()).filter(is_optional);
        let mut outermost: Vec<Block> = Vec::new();
        for block in around {
            outermost.retain(|inner| inner.kind() != block.kind());
            outermost.push(block);
        }
        if outermost.iter().filter(|block| reported.insert(block.opener().index())).count() > 0 {
            report.add(inline.span(), "declare this before the block, which may not run");
        }
    }
}

pub(super) const FULLY_TYPE_CONSTANTS: Rule = Rule {
    name: "fully_type_constants",
    summary: "Give constants and variables a type",
    explanation: "Without `TYPE` or `LIKE` they are characters, whatever their value looks like.",
    bad: "CONSTANTS limit VALUE 10.",
    good: "CONSTANTS limit TYPE i VALUE 10.",
    options: &[RuleOption::flag("checkData", true, "Also check DATA")],
    check: fully_type_constants,
    ..Rule::OFF
};

fn fully_type_constants(subject: &Subject, options: &Options, report: &mut Report) {
    let variables = subject.statements(Kind::Data).filter(|_| options.flag("checkData"));
    let untyped = subject.statements(Kind::Constant).chain(variables);
    for node in untyped.filter(|it| it.child(NodeKind::TypeReference).is_none()).filter_map(Statement::name) {
        report.add(node.span(), format!("{} has no type", name(subject, node)));
    }
}

pub(super) const FULLY_TYPE_ITABS: Rule = Rule {
    name: "fully_type_itabs",
    summary: "State the kind and the key of an internal table",
    explanation: "The implicit key holds every character-like component, which is rarely what `SORT` or \
                  `COLLECT` should use.",
    bad: "DATA names TYPE TABLE OF string.",
    good: "DATA names TYPE STANDARD TABLE OF string WITH EMPTY KEY.",
    check: fully_type_itabs,
    ..Rule::OFF
};

fn fully_type_itabs(subject: &Subject, _: &Options, report: &mut Report) {
    for statement in subject.statements_of(&[Kind::Data, Kind::Type]) {
        let Some(typing) = statement.child(NodeKind::TypeReference) else { continue };
        if typing.has("TYPE TABLE OF") {
            report.add(typing.span(), "say whether the table is STANDARD, SORTED or HASHED");
        } else if (typing.has("TABLE OF") || typing.first().is("TYPE") && statement.has("OCCURS"))
            && !statement.has("KEY")
            && !statement.has("HEADER LINE")
        {
            report.add(typing.span(), "give the table a key");
        }
    }
}

pub(super) const TABLES_DECLARED_LOCALLY: Rule = Rule {
    name: "tables_declared_locally",
    summary: "Do not use TABLES in a procedure",
    explanation: "The work area that it declares is global all the same.",
    bad: "FORM show.\n  TABLES scarr.\nENDFORM.",
    good: "FORM show.\n  DATA carrier TYPE scarr.\nENDFORM.",
    check: tables_declared_locally,
    ..Rule::OFF
};

fn tables_declared_locally(subject: &Subject, _: &Options, report: &mut Report) {
    for tables in subject.statements(Kind::Tables).filter(|tables| procedure(*tables).is_some()) {
        report.add(tables.span(), "TABLES declares a global work area, also in a procedure");
    }
}

pub(super) const BEGIN_SINGLE_INCLUDE: Rule = Rule {
    name: "begin_single_include",
    summary: "Do not wrap a single INCLUDE in a structure",
    explanation: "The included type can be used as it is.",
    bad: "DATA BEGIN OF carrier.\n  INCLUDE TYPE scarr.\nDATA END OF carrier.",
    good: "DATA carrier TYPE scarr.",
    check: begin_single_include,
    ..Rule::OFF
};

fn begin_single_include(subject: &Subject, _: &Options, report: &mut Report) {
    for structure in blocks(subject, &[BlockKind::Types, BlockKind::Data, BlockKind::Statics]) {
        let content = only(structure.branches().flat_map(contents));
        if !structure.opener().has("OCCURS")
            && content.is_some_and(|item: Item| start(item).kind() == Kind::IncludeType)
        {
            report.add(structure.opener().span(), "this structure only includes another type");
        }
    }
}

pub(super) const FORM_TABLES_OBSOLETE: Rule = Rule {
    name: "form_tables_obsolete",
    summary: "Do not give a form TABLES parameters",
    explanation: "They have a header line, and take only standard tables.",
    bad: "FORM show TABLES flights TYPE flight_list.\nENDFORM.",
    good: "FORM show USING flights TYPE flight_list.\nENDFORM.",
    check: form_tables_obsolete,
    ..Rule::OFF
};

fn form_tables_obsolete(subject: &Subject, _: &Options, report: &mut Report) {
    for tables in subject.statements(Kind::Form).filter_map(|form| form.child(NodeKind::DefTables)) {
        report.add(tables.span(), "pass the table with USING or CHANGING");
    }
}

pub(super) const TYPE_FORM_PARAMETERS: Rule = Rule {
    name: "type_form_parameters",
    summary: "Give the parameters of a form a type",
    explanation: "The syntax check can then compare them with what each `PERFORM` passes.",
    bad: "FORM greet USING name.\nENDFORM.",
    good: "FORM greet USING name TYPE string.\nENDFORM.",
    check: type_form_parameters,
    ..Rule::OFF
};

fn type_form_parameters(subject: &Subject, _: &Options, report: &mut Report) {
    for parameter in subject.statements(Kind::Form).flat_map(|form| form.find_all(NodeKind::Parameter)) {
        if !parameter.tokens()[1..].iter().any(|token| is_any(token, &["TYPE", "LIKE"])) {
            report.add(parameter.span(), "give this parameter a TYPE");
        }
    }
}

pub(super) const IDENTICAL_FORM_NAMES: Rule = Rule {
    name: "identical_form_names",
    summary: "Define a form only once",
    explanation: "SAP does not activate a program with two forms of one name. Other includes are not compared.",
    bad: "FORM greet.\nENDFORM.\nFORM greet.\nENDFORM.",
    good: "FORM greet.\nENDFORM.",
    check: identical_form_names,
    ..Rule::WARNING
};

fn identical_form_names(subject: &Subject, _: &Options, report: &mut Report) {
    let mut seen = HashSet::new();
    for node in blocks(subject, &[BlockKind::Form]).filter_map(|form| form.opener().name()) {
        if !seen.insert(Name::new(name(subject, node))) {
            report.add(node.span(), format!("the form {} is already defined", name(subject, node)));
        }
    }
}

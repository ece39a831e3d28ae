//! Rules about the size of procedures.

use std::collections::HashSet;

use adtbox_abap::{Block, BlockKind, Statement, StatementKind as Kind};

use super::symbols::Name;
use super::walk::{PROCEDURES, blocks, is_code, name};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Rule, RuleOption};

pub(super) const METHOD_LENGTH: Rule = Rule {
    name: "method_length",
    summary: "Keep procedures short, but not empty",
    explanation: "Counts statements, not lines. Each part of a chain counts as one. An abstract class may have \
                  empty methods.",
    bad: "FORM greet.\n  WRITE 'a'.\n  WRITE 'b'.\n  WRITE 'c'.\nENDFORM.",
    good: "FORM greet.\n  WRITE 'a b c'.\nENDFORM.",
    example_options: "{ statements: 2, checkForms: true }",
    options: &[
        RuleOption::limit("statements", 100, "The most statements that a procedure may have"),
        RuleOption::check("errorWhenEmpty", "Report a procedure without statements"),
        RuleOption::flag("ignoreTestClasses", false, "Skip the test include of a class"),
        RuleOption::flag("checkForms", true, "Also check forms"),
        RuleOption::flag("checkFunctionModules", true, "Also check function modules"),
    ],
    preset_options: "{ statements: 110, errorWhenEmpty: false, ignoreTestClasses: true }",
    check: method_length,
    ..Rule::WARNING
};

fn method_length(subject: &Subject, options: &Options, report: &mut Report) {
    if options.flag("ignoreTestClasses") && subject.include == "testclasses" {
        return;
    }
    let key = |opener: Statement| opener.name().map(|node| Name::new(name(subject, node)));
    let abstracts: HashSet<_> =
        subject.statements(Kind::ClassDefinition).filter(|it| it.has("ABSTRACT")).map(key).collect();
    let is_default = |method: Block| method.parent().is_some_and(|class| abstracts.contains(&key(class.opener())));
    for procedure in blocks(subject, PROCEDURES) {
        let noun = match procedure.kind() {
            BlockKind::Method => "method",
            BlockKind::Form if options.flag("checkForms") => "form",
            BlockKind::Function if options.flag("checkFunctionModules") => "function module",
            _ => continue,
        };
        let (opener, count) = (procedure.opener(), length(procedure));
        if count == 0 && options.flag("errorWhenEmpty") && !is_default(procedure) {
            report.add(opener.span(), format!("this {noun} is empty"));
        } else if let Some(limit) = options.number("statements").filter(|limit| count > *limit) {
            report.add(opener.span(), format!("this {noun} has {count} statements; the limit is {limit}"));
        }
    }
}

fn length(procedure: Block) -> usize {
    procedure.body().filter(is_code).count()
}

pub(super) const REDUCE_PROCEDURAL_CODE: Rule = Rule {
    name: "reduce_procedural_code",
    summary: "Let forms and function modules hand their work to classes",
    explanation: "Classes get stricter syntax checks, and are easier to test.",
    bad: "FORM greet.\n  WRITE 'a'.\n  WRITE 'b'.\nENDFORM.",
    good: "FORM greet.\n  zcl_greeter=>greet( ).\nENDFORM.",
    example_options: "{ maxStatements: 2 }",
    options: &[RuleOption::limit("maxStatements", 10, "Report a form or a function module with this many statements")],
    check: reduce_procedural_code,
    ..Rule::OFF
};

fn reduce_procedural_code(subject: &Subject, options: &Options, report: &mut Report) {
    let Some(limit) = options.number("maxStatements") else { return };
    for procedure in blocks(subject, &[BlockKind::Form, BlockKind::Function]) {
        let count = length(procedure);
        if count >= limit {
            let message = format!("move these {count} statements into a class");
            report.add(procedure.opener().span(), message);
        }
    }
}

pub(super) const CYCLOMATIC_COMPLEXITY: Rule = Rule {
    name: "cyclomatic_complexity",
    summary: "Limit the decisions in a method",
    explanation: "Each `IF`, `ELSEIF`, `CASE`, `CHECK`, `ASSERT`, `WHILE`, `LOOP`, `SELECT` loop, `CATCH` and \
                  `CLEANUP` counts as one.",
    bad: "CLASS lcl IMPLEMENTATION.\n  METHOD run.\n    CHECK a = 1.\n    CHECK b = 1.\n  ENDMETHOD.\nENDCLASS.",
    good: "CLASS lcl IMPLEMENTATION.\n  METHOD run.\n    CHECK is_ready( ).\n  ENDMETHOD.\nENDCLASS.",
    example_options: "{ max: 1 }",
    options: &[RuleOption::limit("max", 20, "The most decisions that a method may have")],
    preset_options: "{ max: 25 }",
    check: cyclomatic_complexity,
    ..Rule::WARNING
};

fn cyclomatic_complexity(subject: &Subject, options: &Options, report: &mut Report) {
    let Some(limit) = options.number("max") else { return };
    let decides = |statement: &Statement| {
        use Kind::{Assert, Case, Catch, Check, Cleanup, ElseIf, If, Loop, SelectLoop, While};
        matches!(statement.kind(), If | ElseIf | Case | Check | Assert | While | Loop | SelectLoop | Catch | Cleanup)
    };
    for method in blocks(subject, &[BlockKind::Method]) {
        let count = method.body().filter(decides).count();
        if count > limit {
            report.add(method.opener().span(), format!("this method has {count} decisions; the limit is {limit}"));
        }
    }
}

pub(super) const NESTING: Rule = Rule {
    name: "nesting",
    summary: "Limit how deep blocks nest",
    explanation: "`IF`, `CASE`, `DO`, `WHILE`, `LOOP`, `SELECT` and `TRY` count. Only a file's first offence is \
                  reported.",
    bad: "DO 3 TIMES.\n  IF a = 1.\n    WRITE a.\n  ENDIF.\nENDDO.",
    good: "DO 3 TIMES.\n  CHECK a = 1.\n  WRITE a.\nENDDO.",
    example_options: "{ depth: 1 }",
    options: &[RuleOption::limit("depth", 5, "The deepest nesting that is accepted")],
    preset_options: "{ depth: 6 }",
    check: nesting,
    ..Rule::WARNING
};

fn nesting(subject: &Subject, options: &Options, report: &mut Report) {
    let Some(limit) = options.number("depth").filter(|_| subject.is_well_nested()) else { return };
    let counts = |block: &Block| {
        matches!(
            block.opener().kind(),
            Kind::If | Kind::Case | Kind::Do | Kind::While | Kind::Loop | Kind::SelectLoop | Kind::Try
        )
    };
    let is_too_deep = |block: &Block| block.ancestors().filter(counts).count() >= limit;
    if let Some(block) = subject.file.blocks().filter(counts).find(is_too_deep) {
        report.add(block.opener().span(), format!("blocks nest deeper than the limit of {limit}"));
    }
}

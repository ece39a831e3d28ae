//! Rules about statements that a project may want to keep out.

use adtbox_abap::{NodeKind, Statement, StatementKind as Kind, TokenKind};

use super::edits::{span_of, unchained};
use super::sql::DATABASE;
use super::symbols::{STATICS, is_component, is_global, procedure};
use super::walk::{is_literal, mentions_sy, name};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{DefaultValue, Edit, Release, Rule, RuleOption};

pub(super) const AVOID_USE: Rule = Rule {
    name: "avoid_use",
    summary: "Avoid statements that have better alternatives",
    explanation: "Each of them hides state or control flow, or is a leftover from debugging. `DESCRIBE TABLE` is \
                  fixed unless the file reads a system field that it sets.",
    bad: "DESCRIBE TABLE flights LINES count.",
    good: "count = lines( flights ).",
    options: &[
        RuleOption::flag("skipQuickFix", false, "Offer no fixes"),
        RuleOption::check("define", "Report DEFINE"),
        RuleOption::check("statics", "Report STATICS"),
        RuleOption::check("defaultKey", "Report DEFAULT KEY, from release 7.40"),
        RuleOption::check("break", "Report BREAK, and BREAK-POINT without ID"),
        RuleOption::check("testSeams", "Report TEST-SEAM"),
        RuleOption::check("describeLines", "Report DESCRIBE TABLE ... LINES"),
        RuleOption::check("exportToMemory", "Report EXPORT ... TO MEMORY"),
        RuleOption::check("exportToDatabase", "Report EXPORT ... TO DATABASE"),
    ],
    fixes: true,
    check: avoid_use,
    ..Rule::OFF
};

/// An option, the statements that it looks at, which of them it reports, and the message.
type Ban = (&'static str, &'static [Kind], fn(Statement) -> bool, &'static str);

const AVOIDED: &[Ban] = &[
    ("define", &[Kind::Define], |_| true, "use a method instead of a macro"),
    ("statics", STATICS, |statement| !is_component(statement), "use an attribute instead of STATICS"),
    ("break", &[Kind::BreakPoint, Kind::MacroCall], is_breakpoint, "remove this breakpoint"),
    ("testSeams", &[Kind::TestSeam], |_| true, "pass the dependency in instead of using TEST-SEAM"),
    ("exportToMemory", &[Kind::Export], |export| export.has("TO MEMORY"), "avoid EXPORT TO MEMORY"),
    ("exportToDatabase", &[Kind::Export], |export| export.has("TO DATABASE"), "avoid EXPORT TO DATABASE"),
];

fn is_breakpoint(statement: Statement) -> bool {
    statement.first().is("BREAK") && !statement.has("ID")
}

fn enforce(bans: &[Ban], subject: &Subject, options: &Options, report: &mut Report) {
    for (_, kinds, offends, message) in bans.iter().filter(|(option, ..)| options.flag(option)) {
        for statement in subject.statements_of(kinds).filter(|statement| offends(*statement)) {
            report.add(statement.span(), *message);
        }
    }
}

fn avoid_use(subject: &Subject, options: &Options, report: &mut Report) {
    enforce(AVOIDED, subject, options, report);
    if options.flag("defaultKey") && subject.release >= Release::V740Sp02 {
        for key in subject.statements_of(&[Kind::Data, Kind::Type]).filter_map(|typed| typed.phrase("DEFAULT KEY")) {
            report.add(span_of(key), "name the key's components, or use EMPTY KEY");
        }
    }
    if options.flag("describeLines") && subject.statements(Kind::Describe).next().is_some() {
        let is_read = ["tfill", "tleng", "toccu"].iter().any(|field| mentions_sy(subject.file.tokens(), field));
        let is_hidden = subject.statements(Kind::Methods).filter_map(Statement::name).any(|it| it.first().is("lines"));
        let can_fix = !is_read && !is_hidden && !options.flag("skipQuickFix");
        for describe in subject.statements(Kind::Describe) {
            let words = describe.own_tokens().map(|token| token.text.to_ascii_uppercase());
            let mut operands = describe.children().map(|node| subject.text(node.span()));
            if let (true, Some(table), Some(count)) =
                (words.eq(["DESCRIBE", "TABLE", "LINES"]), operands.next(), operands.next())
            {
                let edit = Edit::replace(span_of(describe.tokens()), format!("{count} = lines( {table} )"));
                let edits = unchained(describe, [edit]).filter(|_| can_fix);
                report.add(describe.span(), "use lines( ) instead of DESCRIBE TABLE").fix(edits);
            }
        }
    }
}

pub(super) const DANGEROUS_STATEMENT: Rule = Rule {
    name: "dangerous_statement",
    summary: "Review statements that run or change arbitrary code",
    explanation: "They bypass the syntax check, and an attacker who controls their operands controls the system.",
    bad: "SELECT carrid FROM (table) INTO TABLE @carriers.",
    good: "SELECT carrid FROM scarr INTO TABLE @carriers.",
    options: &[
        RuleOption::check("execSQL", "Report EXEC SQL"),
        RuleOption::check("kernelCall", "Report calls of kernel functions"),
        RuleOption::check("systemCall", "Report SYSTEM-CALL"),
        RuleOption::check("insertReport", "Report INSERT REPORT"),
        RuleOption::check("generateDynpro", "Report GENERATE DYNPRO"),
        RuleOption::check("generateReport", "Report GENERATE REPORT"),
        RuleOption::check("generateSubroutine", "Report GENERATE SUBROUTINE POOL"),
        RuleOption::check("deleteReport", "Report DELETE REPORT"),
        RuleOption::check("deleteTextpool", "Report DELETE TEXTPOOL"),
        RuleOption::check("insertTextpool", "Report INSERT TEXTPOOL"),
        RuleOption::check("deleteDynpro", "Report DELETE DYNPRO"),
        RuleOption::check("exportDynpro", "Report EXPORT DYNPRO"),
        RuleOption::check("editorCallForReport", "Report EDITOR-CALL FOR REPORT"),
        RuleOption::check("dynamicSQL", "Report SQL with a clause from a variable"),
        RuleOption::flag("ignoreRAPQueryProvider", true, "Accept dynamic SQL in IF_RAP_QUERY_PROVIDER~SELECT"),
    ],
    check: dangerous_statement,
    ..Rule::OFF
};

const DANGEROUS: &[Ban] = &[
    ("execSQL", &[Kind::ExecSql], |_| true, "native SQL bypasses the checks of ABAP SQL"),
    ("kernelCall", &[Kind::CallKernel], |_| true, "this calls the kernel directly"),
    ("systemCall", &[Kind::SystemCall], |_| true, "SYSTEM-CALL is for SAP's internal use"),
    ("insertReport", &[Kind::InsertReport], |_| true, "this overwrites a program"),
    ("generateDynpro", &[Kind::Dynpro], |statement| statement.first().is("GENERATE"), "this generates a screen"),
    ("generateReport", &[Kind::GenerateReport], |_| true, "this generates a program"),
    ("generateSubroutine", &[Kind::GenerateSubroutine], |_| true, "this turns text into running code"),
    ("deleteReport", &[Kind::DeleteReport], |_| true, "this deletes a program"),
    ("deleteTextpool", &[Kind::DeleteTextpool], |_| true, "this deletes a program's texts"),
    ("insertTextpool", &[Kind::InsertTextpool], |_| true, "this overwrites a program's texts"),
    ("deleteDynpro", &[Kind::Dynpro], |statement| statement.first().is("DELETE"), "this deletes a screen"),
    ("exportDynpro", &[Kind::Dynpro], |statement| statement.first().is("EXPORT"), "this overwrites a screen"),
    ("editorCallForReport", &[Kind::EditorCall], |call| call.has("FOR REPORT"), "this opens a program for editing"),
];

fn dangerous_statement(subject: &Subject, options: &Options, report: &mut Report) {
    enforce(DANGEROUS, subject, options, report);
    if !options.flag("dynamicSQL") {
        return;
    }
    let is_query_provider = |statement: Statement| {
        let method = procedure(statement).and_then(|method| method.opener().name());
        method.is_some_and(|method| name(subject, method).eq_ignore_ascii_case("if_rap_query_provider~select"))
    };
    for statement in subject.statements_of(DATABASE) {
        let mut clauses = statement.find_all(NodeKind::Dynamic);
        if clauses.any(|clause| !clause.tokens().get(1).is_some_and(is_literal))
            && !(options.flag("ignoreRAPQueryProvider") && is_query_provider(statement))
        {
            report.add(statement.span(), "a clause of this SQL comes from a variable");
        }
    }
}

pub(super) const NO_MACROS: Rule = Rule {
    name: "no_macros",
    summary: "Do not define macros",
    explanation: "A macro has no signature, and the debugger cannot step through it.",
    bad: "DEFINE greet.\n  WRITE &1.\nEND-OF-DEFINITION.",
    good: "FORM greet USING name TYPE string.\n  WRITE name.\nENDFORM.",
    check: |subject, _, report| {
        for define in subject.statements(Kind::Define) {
            report.add(define.span(), "use a method instead of a macro");
        }
    },
    ..Rule::OFF
};

pub(super) const SY_MODIFICATION: Rule = Rule {
    name: "sy_modification",
    summary: "Do not write to system fields",
    explanation: "They belong to the runtime, and ABAP Cloud forbids it. `sy-tvar0` to `sy-tvar9` are meant to be set.",
    bad: "sy-subrc = 4.",
    good: "result = 4.",
    check: sy_modification,
    ..Rule::OFF
};

fn sy_modification(subject: &Subject, _: &Options, report: &mut Report) {
    for (_, target) in subject.nodes(NodeKind::Target).filter(|(_, target)| target.first().is("sy")) {
        let is_heading = |field: &str| field.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("tvar"));
        if !target.tokens().get(2).is_some_and(|field| is_heading(field.text)) {
            report.add(target.span(), "this changes a system field");
        }
    }
}

pub(super) const FORBIDDEN_PSEUDO_AND_PRAGMA: Rule = Rule {
    name: "forbidden_pseudo_and_pragma",
    summary: "Do not silence checks with the listed pragmas and pseudo comments",
    explanation: "By default this reports `\"#EC *`, which hides every finding of a statement.",
    bad: "DATA unused TYPE i. \"#EC *",
    good: "DATA unused TYPE i ##NEEDED.",
    options: &[
        RuleOption::new("pseudo", DefaultValue::List(&["\"#EC *"]), "Report comments with one of these texts")
            .essential(),
        RuleOption::new("pragmas", DefaultValue::List(&[]), "Report these pragmas, written with ##").essential(),
        RuleOption::flag("ignoreGlobalClassDefinition", false, "Skip the definition of a global class"),
        RuleOption::flag("ignoreGlobalInterface", false, "Skip global interfaces"),
    ],
    check: forbidden_pseudo_and_pragma,
    ..Rule::OFF
};

fn forbidden_pseudo_and_pragma(subject: &Subject, options: &Options, report: &mut Report) {
    let is_skipped = |opener: &Statement| {
        let is_class = opener.kind() == Kind::ClassDefinition;
        options.flag(if is_class { "ignoreGlobalClassDefinition" } else { "ignoreGlobalInterface" })
            && is_global(*opener)
    };
    let skipped = subject.statements_of(&[Kind::ClassDefinition, Kind::Interface]).find(is_skipped);
    let skipped = skipped.and_then(Statement::block).map(|block| block.span().bytes()).unwrap_or_default();
    let pseudo: Vec<_> = options.list("pseudo").iter().map(|text| text.to_uppercase()).collect();
    for token in subject.file.tokens().iter().filter(|token| !skipped.contains(&(token.start.offset as usize))) {
        if token.kind == TokenKind::Pragma && options.lists("pragmas", token.text) {
            report.add(token.span(), format!("the pragma {} is not allowed", token.text));
        } else if token.kind == TokenKind::Comment && token.text.starts_with('"') && token.text.contains('#') {
            let comment = token.text.to_uppercase();
            if let Some(found) = pseudo.iter().find(|text| comment.contains(*text)) {
                report.add(token.span(), format!("the pseudo comment {found} is not allowed"));
            }
        }
    }
}

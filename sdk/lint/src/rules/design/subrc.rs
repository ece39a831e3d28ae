//! Rules about return codes, and about pragmas that excuse nothing.

use adtbox_abap::{NodeKind, Statement, StatementKind as Kind, Token, TokenKind};

use super::edits::between;
use super::sql::plain_modifications;
use super::symbols::{DEFINITIONS, is_declaration, is_global, is_opaque};
use super::walk::{enclosing, following, is_excused, is_literal, is_pseudo_comment, mentions_sy};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Edit, Rule, RuleOption};

pub(super) const CHECK_SUBRC: Rule = Rule {
    name: "check_subrc",
    summary: "Read sy-subrc after a statement that can fail",
    explanation: "The next statement must mention `sy-subrc`; after SQL `sy-dbcnt` will do, and after an assignment \
                  to a field symbol `IS ASSIGNED`. `##SUBRC_OK` or `\"#EC CI_SUBRC` excuses a statement.",
    bad: "READ TABLE flights INDEX 1 INTO flight.\nWRITE flight-carrid.",
    good: "READ TABLE flights INDEX 1 INTO flight.\nIF sy-subrc = 0.\n  WRITE flight-carrid.\nENDIF.",
    options: &[
        RuleOption::check("openDataset", "Check OPEN DATASET"),
        RuleOption::check("authorityCheck", "Check AUTHORITY-CHECK"),
        RuleOption::check("selectSingle", "Check SELECT SINGLE"),
        RuleOption::check("selectTable", "Check any other SELECT that is not a loop"),
        RuleOption::check("updateDatabase", "Check UPDATE"),
        RuleOption::check("insertDatabase", "Check INSERT into the database"),
        RuleOption::check("modifyDatabase", "Check MODIFY of the database"),
        RuleOption::check("deleteDatabase", "Check DELETE from the database"),
        RuleOption::check("readTable", "Check READ TABLE"),
        RuleOption::check("assign", "Check ASSIGN, except its simplest form"),
        RuleOption::check("find", "Check FIND without MATCH COUNT"),
    ],
    check: check_subrc,
    ..Rule::OFF
};

/// An option, its kind of statement, and which of those statements need the check.
type Fallible = (&'static str, Kind, fn(Statement) -> bool);

const FALLIBLE: &[Fallible] = &[
    ("openDataset", Kind::OpenDataset, |_| true),
    ("authorityCheck", Kind::AuthorityCheck, |_| true),
    ("selectSingle", Kind::Select, |select| select.starts_with("SELECT SINGLE") && !tells_existence(select)),
    ("selectTable", Kind::Select, |it| !it.starts_with("SELECT SINGLE") && !it.tokens()[1].is("COUNT")),
    ("updateDatabase", Kind::UpdateDatabase, |_| true),
    ("insertDatabase", Kind::InsertDatabase, |_| true),
    ("modifyDatabase", Kind::ModifyDatabase, |_| true),
    ("deleteDatabase", Kind::DeleteDatabase, |_| true),
    ("readTable", Kind::ReadTable, |_| true),
    ("assign", Kind::Assign, |assign| assign.own_tokens().count() > 2 || assign.find(NodeKind::Dynamic).is_some()),
    ("find", Kind::Find, |find| !find.has("MATCH COUNT")),
];

fn tells_existence(select: Statement) -> bool {
    matches!(select.tokens(), [_, _, at, flag, ..] if at.kind == TokenKind::At && flag.is("abap_true"))
}

fn check_subrc(subject: &Subject, options: &Options, report: &mut Report) {
    let enabled = FALLIBLE.iter().filter(|(option, ..)| options.flag(option));
    let fallible = enabled.flat_map(|(_, kind, needs)| subject.statements(*kind).filter(|statement| needs(*statement)));
    let modifications = options.flag("modifyDatabase").then(|| plain_modifications(subject));
    for statement in fallible.chain(modifications.into_iter().flatten()) {
        if !is_checked(statement) && !is_excused(subject, statement, &["##SUBRC_OK"], &["CI_SUBRC"]) {
            report.add(statement.span(), "read sy-subrc after this statement");
        }
    }
}

fn is_checked(statement: Statement) -> bool {
    let Some(next) = following(statement).find(|next| !matches!(next.kind(), Kind::EndIf | Kind::EndTestSeam)) else {
        return false;
    };
    let is_sql = !matches!(statement.kind(), Kind::ReadTable | Kind::Assign | Kind::Find);
    let is_target = |symbol: &Token| {
        statement.find_all(NodeKind::Target).any(|it| it.tokens().iter().any(|token| token.is(symbol.text)))
    };
    mentions_sy(next.tokens(), "subrc")
        || is_sql && mentions_sy(next.tokens(), "dbcnt")
        || next.tokens().iter().any(|token| token.is("assert_subrc"))
        || next.find_all(NodeKind::Comparison).any(|test| {
            test.last().is("ASSIGNED") && test.children().next().is_some_and(|symbol| is_target(symbol.first()))
        })
}

pub(super) const UNNECESSARY_PRAGMA: Rule = Rule {
    name: "unnecessary_pragma",
    summary: "Remove pragmas that excuse nothing",
    explanation: "Reports `##NO_HANDLER` on a handler with code, `##NO_TEXT` without a text, `##SUBRC_OK` where \
                  `sy-subrc` is read next, and `##NEEDED` on a statement that declares nothing.",
    bad: "count = 1 ##NO_TEXT.",
    good: "count = 1.",
    options: &[RuleOption::flag(
        "allowNoTextGlobal",
        false,
        "Accept ##NO_TEXT in a global class definition or interface",
    )],
    fixes: true,
    check: unnecessary_pragma,
    ..Rule::OFF
};

fn unnecessary_pragma(subject: &Subject, options: &Options, report: &mut Report) {
    let has_code = |catch: Statement| {
        let ends_handler = |next: Statement| matches!(next.kind(), Kind::Catch | Kind::Cleanup | Kind::EndTry);
        catch.kind() == Kind::Catch && !following(catch).next().is_none_or(ends_handler)
    };
    for statement in subject.code() {
        for pragma in statement.pragmas() {
            let is_generated = || {
                options.flag("allowNoTextGlobal")
                    && enclosing(statement)
                        .any(|block| DEFINITIONS.contains(&block.kind()) && is_global(block.opener()))
            };
            let reason = match pragma.text.to_ascii_uppercase().as_str() {
                _ if is_opaque(statement) || statement.kind() == Kind::MacroContent => continue,
                "##NO_HANDLER" if has_code(statement) => "the handler has code",
                "##NO_TEXT" if !statement.tokens().iter().any(is_text) && !is_generated() => "there is no text",
                "##SUBRC_OK" if following(statement).next().is_some_and(|it| mentions_sy(it.tokens(), "subrc")) => {
                    "sy-subrc is read"
                }
                "##NEEDED" if !may_be_unneeded(statement) => "nothing is declared",
                _ => continue,
            };
            let previous = subject.before(pragma).filter(|previous| previous.kind != TokenKind::Comment);
            // In a chain's prefix the pragma also serves the other parts.
            let is_own = pragma.start >= statement.own_span().start;
            let edit = previous.filter(|_| is_own).map(|previous| Edit::delete(between(previous.end(), pragma.end())));
            report.add(pragma.span(), format!("{} is not needed: {reason}", pragma.text)).fix(edit);
        }
    }
    for catch in subject.statements(Kind::Catch) {
        let comment = subject.after(catch.last()).filter(|comment| is_pseudo_comment(comment, "NO_HANDLER"));
        if let Some(comment) = comment.filter(|_| has_code(catch)) {
            report.add(comment.span(), "#EC NO_HANDLER is not needed: the handler has code");
        }
    }
}

fn is_text(token: &Token) -> bool {
    is_literal(token) || matches!(token.kind, TokenKind::Template | TokenKind::TemplateStart)
}

/// `##NEEDED` excuses an unused declaration, and an empty procedure or branch.
fn may_be_unneeded(statement: Statement) -> bool {
    is_declaration(statement)
        || statement.find(NodeKind::DefinitionName).is_some()
        || statement.block().is_some_and(|block| block.opener() == statement || block.closer() == Some(statement))
        || matches!(statement.kind(), Kind::ElseIf | Kind::Else | Kind::When | Kind::WhenOthers | Kind::Interfaces)
}

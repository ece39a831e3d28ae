//! Rules about the syntax of ABAP SQL.

use std::cell::LazyCell;

use adtbox_abap::{Node, NodeKind, Statement, StatementKind as Kind, TokenKind};

use super::edits::{between, erase, indent, unchained};
use super::symbols::{Symbols, is_whole_program};
use super::walk::is_any;
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Edit, Release, Rule, Severity};

pub(super) const SELECTS: &[Kind] = &[Kind::Select, Kind::SelectLoop];
pub(super) const CHANGES: &[Kind] =
    &[Kind::InsertDatabase, Kind::UpdateDatabase, Kind::ModifyDatabase, Kind::DeleteDatabase];
pub(super) const DATABASE: &[Kind] = &[
    Kind::Select,
    Kind::SelectLoop,
    Kind::InsertDatabase,
    Kind::UpdateDatabase,
    Kind::ModifyDatabase,
    Kind::DeleteDatabase,
];

/// The statements `MODIFY name FROM ...` whose name is sure to be that of a database table.
pub(super) fn plain_modifications<'a>(subject: &Subject<'a>) -> Vec<Statement<'a>> {
    let symbols = LazyCell::new(|| Symbols::of(subject));
    let is_class = subject.object_type == "clas" && subject.include.is_empty();
    let inherits = subject.nodes(NodeKind::SuperClass).next().is_some();
    let sees_all = LazyCell::new(|| !inherits && (is_class || is_whole_program(subject)));
    let is_database = |modify: &Statement| {
        let table = modify.tokens()[1].text;
        is_ambiguous(*modify) && *sees_all && !symbols.declares(table)
    };
    subject.statements(Kind::ModifyInternal).filter(is_database).collect()
}

/// Whether the statement names a table in a way that fits both an internal table and a database table.
fn is_ambiguous(statement: Statement) -> bool {
    let is_name = statement.tokens().get(1).is_some_and(|table| table.is_identifier() && !table.text.starts_with('<'));
    let mut keywords = statement.own_tokens().skip(1);
    is_name
        && match statement.tokens() {
            [_, _] => true,
            [verb, _, from, source, ..] => {
                let is_computed = statement.find(NodeKind::Operator).is_some();
                from.is("FROM")
                    && !verb.is("INSERT")
                    && source.kind != TokenKind::At
                    && !is_computed
                    && keywords.nth(1).is_none()
            }
            _ => false,
        }
}

pub(super) const AMBIGUOUS_STATEMENT: Rule = Rule {
    name: "ambiguous_statement",
    summary: "Show whether a statement changes an internal table or the database",
    explanation: "`MODIFY name FROM line` can mean either. Write `MODIFY TABLE` or `INDEX` for an internal table, \
                  and `@` for the database.",
    bad: "DELETE flights FROM flight.",
    good: "DELETE TABLE flights FROM flight.",
    check: ambiguous_statement,
    ..Rule::OFF
};

fn ambiguous_statement(subject: &Subject, _: &Options, report: &mut Report) {
    let kinds = &[Kind::ModifyInternal, Kind::DeleteInternal, Kind::InsertInternal, Kind::InsertDatabase];
    for statement in subject.statements_of(kinds).filter(|statement| is_ambiguous(*statement)) {
        report.add(statement.span(), "this could change an internal table or a database table");
    }
}

pub(super) const SQL_ESCAPE_HOST_VARIABLES: Rule = Rule {
    name: "sql_escape_host_variables",
    summary: "Put @ before ABAP variables in SQL",
    explanation: "It tells them from columns, and ABAP Cloud requires it. Applies from release 7.40. A statement's \
                  first target and first operand are reported. The fix escapes all of them and adds the commas that \
                  are then needed, if the file declares every variable. SAP then checks the types more strictly.",
    bad: "DATA carrier TYPE scarr.\nSELECT SINGLE carrid carrname FROM scarr INTO CORRESPONDING FIELDS OF carrier.",
    good: "DATA carrier TYPE scarr.\nSELECT SINGLE carrid, carrname FROM scarr INTO CORRESPONDING FIELDS OF @carrier.",
    fixes: true,
    cloud: Some(Severity::Warning),
    check: sql_escape_host_variables,
    ..Rule::OFF
};

fn sql_escape_host_variables(subject: &Subject, _: &Options, report: &mut Report) {
    if subject.release < Release::V740Sp02 {
        return;
    }
    const MESSAGE: &str = "put @ before this variable";
    let symbols = LazyCell::new(|| Symbols::of(subject));
    for statement in subject.statements_of(DATABASE) {
        let hosts: Vec<_> = unescaped(statement).collect();
        let is_known = |host: &Node| {
            let first = host.first();
            symbols.declares(first.text) || is_any(first, &["sy", "me", "space", "abap_true", "abap_false"])
        };
        let can_fix = !hosts.is_empty() && subject.release >= Release::V740Sp05 && hosts.iter().all(is_known);
        let mut edits = can_fix.then(|| escapes(statement, &hosts)).flatten();
        let first_of = |kind| hosts.iter().find(|host| host.kind() == kind);
        for host in [NodeKind::SqlTarget, NodeKind::SqlSource].into_iter().filter_map(first_of) {
            report.add(host.span(), MESSAGE).fix(edits.take().into_iter().flatten());
        }
    }
    for source in plain_modifications(subject).into_iter().filter_map(|modify| modify.children().nth(1)) {
        report.add(source.span(), MESSAGE);
    }
}

fn unescaped(statement: Statement<'_>) -> impl Iterator<Item = Node<'_>> {
    let hosts = statement.descendants().filter(|node| matches!(node.kind(), NodeKind::SqlSource | NodeKind::SqlTarget));
    hosts.filter(|host| host.first().kind == TokenKind::Word)
}

/// An `@` switches on the strict syntax, in which lists have commas.
fn escapes(statement: Statement, hosts: &[Node]) -> Option<Vec<Edit>> {
    let is_list = |node: Node| {
        matches!(node.kind(), NodeKind::SqlOrderBy | NodeKind::SqlGroupBy) && node.children().nth(1).is_some()
    };
    let is_plain = statement.colon().is_none()
        && !statement.descendants().any(|node| node.kind() == NodeKind::Dynamic || is_list(node))
        && !["SET", "CLIENT SPECIFIED", "%_HINTS"].iter().any(|addition| statement.has(addition));
    let lists = statement.find_all(NodeKind::SqlFieldList).filter(|list| list.own_tokens().next().is_none());
    let fields = lists.flat_map(|list| list.children().zip(list.children().skip(1)));
    let commas = fields.map(|(field, _)| Edit::insert(field.span().end, ","));
    is_plain.then(|| hosts.iter().map(|host| Edit::insert(host.span().start, "@")).chain(commas).collect())
}

pub(super) const STRICT_SQL: Rule = Rule {
    name: "strict_sql",
    summary: "Put INTO after WHERE",
    explanation: "The strict syntax, which newer SQL features switch on, wants the target last. Applies from release \
                  7.50. The fix moves it if every variable has its `@` and there is no `UP TO` or other addition.",
    bad: "SELECT carrid FROM scarr INTO TABLE @carriers WHERE currcode = 'EUR'.",
    good: "SELECT carrid FROM scarr WHERE currcode = 'EUR' INTO TABLE @carriers.",
    fixes: true,
    check: strict_sql,
    ..Rule::OFF
};

fn strict_sql(subject: &Subject, _: &Options, report: &mut Report) {
    for select in subject.statements_of(SELECTS).filter(|_| subject.release >= Release::V750) {
        let (Some(into), Some(filter)) = (select.find(NodeKind::SqlInto), select.find(NodeKind::SqlWhere)) else {
            continue;
        };
        let Some(last) = select.tokens().last().filter(|_| into.first().start < filter.first().start) else { continue };
        let additions = ["UP TO", "OFFSET", "BYPASSING", "CONNECTION", "CLIENT SPECIFIED", "%_HINTS", "PACKAGE SIZE"];
        let is_strict = unescaped(select).next().is_none() && !additions.iter().any(|addition| select.has(addition));
        let is_one_line = select.first().start.line == last.start.line;
        let gap = if is_one_line { " ".to_owned() } else { format!("\n  {}", indent(select.first())) };
        let moved = Edit::replace(between(last.end(), last.end()), gap + subject.text(into.span()));
        let edits = unchained(select, [erase(subject, into.span()), moved]).filter(|_| is_strict);
        report.add(select.span(), "put the target after the other clauses").fix(edits);
    }
}

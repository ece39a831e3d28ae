//! Rules about how the database is used.

use std::cell::LazyCell;
use std::collections::HashSet;

use adtbox_abap::{BlockKind, Node, NodeKind, Statement, StatementKind as Kind};

use super::naming::pattern;
use super::sql::{CHANGES, DATABASE, SELECTS, plain_modifications};
use super::symbols::Symbols;
use super::walk::{is_any, is_inside, outermost};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Rule, RuleOption};

pub(super) const SELECT_ADD_ORDER_BY: Rule = Rule {
    name: "select_add_order_by",
    summary: "Give a SELECT of several rows an ORDER BY",
    explanation: "Without it the order can change from run to run. A target is accepted if the same file shows that \
                  it is a sorted or a hashed table. So is a join with `FOR ALL ENTRIES`, which cannot be ordered.",
    bad: "SELECT carrid FROM scarr INTO TABLE @DATA(carriers).",
    good: "SELECT carrid FROM scarr ORDER BY carrid INTO TABLE @DATA(carriers).",
    options: &[RuleOption::flag("skipForAllEntries", false, "Accept a SELECT with FOR ALL ENTRIES")],
    check: select_add_order_by,
    ..Rule::OFF
};

fn select_add_order_by(subject: &Subject, options: &Options, report: &mut Report) {
    let symbols = LazyCell::new(|| Symbols::of(subject));
    for select in subject.statements_of(SELECTS) {
        let is_total = |list: Node| list.children().all(|field| field.find(NodeKind::SqlAggregate).is_some());
        let is_one_row = select.starts_with("SELECT SINGLE")
            || select.find(NodeKind::SqlFieldList).is_some_and(|list| list.children().count() > 0 && is_total(list));
        let is_keyed = |target: Node| {
            let typing = symbols.typing(subject.text(target.span()).trim_start_matches('@'));
            typing.and_then(|typing| typing.get(1)).is_some_and(|kind| is_any(kind, &["SORTED", "HASHED"]))
        };
        if !is_one_row
            && !select.has("ORDER BY")
            && !(select.has("FOR ALL ENTRIES") && (options.flag("skipForAllEntries") || select.has("JOIN")))
            && !select.find(NodeKind::SqlTarget).is_some_and(is_keyed)
        {
            report.add(select.span(), "add ORDER BY, as the database returns rows in any order");
        }
    }
}

pub(super) const SELECT_PERFORMANCE: Rule = Rule {
    name: "select_performance",
    summary: "Read only the columns that are needed, and all rows at once",
    explanation: "Reports `SELECT *`, unless it goes `INTO CORRESPONDING FIELDS` or is `FOR UPDATE`, and an \
                  outermost `SELECT` loop without `PACKAGE SIZE`. How many columns a table has is not known.",
    bad: "SELECT * FROM scarr INTO TABLE @DATA(carriers).",
    good: "SELECT carrid, carrname FROM scarr INTO TABLE @DATA(carriers).",
    options: &[
        RuleOption::check("endSelect", "Report SELECT loops"),
        RuleOption::check("selectStar", "Report SELECT *"),
    ],
    check: select_performance,
    ..Rule::OFF
};

fn select_performance(subject: &Subject, options: &Options, report: &mut Report) {
    for select in subject.statements_of(SELECTS) {
        if options.flag("endSelect")
            && select.kind() == Kind::SelectLoop
            && !select.has("PACKAGE SIZE")
            && !is_inside(select, &[BlockKind::Select])
        {
            report.add(select.span(), "read the rows into a table instead of one by one");
        }
        let is_star = select.find(NodeKind::SqlFieldList).is_some_and(|list| list.first().text == "*");
        if options.flag("selectStar") && is_star && !select.has("CORRESPONDING FIELDS") && !select.has("FOR UPDATE") {
            report.add(select.span(), "name the columns instead of *");
        }
    }
}

pub(super) const DB_OPERATION_IN_LOOP: Rule = Rule {
    name: "db_operation_in_loop",
    summary: "Do not go to the database in a loop",
    explanation: "Each pass costs a trip there: read everything before the `LOOP`, `DO` or `WHILE`, and write after \
                  it. The first SQL statement of each outermost loop is reported.",
    bad: "LOOP AT flights INTO flight.\n  SELECT SINGLE carrname FROM scarr WHERE carrid = @flight-carrid INTO @name.\n\
          ENDLOOP.",
    good: "SELECT carrid, carrname FROM scarr INTO TABLE @DATA(carriers).",
    check: db_operation_in_loop,
    ..Rule::OFF
};

fn db_operation_in_loop(subject: &Subject, _: &Options, report: &mut Report) {
    let modifications: HashSet<_> = plain_modifications(subject).into_iter().map(Statement::index).collect();
    let is_database = |it: &Statement| DATABASE.contains(&it.kind()) || modifications.contains(&it.index());
    for block in outermost(subject, &[BlockKind::Loop, BlockKind::Do, BlockKind::While]) {
        if let Some(access) = block.body().find(is_database) {
            report.add(access.span(), "this goes to the database in each pass of the loop");
        }
    }
}

pub(super) const UNSECURE_FAE: Rule = Rule {
    name: "unsecure_fae",
    summary: "Review each FOR ALL ENTRIES",
    explanation: "If its table is empty, the whole `WHERE` is ignored and every row is read. Each use is reported, \
                  guarded or not.",
    bad: "SELECT carrid FROM scarr FOR ALL ENTRIES IN @flights WHERE carrid = @flights-carrid INTO TABLE @carriers.",
    good: "SELECT c~carrid FROM scarr AS c JOIN @flights AS f ON f~carrid = c~carrid INTO TABLE @carriers.",
    check: |subject, _, report| {
        for (_, clause) in subject.nodes(NodeKind::SqlForAllEntries) {
            report.add(clause.span(), "this reads every row if the table is empty");
        }
    },
    ..Rule::OFF
};

pub(super) const MODIFY_ONLY_OWN_DB_TABLES: Rule = Rule {
    name: "modify_only_own_db_tables",
    summary: "Change only the project's own database tables",
    explanation: "Other tables have an API that keeps them consistent. `MODIFY name FROM line` is reported only if \
                  the file shows that the name cannot be an internal table.",
    bad: "DELETE FROM scarr WHERE carrid = 'LH'.",
    good: "DELETE FROM zcarrier WHERE carrid = 'LH'.",
    options: &[
        RuleOption::check("reportDynamic", "Report a table whose name is in a variable"),
        pattern("ownTables", "^[yz]", "The pattern for the project's tables"),
    ],
    check: modify_only_own_db_tables,
    ..Rule::OFF
};

fn modify_only_own_db_tables(subject: &Subject, options: &Options, report: &mut Report) {
    for change in subject.statements_of(CHANGES).chain(plain_modifications(subject)) {
        let Some(table) = change.find(NodeKind::DatabaseTable).or(change.children().next()) else { continue };
        let name = subject.text(table.span());
        if name.starts_with('(') {
            if options.flag("reportDynamic") {
                report.add(change.span(), "this may change any table");
            }
        } else if let [own] = options.patterns("ownTables")
            && !own.is_match(name)
        {
            report.add(change.span(), format!("this changes {name}, which does not match {own}"));
        }
    }
}

//! Table rows. The host quotes every value, and applies the lists of blocked and allowed data sources.
//!
//! ```no_run
//! use adtbox_sdk::data::Query;
//!
//! let table = Query::new("TSTC").columns(["PGMNA"]).equal("TCODE", "SE38").run(1)?;
//! let program = table.rows().next().map(|row| row.get("PGMNA"));
//! # Ok::<(), adtbox_sdk::Error>(())
//! ```

use serde::Serialize;

use crate::bindings::adtbox::plugin::data as host;
pub use crate::reply::data::{Column, MAX_ROWS, Row, Table};
use crate::{Error, Output, Result, code, context};

/// The rows of one table or view that meet all conditions. It needs the effect `data` or `sql`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Query {
    source: String,
    columns: Vec<String>,
    conditions: Vec<host::Condition>,
}

impl Query {
    pub fn new(source: &str) -> Self {
        Self { source: source.to_owned(), columns: Vec::new(), conditions: Vec::new() }
    }

    /// Without any, it gives all.
    pub fn columns(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.columns.extend(columns.into_iter().map(Into::into));
        self
    }

    pub fn equal(self, column: &str, value: &str) -> Self {
        self.condition(column, "=", [value])
    }

    pub fn among(self, column: &str, values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.condition(column, "IN", values)
    }

    /// `=`, `<>`, `<`, `<=`, `>`, `>=`, `LIKE` and `NOT LIKE` take one value, `IN` and `NOT IN` one or more,
    /// `IS NULL` and `IS NOT NULL` none.
    pub fn condition(
        mut self,
        column: &str,
        operator: &str,
        values: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let values = values.into_iter().map(Into::into).collect();
        self.conditions.push(host::Condition { column: column.to_owned(), operator: operator.to_owned(), values });
        self
    }

    /// Gives at most `max_rows` rows, and never more than [`MAX_ROWS`].
    pub fn run(&self, max_rows: u32) -> Result<Table> {
        from_wire(host::query(&self.source, &self.columns, &self.conditions, max_rows))
    }
}

/// All columns of a table. `filter` is an ABAP SQL condition without subqueries. It needs the effect `data` or `sql`.
pub fn contents(source: &str, filter: Option<&str>, max_rows: u32) -> Result<Table> {
    from_wire(host::contents(source, filter, max_rows))
}

/// One ABAP SQL SELECT, without INTO or UP TO. It needs the effect `sql`.
pub fn sql(statement: &str, max_rows: u32) -> Result<Table> {
    from_wire(host::sql(statement, max_rows))
}

/// The limit for a tool's argument `maxRows`, where 0 means the usual 100.
pub fn row_limit(max_rows: u32) -> u32 {
    if max_rows == 0 { 100 } else { max_rows.min(MAX_ROWS) }
}

/// Whether SAP refused the statement itself, as it does for an unknown name.
pub fn is_rejection(error: &Error) -> bool {
    error.is(code::SAP_HTTP_ERROR) && error.message.starts_with("SAP answered 400")
}

/// As [`Output::json`], without a second copy of the rows if nobody would read it.
pub fn output(rows: &impl Serialize) -> Result<Output> {
    if context::wants_data() { Output::json(rows) } else { crate::output::to_json(rows).map(Output::text) }
}

fn from_wire(result: Result<host::Table, host::Error>) -> Result<Table> {
    let host::Table { columns, total_rows, milliseconds, executed } = result?;
    let columns = columns.into_iter().map(|host::Column { name, kind, values }| Column { name, kind, values });
    Ok(Table { columns: columns.collect(), total_rows, milliseconds, executed })
}

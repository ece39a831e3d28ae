//! Table rows. The host builds each statement.

use adtbox_sdk::data::{self, Query};
use adtbox_sdk::{Output, Result, action, arguments};

#[arguments]
pub struct Condition {
    field: String,
    /// = <> < <= > >=, [NOT] LIKE, [NOT] IN, IS [NOT] NULL
    op: String,
    /// Unquoted. For IN, a list with commas.
    value: Option<String>,
}

#[arguments]
pub struct QueryArguments {
    name: String,
    columns: Option<Vec<String>>,
    r#where: Option<Vec<Condition>>,
    /// Up to 10000.
    #[arg(default = 100)]
    max_rows: u32,
}

/// rows of a table or CDS view (columns, where, maxRows).
#[action(names("TABLE_QUERY"), effects(data), idempotent)]
pub fn table_query(arguments: QueryArguments) -> Result<Output> {
    let columns = arguments.columns.iter().flatten().filter(|column| !matches!(column.trim(), "" | "*"));
    let query = Query::new(&arguments.name).columns(columns);
    let query =
        arguments.r#where.iter().flatten().fold(query, |query, it| query.condition(&it.field, &it.op, it.values()));
    data::output(&query.run(data::row_limit(arguments.max_rows)).map_err(|error| {
        let table = data::is_rejection(&error).then(|| Query::new(&arguments.name).run(1));
        match table {
            Some(Ok(table)) => {
                error.with_hint(format!("its columns are {}", table.names().collect::<Vec<_>>().join(", ")))
            }
            _ => error,
        }
    })?)
}

impl Condition {
    /// A blank value never arrives, so a comparison without one is with the empty text.
    fn values(&self) -> Vec<&str> {
        let operator = self.op.trim().to_ascii_uppercase();
        match self.value.as_deref() {
            _ if operator.ends_with("NULL") => Vec::new(),
            list if operator.ends_with("IN") => {
                let bare = list
                    .map(str::trim)
                    .map(|it| it.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(it));
                bare.into_iter().flat_map(|list| list.split(',')).map(str::trim).collect()
            }
            value => vec![value.unwrap_or_default()],
        }
    }
}

#[arguments]
pub struct ContentsArguments {
    name: String,
    /// An ABAP SQL condition, without WHERE.
    sql_filter: Option<String>,
    #[arg(default = 100)]
    max_rows: u32,
}

/// a sample with all columns (sqlFilter, maxRows).
#[action(names("TABLE_CONTENTS"), effects(data), idempotent)]
pub fn table_contents(arguments: ContentsArguments) -> Result<Output> {
    data::output(&data::contents(
        &arguments.name,
        arguments.sql_filter.as_deref(),
        data::row_limit(arguments.max_rows),
    )?)
}

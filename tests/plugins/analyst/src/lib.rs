//! A plugin that reads table rows in each way that the interface `data` offers.

use adtbox_sdk::data::{self, Query};
use adtbox_sdk::{Output, Plugin, Result, Tool, action, arguments};

#[arguments]
struct Asked {
    /// `query`, `contents` or `sql`.
    way: String,
    /// A table, or a statement.
    text: String,
    #[arg(default = 1)]
    times: u32,
}

/// Read rows, and give the last result.
#[action(effects(read))]
fn as_reader(asked: Asked) -> Result<Output> {
    let read = || match asked.way.as_str() {
        "query" => Query::new(&asked.text).run(10),
        "contents" => data::contents(&asked.text, None, 10),
        _ => data::sql(&asked.text, 10),
    };
    (1..asked.times).try_for_each(|_| read().map(drop))?;
    Output::json(&read()?)
}

/// The same, from an action that may read table contents.
#[action(effects(data))]
fn with_data(asked: Asked) -> Result<Output> {
    as_reader(asked)
}

/// The same, from an action that may run free SQL.
#[action(effects(sql))]
fn with_sql(asked: Asked) -> Result<Output> {
    as_reader(asked)
}

adtbox_sdk::export! {
    Plugin::new("analyst", "Reads table rows")
        .tools(&[Tool::new("Custom_Analyst", "Read rows.", &[AS_READER, WITH_DATA, WITH_SQL])])
}

//! Rows from SAP's data preview, for the authorization trace.

use std::collections::HashMap;

use crate::reply::data::{Table, select_request};
use crate::{Request, Response, Result};

/// Values by column name, without their padding.
pub type Row = HashMap<String, String>;

/// Whether this can be a user or an authorization object. Such text cannot end a literal or a filter.
pub fn is_plain_value(text: &str) -> bool {
    (1..=40).contains(&text.chars().count()) && text.chars().all(|c| c.is_alphanumeric() || "_-./$@#&+=%".contains(c))
}

pub struct TablePreview;

impl TablePreview {
    pub fn request(select: String, rows: u32) -> Request {
        select_request(select, rows)
    }

    pub fn parse(response: Response) -> Result<Vec<Row>> {
        let table = Table::parse(response)?;
        let rows = table.rows().map(|row| row.cells().map(|(it, value)| (it.name.clone(), value.trim().to_owned())));
        Ok(rows.map(Iterator::collect).collect())
    }
}

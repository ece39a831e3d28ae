//! Rows from SAP's data preview, for the authorization trace.

use std::collections::HashMap;

use crate::{AdtPath, Error, Request, Response, Result};

const NAMESPACE: &str = "http://www.sap.com/adt/dataPreview";

/// Values by column name, without their padding.
pub type Row = HashMap<String, String>;

/// Whether this can be a user or an authorization object. Such text cannot end a literal or a filter.
pub fn is_plain_value(text: &str) -> bool {
    (1..=40).contains(&text.chars().count()) && text.chars().all(|c| c.is_alphanumeric() || "_-./$@#&+=%".contains(c))
}

pub struct TablePreview;

impl TablePreview {
    pub fn request(select: String, rows: u32) -> Request {
        Request::post(AdtPath::new("datapreview/freestyle"))
            .query("rowNumber", rows)
            .accept("application/xml, application/vnd.sap.adt.datapreview.table.v1+xml")
            .body("text/plain; charset=utf-8", select)
    }

    /// SAP sends the table column by column, and its `totalRows` says nothing about them.
    pub fn parse(response: Response) -> Result<Vec<Row>> {
        let table = response.xml()?.expecting(NAMESPACE, "tableData")?;
        let mut rows = None;
        for column in table.children("columns") {
            let values = column.select("dataSet/data");
            let rows = rows.get_or_insert_with(|| vec![Row::new(); values.len()]);
            let name = column.child("metadata").and_then(|metadata| metadata.attribute(NAMESPACE, "name"));
            let name = name.filter(|_| values.len() == rows.len());
            let name = name.ok_or_else(|| Error::invalid_response("a column has no name, or another length"))?;
            for (row, value) in rows.iter_mut().zip(values) {
                row.insert(name.to_owned(), value.text.trim().to_owned());
            }
        }
        Ok(rows.unwrap_or_default())
    }
}

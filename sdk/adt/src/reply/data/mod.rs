//! Table rows from SAP's data preview, and the sources behind a CDS view.

mod graph;
mod table;

pub use graph::{GraphNode, NodeKind};
pub use table::{Column, Row, Table};

use crate::{AdtPath, Request};

const ACCEPTED: &str = "application/xml, application/vnd.sap.adt.datapreview.table.v1+xml";
const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

/// The most rows that one query gives.
pub const MAX_ROWS: u32 = 10_000;

pub fn select_request(statement: String, rows: u32) -> Request {
    preview("datapreview/freestyle", rows).body(PLAIN_TEXT, statement)
}

/// 7.58 answers it with one row too many.
pub fn contents_request(table: &str, rows: u32) -> Request {
    preview("datapreview/ddic", rows).query("ddicEntityName", table).body(PLAIN_TEXT, "")
}

pub fn is_preview(path: &AdtPath) -> bool {
    path.below_adt().and_then(<[String]>::first).is_some_and(|first| first.eq_ignore_ascii_case("datapreview"))
}

fn preview(path: &str, rows: u32) -> Request {
    Request::post(AdtPath::new(path)).query("rowNumber", rows).accept(ACCEPTED)
}

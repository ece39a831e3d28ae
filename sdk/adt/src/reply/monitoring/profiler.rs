//! Recorded profiler traces (SAT). Times are in microseconds.

use serde::Serialize;

use super::{ABAP_TRACES, entries, feed_request, first_text, member_path, short_id};
use crate::xml::Element;
use crate::{Error, Request, Response, Result};

pub(super) const TRACES: &str = "runtime/traces/abaptraces";

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    pub id: String,
    pub title: String,
    pub timestamp: String,
    pub state: String,
    pub object_name: String,
    pub runtime: Option<i64>,
}

impl Trace {
    /// Without a user, SAP lists the caller's.
    pub fn request(user: Option<&str>) -> Request {
        feed_request(TRACES).optional_query("user", user)
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        entries(response, |entry| Self {
            id: short_id(entry),
            title: entry.text_at("title").to_owned(),
            timestamp: first_text(entry, &["updated", "published"]),
            state: entry.select("extendedData/state").first().map_or("", |state| state.plain("text")).to_owned(),
            object_name: entry.text_at("extendedData/objectName").to_owned(),
            runtime: entry.text_at("extendedData/runtime").parse().ok(),
        })
    }
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub calling_program: String,
    pub called_program: String,
    pub hit_count: i64,
    pub gross_time: i64,
    pub net_time: i64,
    pub description: String,
}

impl Hit {
    pub fn request(trace: &str) -> Result<Request> {
        analysis_request(trace, "hitlist")
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        rows(response, "hitlist", "entry", |entry| {
            let program = |name| entry.child(name).map_or("", |program| program.core("context")).to_owned();
            Ok(Self {
                calling_program: program("callingProgram"),
                called_program: program("calledProgram"),
                hit_count: number(Some(entry), "hitCount")?,
                gross_time: number(entry.child("grossTime"), "time")?,
                net_time: number(entry.child("traceEventNetTime"), "time")?,
                description: entry.plain("description").trim().to_owned(),
            })
        })
    }
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TraceStatement {
    pub call_level: i64,
    pub hit_count: i64,
    pub is_procedural_unit: bool,
    pub gross_time: i64,
    pub description: String,
}

impl TraceStatement {
    pub fn request(trace: &str) -> Result<Request> {
        analysis_request(trace, "statements")
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        rows(response, "statements", "statement", |statement| {
            Ok(Self {
                call_level: number(Some(statement), "callLevel")?,
                hit_count: number(Some(statement), "hitCount")?,
                is_procedural_unit: statement.plain("isProceduralUnit") == "true",
                gross_time: number(statement.child("grossTime"), "time")?,
                description: statement.plain("description").trim().to_owned(),
            })
        })
    }
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DbAccess {
    pub table_name: String,
    pub statement: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub total_count: i64,
    pub buffered_count: i64,
    pub access_time: i64,
}

impl DbAccess {
    pub fn request(trace: &str) -> Result<Request> {
        analysis_request(trace, "dbAccesses")
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        rows(response, "dbAccesses", "dbAccess", |access| {
            Ok(Self {
                table_name: access.plain("tableName").to_owned(),
                statement: access.plain("statement").to_owned(),
                kind: access.plain("type").to_owned(),
                total_count: number(Some(access), "totalCount")?,
                buffered_count: number(Some(access), "bufferedCount")?,
                access_time: number(access.child("accessTime"), "total")?,
            })
        })
    }
}

fn analysis_request(trace: &str, analysis: &str) -> Result<Request> {
    Ok(Request::get(member_path(TRACES, trace)?.join(analysis)).accept("application/xml"))
}

fn rows<T>(response: Response, root: &str, row: &str, read: impl Fn(&Element) -> Result<T>) -> Result<Vec<T>> {
    response.xml()?.expecting(ABAP_TRACES, root)?.children(row).map(read).collect()
}

/// A figure that is missing must not read as a fast zero.
fn number(element: Option<&Element>, attribute: &str) -> Result<i64> {
    let number = element.and_then(|element| element.plain(attribute).trim().parse().ok());
    number.ok_or_else(|| Error::invalid_response(format!("a row of the trace has no `{attribute}`")))
}

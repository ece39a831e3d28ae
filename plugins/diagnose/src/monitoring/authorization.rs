//! The long-term authorization trace (STUSERTRACE), which ADT reaches only as table contents.

use std::collections::{BTreeSet, HashMap};

use adtbox_sdk::reply::monitoring::{Row, TablePreview, is_plain_value};
use adtbox_sdk::{Error, Output, Result, action, adt, arguments};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{name_of, on_premise_only};

/// The last digits of the columns for an object's ten fields, in the fields' order.
const FIELDS: [u8; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0];
const MAX_ROWS: u32 = 10_000;
/// This keeps a query within one line of ABAP, which has 255 characters.
const OBJECTS_IN_A_QUERY: usize = 10;

#[arguments]
pub struct TraceFilter {
    user: Option<String>,
    auth_object: Option<String>,
    only_failures: Option<bool>,
    #[arg(default = 100)]
    max_results: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    user: &'a str,
    application: &'a str,
    auth_object: &'a str,
    rc: u32,
    result: String,
    fields: Map<String, Value>,
    code_location: String,
    first_seen: String,
}

/// STUSERTRACE (user, authObject, onlyFailures).
#[action(effects(data), idempotent)]
pub fn authorization_trace(filter: TraceFilter) -> Result<Output> {
    let (user, object) = (name_of("user", filter.user)?, name_of("authObject", filter.auth_object)?);
    let (only_failures, limit) = (filter.only_failures == Some(true), filter.max_results.clamp(1, MAX_ROWS));
    let conditions = [
        user.as_ref().map(|user| format!("USERNAME = '{user}'")),
        object.as_ref().map(|object| format!("OBJECT = '{object}'")),
        only_failures.then(|| "RC <> '0'".to_owned()),
    ];
    let conditions = conditions.into_iter().flatten().collect::<Vec<_>>().join(" AND ");
    let select = format!(
        "SELECT USERNAME, NAME, TYPE, OBJECT, RC, {}, ABAPPROG, ABAPLINE, FIRSTCALL FROM SUAUTHVALTRC{}{conditions}",
        columns("FIELD"),
        if conditions.is_empty() { "" } else { " WHERE " },
    );
    let mut rows = TablePreview::parse(adt::send(TablePreview::request(select, limit))?)
        .map_err(|error| on_premise_only("the authorization trace", error))?;
    rows.sort_by(|a, b| cell(b, "FIRSTCALL").cmp(cell(a, "FIRSTCALL")));
    rows.truncate(limit as usize);

    let definitions = definitions(&rows)?;
    let entries = rows.iter().map(|row| entry(row, definitions.get(cell(row, "OBJECT"))));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    let note = match entries.len() {
        0 => "Nothing matched. The trace may be off, or its own filter in STUSERTRACE may leave these calls out.",
        count if count == limit as usize => {
            "The limit was reached, and SAP picks the rows, so newer ones may be missing."
        }
        _ => "These are all the entries that match.",
    };
    Output::json(&json!({
        "trace": "STUSERTRACE (table SUAUTHVALTRC)",
        "traceState": {
            "status": "unknown",
            "parameter": "auth/auth_user_trace",
            "warnings": ["ADT does not tell whether the trace is on, so entries may be old."],
            "verify": "Show the parameter in transaction RZ11: N is off, F follows the filter in STUSERTRACE, Y traces all.",
        },
        "filters": { "user": user, "authObject": object, "onlyFailures": only_failures },
        "count": entries.len(),
        "entries": entries,
        "note": note,
    }))
}

fn columns(stem: &str) -> String {
    FIELDS.map(|digit| format!("{stem}{digit}")).join(", ")
}

fn cell<'a>(row: &'a Row, column: &str) -> &'a str {
    row.get(column).map_or("", String::as_str)
}

/// The trace holds values by position. Table TOBJ names each object's fields.
fn definitions(rows: &[Row]) -> Result<HashMap<String, Row>> {
    let objects: BTreeSet<_> = rows.iter().map(|row| cell(row, "OBJECT")).filter(|it| is_plain_value(it)).collect();
    let literals: Vec<_> = objects.iter().map(|object| format!("'{object}'")).collect();
    let requests = literals.chunks(OBJECTS_IN_A_QUERY).map(|literals| {
        let select = format!("SELECT OBJCT, {} FROM TOBJ WHERE OBJCT IN ({})", columns("FIEL"), literals.join(", "));
        TablePreview::request(select, OBJECTS_IN_A_QUERY as u32)
    });
    let pages = adt::send_all(requests).into_iter().map(|reply| TablePreview::parse(reply?));
    let rows = pages.collect::<Result<Vec<_>>>()?.into_iter().flatten();
    Ok(rows.map(|row| (cell(&row, "OBJCT").to_owned(), row)).collect())
}

fn entry<'a>(row: &'a Row, definition: Option<&Row>) -> Result<Entry<'a>> {
    let rc = cell(row, "RC").parse().map_err(|_| Error::invalid_response("an entry has no return code"))?;
    let fields = FIELDS.into_iter().filter_map(|digit| {
        let column = format!("FIELD{digit}");
        let value = Some(cell(row, &column)).filter(|value| !value.is_empty())?;
        let name = definition.map(|row| cell(row, &format!("FIEL{digit}"))).filter(|name| !name.is_empty());
        Some((name.map_or(column, String::from), value.into()))
    });
    let place = [cell(row, "ABAPPROG"), cell(row, "ABAPLINE")].into_iter().take_while(|part| !part.is_empty());
    Ok(Entry {
        user: cell(row, "USERNAME"),
        application: Some(cell(row, "NAME")).filter(|name| !name.is_empty()).unwrap_or(cell(row, "TYPE")),
        auth_object: cell(row, "OBJECT"),
        rc,
        result: match rc {
            0 => "passed".to_owned(),
            4 | 12 => "No authorization".to_owned(),
            _ => format!("denied (rc={rc})"),
        },
        fields: fields.collect(),
        code_location: place.collect::<Vec<_>>().join(":"),
        first_seen: super::time_of_digits(cell(row, "FIRSTCALL"))
            .map(|time| humantime::format_rfc3339_millis(time).to_string())
            .unwrap_or_default(),
    })
}

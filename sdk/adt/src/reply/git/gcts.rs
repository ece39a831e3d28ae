//! gCTS, which speaks JSON outside ADT. Its records are passed on as SAP wrote them.

use serde_json::{Map, Value};

use crate::{AdtPath, Error, Request, Response, Result, code};

pub const ROOT: [&str; 3] = ["sap", "bc", "cts_abapvcs"];

pub type Record = Map<String, Value>;

/// A read of the segments below the service's root, which keep their letter case.
pub fn request(segments: &[&str]) -> Request {
    let path = ROOT.iter().chain(segments).map(|segment| (*segment).to_owned()).collect();
    Request::get(AdtPath::from_segments(path)).accept("application/json")
}

/// The whole reply, which must have `key`. A failure can come with 200, and has several forms.
pub fn document(response: Response, key: &str) -> Result<Record> {
    let Ok(document) = serde_json::from_slice::<Record>(&response.body) else {
        return Err(response.ok().err().unwrap_or_else(|| Error::invalid_response("it is no JSON object")));
    };
    if let Some(failure) = failure(&document) {
        return Err(Error::new(code::GIT_FAILED, format!("gCTS reports: {failure}")));
    }
    response.ok()?;
    if document.is_empty() || document.contains_key(key) {
        Ok(document)
    } else {
        Err(Error::invalid_response(format!("it has no `{key}`")))
    }
}

/// The list under `key`. For an empty one, gCTS sends `{}`.
pub fn list(response: Response, key: &str) -> Result<Vec<Record>> {
    let list = document(response, key)?.remove(key).map_or(Ok(Vec::new()), serde_json::from_value);
    list.map_err(|_| Error::invalid_response(format!("its `{key}` is no list of records")))
}

fn failure(document: &Record) -> Option<String> {
    let entries = |log| document.get(log).and_then(Value::as_array).into_iter().flatten();
    let is_error = |entry: &&Value| entry["severity"].as_str().is_some_and(|it| it.eq_ignore_ascii_case("error"));
    let logged = entries("errorLog").chain(entries("log")).find(is_error);
    let logged = logged.map(|entry| entry["message"].as_str().unwrap_or("an error without a message"));
    let exception = document.get("exception").and_then(Value::as_str).filter(|text| !text.is_empty());
    let parts: Vec<_> = exception.into_iter().chain(logged).collect();
    (!parts.is_empty()).then(|| parts.join(" "))
}

//! Compact JSON is for programs and models. A terminal gets a table, or indented JSON.

use serde_json::{Map, Value};

/// Nothing if the block is not one line of JSON.
pub fn readable(block: &str) -> Option<String> {
    let json: Value =
        serde_json::from_str(block).ok().filter(|_| block.starts_with(['[', '{']) && !block.contains('\n'))?;
    let table_rows = json.as_object().filter(|fields| fields.keys().eq(["columns", "rows"])).map(|it| &it["rows"]);
    let rows: Option<Vec<_>> =
        table_rows.unwrap_or(&json).as_array().and_then(|items| items.iter().map(Value::as_object).collect());
    rows.and_then(|rows| table(&rows)).or_else(|| serde_json::to_string_pretty(&json).ok())
}

/// Nothing unless every row has the same plain fields.
fn table(rows: &[&Map<String, Value>]) -> Option<String> {
    let heading: Vec<String> = rows.first()?.keys().cloned().collect();
    let cell = |value: &Value| match value {
        Value::Array(_) | Value::Object(_) => None,
        Value::String(text) => Some(text.replace(['\n', '\t'], " ")),
        other => Some(other.to_string()),
    };
    let body = rows.iter().map(|row| row.keys().eq(&heading).then(|| row.values().map(cell).collect()).flatten());
    let lines: Vec<Vec<String>> = [Some(heading.clone())].into_iter().chain(body).collect::<Option<_>>()?;
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or_default();
    let widths: Vec<_> = (0..heading.len()).map(width).collect();
    let padded = lines.iter().map(|line| {
        let cells =
            line.iter().zip(&widths).map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.chars().count()));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    });
    Some(padded.collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::readable;

    #[test]
    fn a_list_of_like_rows_is_a_table_and_source_stays_as_it_is() {
        let table = readable(r#"[{"name":"Größe","n":1},{"name":"A","n":22}]"#);
        assert_eq!(table.as_deref(), Some("name   n\nGröße  1\nA      22"));
        assert_eq!(readable(r#"[{"a":1},{"b":2}]"#).map(|text| text.lines().count()), Some(8));
        assert_eq!(readable("REPORT zhello."), None);
        assert_eq!(readable("{\n \"formatVersion\": \"1\"\n}"), None);
    }
}

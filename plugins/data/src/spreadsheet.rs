//! Rows as CSV that a spreadsheet will not run.

use std::borrow::Cow;

use adtbox_sdk::data::Table;
use adtbox_sdk::{Error, Result, code};

/// With their full-width forms, which Excel takes in East Asian locales.
const FORMULA_STARTS: &[char] = &['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// Where a spreadsheet that expects another separator, as a German Excel does, starts a cell despite the quotes.
const OTHER_SEPARATORS: &[char] = &[';', '\t', '\r', '\n'];

/// The text, and a note if a value had to be changed.
pub fn csv(table: &Table) -> Result<(String, Option<String>)> {
    let (mut writer, mut changed) = (csv::Writer::from_writer(Vec::new()), 0);
    writer.write_record(table.names().map(|name| defused(name).into_owned())).map_err(unwritable)?;
    for row in table.rows() {
        let cells = row.cells().map(|(column, value)| {
            let cell = if column.is_number() && value.parse::<f64>().is_ok() { value.into() } else { defused(value) };
            changed += usize::from(cell != value);
            cell.into_owned()
        });
        writer.write_record(cells).map_err(unwritable)?;
    }
    let mut text = String::from_utf8(writer.into_inner().map_err(unwritable)?).map_err(unwritable)?;
    text.pop();
    let note =
        format!("An apostrophe keeps {changed} value(s) from running as formulas; --format json has them unchanged.");
    Ok((text, (changed > 0).then_some(note)))
}

fn defused(value: &str) -> Cow<'_, str> {
    let is_formula = |cell: &str| {
        let start = cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        start.starts_with(FORMULA_STARTS)
    };
    let cells = || value.split_inclusive(OTHER_SEPARATORS);
    if !cells().any(is_formula) {
        return value.into();
    }
    // Some spreadsheets skip a tab or a line break at the start of a cell.
    let guard = |at: usize, cell| if is_formula(cell) || at == 0 && is_formula(value) { "'" } else { "" };
    cells().enumerate().flat_map(|(at, cell)| [guard(at, cell), cell]).collect::<String>().into()
}

fn unwritable(error: impl std::fmt::Display) -> Error {
    Error::new(code::PLUGIN_FAILED, format!("the rows cannot be written as CSV: {error}"))
}

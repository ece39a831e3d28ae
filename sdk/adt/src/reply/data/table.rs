//! A query's result. SAP sends it column by column.

use std::collections::HashSet;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::xml::Element;
use crate::{Error, Response, Result};

const NAMESPACE: &str = "http://www.sap.com/adt/dataPreview";
/// ABAP's type kinds for integers, packed numbers and floating-point numbers.
const NUMBER_KINDS: &[&str] = &["I", "b", "s", "8", "P", "F", "a", "e"];

/// It serializes as `{columns, rows}`, where a row maps each column's name to its value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// All have the same number of values.
    pub columns: Vec<Column>,
    /// SAP's count of the matches. It can be absent, or 0 beside real rows.
    pub total_rows: Option<u64>,
    pub milliseconds: Option<f64>,
    /// The statement as SAP completed it.
    pub executed: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    /// ABAP's type kind, such as `C`, `N`, `D` or `P`.
    pub kind: String,
    pub values: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    columns: &'a [Column],
    index: usize,
}

impl Column {
    pub fn is_number(&self) -> bool {
        NUMBER_KINDS.contains(&self.kind.as_str())
    }

    fn new(element: &Element, values: Vec<String>) -> Option<Self> {
        let attribute = |name| element.child("metadata")?.attribute(NAMESPACE, name).map(String::from);
        let mut column = Self { name: attribute("name")?, kind: attribute("type").unwrap_or_default(), values };
        // Blanks in a text belong to it. In a number they pad it, or stand for its sign.
        if column.is_number() {
            for value in &mut column.values {
                let number = value.trim();
                *value = number.strip_suffix('-').map_or_else(|| number.to_owned(), |digits| format!("-{digits}"));
            }
        }
        Some(column)
    }
}

impl Table {
    pub fn parse(response: Response) -> Result<Self> {
        let (mut columns, mut values) = (Vec::new(), Vec::new());
        let root = Element::parse_pruning(&response.text()?, |ancestors, element| {
            match (ancestors.len(), element.name.as_str()) {
                (3, "data") => values.push(element.text),
                (1, "columns") => columns.push(Column::new(&element, std::mem::take(&mut values))),
                _ => return Some(element),
            }
            None
        });
        let root = root.map_err(Error::invalid_response)?.expecting(NAMESPACE, "tableData")?;
        let columns: Option<Vec<_>> = columns.into_iter().collect();
        let table = Self {
            columns: columns.ok_or_else(|| Error::invalid_response("a column has no name"))?,
            total_rows: root.text_at("totalRows").parse().ok(),
            milliseconds: root.text_at("queryExecutionTime").parse().ok().filter(|time: &f64| time.is_finite()),
            executed: crate::reply::non_empty(root.text_at("executedQueryString")),
        };
        let mut names = HashSet::new();
        if table.columns.iter().any(|column| column.values.len() != table.len()) {
            Err(Error::invalid_response("its columns differ in length"))
        } else if let Some(twice) = table.columns.iter().find(|column| !names.insert(&column.name)) {
            Err(Error::invalid_response(format!("it has two columns named {}", twice.name))
                .with_hint("give one of them another name with AS"))
        } else {
            Ok(table)
        }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn truncate(&mut self, rows: usize) {
        self.columns.iter_mut().for_each(|column| column.values.truncate(rows));
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.len()).map(|index| Row { columns: &self.columns, index })
    }
}

impl<'a> Row<'a> {
    /// The value in a column, or the empty string.
    pub fn get(&self, column: &str) -> &'a str {
        self.cells().find(|(own, _)| own.name.eq_ignore_ascii_case(column)).map_or("", |(_, value)| value)
    }

    pub fn cells(&self) -> impl Iterator<Item = (&'a Column, &'a str)> + use<'a> {
        let index = self.index;
        self.columns.iter().map(move |column| (column, column.values.get(index).map_or("", String::as_str)))
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.cells().map(|(column, value)| (&column.name, value)))
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("columns", &self.names().collect::<Vec<_>>())?;
        map.serialize_entry("rows", &self.rows().collect::<Vec<_>>())?;
        map.end()
    }
}

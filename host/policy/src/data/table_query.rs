//! Builds a SELECT from names and plain values. A name that is not one is refused, never repaired.

use adtbox_adt::{Error, Result};

use crate::SourceList;

const COMPARISONS: &[&str] = &["=", "<>", "<", "<=", ">", ">=", "LIKE", "NOT LIKE"];

#[derive(Clone, Debug)]
pub struct Condition {
    pub column: String,
    pub operator: String,
    pub values: Vec<String>,
}

pub fn select(source: &str, columns: &[String], conditions: &[Condition]) -> Result<String> {
    let columns = columns.iter().map(|column| name("column", column)).collect::<Result<Vec<_>>>()?;
    let conditions = conditions.iter().map(Condition::to_sql).collect::<Result<Vec<_>>>()?;
    let columns = if columns.is_empty() { "*".to_owned() } else { columns.join(", ") };
    let keyword = if conditions.is_empty() { "" } else { " WHERE " };
    Ok(format!("SELECT {columns} FROM {source}{keyword}{}", conditions.join(" AND ")))
}

pub fn name(what: &str, text: &str) -> Result<String> {
    SourceList::entry(text).map_err(|_| {
        Error::invalid_argument(format!("`{text:.60}` is not the name of a {what}"))
            .with_hint("give one name, of letters, digits, _ and /")
    })
}

impl Condition {
    fn to_sql(&self) -> Result<String> {
        let column = name("column", &self.column)?;
        if self.values.iter().any(|value| value.contains(|c: char| c.is_control() && c != '\t')) {
            return Err(Error::invalid_argument(format!(
                "a value for {column} holds a line break or control character"
            ))
            .with_hint("ABAP SQL cannot spell one; match it with _ in a LIKE"));
        }
        let literals: Vec<_> = self.values.iter().map(|value| format!("'{}'", value.replace('\'', "''"))).collect();
        // 7.58 rejects `!=`.
        let operator = self.operator.split_whitespace().collect::<Vec<_>>().join(" ").replace("!=", "<>");
        match (operator.to_ascii_uppercase().as_str(), &literals[..]) {
            (test @ ("IS NULL" | "IS NOT NULL"), []) => Ok(format!("{column} {test}")),
            (among @ ("IN" | "NOT IN"), [_, ..]) => Ok(format!("{column} {among} ({})", literals.join(", "))),
            (comparison, [literal]) if COMPARISONS.contains(&comparison) => {
                Ok(format!("{column} {comparison} {literal}"))
            }
            _ => Err(Error::invalid_argument(format!(
                "{column} cannot be compared by `{:.20}` with {} value(s)",
                self.operator,
                literals.len()
            ))
            .with_hint(
                "use = != <> < <= > >= LIKE or NOT LIKE with a value, IN or NOT IN with a list, IS NULL or IS NOT NULL",
            )),
        }
    }
}

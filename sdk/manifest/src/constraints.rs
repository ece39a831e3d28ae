//! Limits on the length and form of values that already have the right type.

use adtbox_adt::{Error, Result};
use regex::Regex;
use serde_json::Value;

use crate::{Arguments, Schema};

impl Schema {
    pub fn check_constraints(&self, arguments: &Arguments) -> Result<()> {
        self.fields()
            .try_for_each(|(name, field)| arguments.get(name).map_or(Ok(()), |value| field.check_value(name, value)))
    }

    fn check_value(&self, name: &str, value: &Value) -> Result<()> {
        match value {
            Value::String(text) => {
                check_size(name, "characters", text.chars().count(), self.min_length, self.max_length)?;
                match self.compiled_pattern() {
                    Ok(Some(pattern)) if !pattern.is_match(text) => {
                        Err(Error::invalid_argument(format!("`{name}` must match {pattern}")))
                    }
                    _ => Ok(()),
                }
            }
            Value::Array(items) => {
                check_size(name, "items", items.len(), self.min_items, self.max_items)?;
                self.items
                    .iter()
                    .try_for_each(|schema| items.iter().try_for_each(|item| schema.check_value(name, item)))
            }
            Value::Object(fields) => self.check_constraints(fields),
            _ => Ok(()),
        }
    }

    /// A manifest with a bad pattern does not load.
    pub(crate) fn compiled_pattern(&self) -> Result<Option<Regex>, regex::Error> {
        self.pattern.as_deref().map(Regex::new).transpose()
    }
}

fn check_size(name: &str, unit: &str, size: usize, least: Option<usize>, most: Option<usize>) -> Result<()> {
    match (least, most) {
        (Some(least), _) if size < least => {
            Err(Error::invalid_argument(format!("`{name}` must have at least {least} {unit}")))
        }
        (_, Some(most)) if size > most => {
            Err(Error::invalid_argument(format!("`{name}` must have at most {most} {unit}")))
        }
        _ => Ok(()),
    }
}

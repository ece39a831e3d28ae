//! The part of JSON Schema that every MCP client accepts: one type each, no unions, no dialect marker.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Schema {
    #[serde(rename = "type")]
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(rename = "enum", default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_items: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_items: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<Schema>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub properties: Option<IndexMap<String, Schema>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_properties: Option<bool>,
}

impl Schema {
    pub fn of(kind: Kind, description: &str) -> Self {
        Self { kind, description: description.to_owned(), ..Self::default() }
    }

    /// An object's properties in declared order.
    pub fn fields(&self) -> impl Iterator<Item = (&String, &Self)> {
        self.properties.iter().flatten()
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        self.properties.as_ref()?.get(name)
    }

    /// Whether a property or a choice has this name, at any depth.
    pub(crate) fn has(&self, word: &str) -> bool {
        self.choices.iter().any(|choice| choice == word)
            || self.items.iter().any(|items| items.has(word))
            || self.fields().any(|(name, field)| name == word || field.has(word))
    }

    /// Takes out the optional properties and the choices of these names, at every depth.
    pub(crate) fn remove(&mut self, words: &[String]) {
        // Without any choice, it would take every string.
        if !self.choices.iter().all(|choice| words.contains(choice)) {
            self.choices.retain(|choice| !words.contains(choice));
        }
        self.items.iter_mut().for_each(|items| items.remove(words));
        if let Some(properties) = &mut self.properties {
            properties.retain(|name, _| !words.contains(name) || self.required.contains(name));
            properties.values_mut().for_each(|field| field.remove(words));
        }
    }

    /// Widens this to what either of two actions accepts under one name.
    pub(crate) fn merge(&mut self, other: &Self) {
        if !self.description.contains(&other.description) {
            self.description = format!("{} {}", self.description, other.description).trim().to_owned();
        }
        if other.choices.is_empty() {
            self.choices.clear();
        } else if !self.choices.is_empty() {
            let added: Vec<_> = other.choices.iter().filter(|it| !self.choices.contains(it)).cloned().collect();
            self.choices.extend(added);
        }
        self.default.take_if(|default| Some(&*default) != other.default.as_ref());
        self.pattern.take_if(|pattern| Some(&*pattern) != other.pattern.as_ref());
        for (own, other) in [
            (&mut self.min_length, other.min_length),
            (&mut self.max_length, other.max_length),
            (&mut self.min_items, other.min_items),
            (&mut self.max_items, other.max_items),
        ] {
            own.take_if(|own| Some(*own) != other);
        }
        self.minimum = self.minimum.zip(other.minimum).map(|(own, other)| own.min(other));
        self.maximum = self.maximum.zip(other.maximum).map(|(own, other)| own.max(other));
    }

    pub(crate) fn check(&self, name: &str) -> Result<(), String> {
        if (self.kind == Kind::Array) != self.items.is_some() {
            return Err(format!("`{name}` must have `items` exactly if it is an array"));
        }
        if self.kind != Kind::String && !self.choices.is_empty() {
            return Err(format!("`{name}` has `enum` but is no string"));
        }
        if let Some(missing) = self.required.iter().find(|required| self.field(required).is_none()) {
            return Err(format!("`{name}` requires `{missing}`, which it does not declare"));
        }
        self.compiled_pattern().map_err(|error| format!("the pattern of `{name}` cannot be used: {error}"))?;
        if let Some(default) = &self.default {
            self.conform(name, default.clone()).map_err(|error| format!("the default of {error}"))?;
        }
        crate::check_names("argument", self.fields().map(|(name, _)| name))?;
        self.items.iter().try_for_each(|items| items.check(name))?;
        self.fields().try_for_each(|(name, field)| field.check(name))
    }
}

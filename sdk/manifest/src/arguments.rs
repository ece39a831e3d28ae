//! Turns what a caller sent into exactly what an action declared.

use adtbox_adt::{Error, Result, short_type};
use serde_json::{Map, Value};

use crate::{Action, Kind, Schema, Tool};

pub type Arguments = Map<String, Value>;

/// Removes null and blank fields at every depth: some models fill in every optional one.
pub fn drop_blanks(arguments: &mut Arguments) {
    fn within(value: &mut Value) {
        match value {
            Value::Object(fields) => drop_blanks(fields),
            Value::Array(items) => items.iter_mut().for_each(within),
            _ => {}
        }
    }
    arguments.retain(|_, value| !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty()));
    arguments.values_mut().for_each(within);
}

/// The candidate that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = format!("{typed:.80}").to_lowercase();
    let scored = candidates.into_iter().map(|it| (strsim::jaro_winkler(&typed, &it.to_lowercase()), it));
    scored.filter(|(score, _)| *score > 0.85).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate)
}

impl Tool {
    /// As [`drop_blanks`], but a required text whose `minLength` is 0 may be empty.
    pub fn drop_blanks(&self, arguments: &mut Arguments) {
        let empty: Vec<_> = arguments.iter().filter(|(_, value)| *value == "").map(|(name, _)| name.clone()).collect();
        drop_blanks(arguments);
        let Ok((Action { input, .. }, _)) = self.select(arguments) else { return };
        let is_kept = |name: &String| {
            input.required.contains(name) && input.field(name).is_some_and(|it| it.min_length == Some(0))
        };
        arguments.extend(empty.into_iter().filter(is_kept).map(|name| (name, "".into())));
    }

    /// The action that the arguments choose, and the name that chose it.
    pub fn select(&self, arguments: &Arguments) -> Result<(&Action, &str)> {
        let names = || self.action_names().map(String::as_str);
        let chosen = match self.selector.as_ref().map(|selector| (selector, arguments.get(selector))) {
            Some((selector, Some(given))) => Some(choose(selector, given, &names().collect::<Vec<_>>())?),
            Some((_, None)) => self.default_action.as_deref(),
            None => names().next(),
        };
        let chosen = chosen.map(|name| self.variant(name, arguments).unwrap_or(name));
        let action = chosen.and_then(|name| self.actions.iter().find(|it| it.names.iter().any(|own| own == name)));
        action.zip(chosen).ok_or_else(|| {
            missing(self.selector.as_deref().unwrap_or("action"))
                .with_hint(format!("use one of {}", names().collect::<Vec<_>>().join(", ")))
        })
    }

    fn variant(&self, base: &str, arguments: &Arguments) -> Option<&str> {
        let wanted = format!("{base}_{}", scalar_text(arguments.get(self.variants_by.as_ref()?)?));
        let mut names = self.action_names().map(String::as_str);
        names.find(|name| name.eq_ignore_ascii_case(&wanted) && self.base_of(name) == Some(base))
    }

    /// Checks and converts the arguments of one action. Those that only other actions take are dropped.
    pub fn conform(&self, action: &Action, name: &str, mut arguments: Arguments) -> Result<Arguments> {
        let known = || self.actions.iter().flat_map(|it| it.input.fields()).map(|(name, _)| name).chain(&self.selector);
        if let Some(unknown) = arguments.keys().find(|key| known().all(|name| name != *key)) {
            let hint = match nearest(unknown, known().map(String::as_str)) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!("`adtbox tools {}` lists its arguments", self.name),
            };
            return Err(
                Error::invalid_argument(format!("{} has no argument `{unknown:.80}`", self.name)).with_hint(hint)
            );
        }
        let selection = self.selector.iter().map(|selector| (selector.clone(), Value::from(name)));
        arguments.extend(selection.clone());
        let mut conformed = action.input.conform_fields("", arguments)?;
        conformed.extend(selection);
        Ok(conformed)
    }
}

impl Schema {
    /// Checks one value. Text is read as the declared type, so `00001` stays a string where one is wanted.
    pub fn conform(&self, name: &str, value: Value) -> Result<Value> {
        let wrong = |wanted: &str| Error::invalid_argument(format!("`{name}` must be {wanted}"));
        let value = match (self.kind, value) {
            (Kind::Array | Kind::Object, Value::String(json)) => serde_json::from_str(&json).unwrap_or_default(),
            (_, value) => value,
        };
        match (self.kind, value) {
            (Kind::String, value) if !self.choices.is_empty() => {
                choose(name, &value, &self.choices.iter().map(String::as_str).collect::<Vec<_>>()).map(Value::from)
            }
            (Kind::String, text @ Value::String(_)) => Ok(text),
            (Kind::String, Value::Number(number)) => Ok(number.to_string().into()),
            (Kind::String, _) => Err(wrong("a string")),
            (Kind::Boolean, value) => match scalar_text(&value).to_ascii_lowercase().as_str() {
                "true" | "1" | "yes" => Ok(true.into()),
                "false" | "0" | "no" => Ok(false.into()),
                _ => Err(wrong("true or false")),
            },
            (Kind::Integer | Kind::Number, value) => self.conform_number(&value).map_err(|wanted| wrong(&wanted)),
            (Kind::Array, Value::Array(items)) => {
                let schema = self.items.as_deref().unwrap_or(self);
                items.into_iter().enumerate().map(|(at, item)| schema.conform(&format!("{name}[{at}]"), item)).collect()
            }
            (Kind::Array, _) => Err(wrong("a JSON array")),
            (Kind::Object, Value::Object(fields)) if self.properties.is_none() => Ok(fields.into()),
            (Kind::Object, Value::Object(mut fields)) => {
                drop_blanks(&mut fields);
                self.conform_fields(&format!("{name}."), fields).map(Value::Object)
            }
            (Kind::Object, _) => Err(wrong("a JSON object")),
        }
    }

    /// The error is what the value should have been.
    fn conform_number(&self, value: &Value) -> Result<Value, String> {
        const EXACT_LIMIT: f64 = 9e15;
        let is_whole = self.kind == Kind::Integer;
        let number = scalar_text(value).parse::<f64>().ok().filter(|it| it.abs() < EXACT_LIMIT);
        match (number, self.minimum, self.maximum) {
            (None, ..) => Err("a number".into()),
            (Some(number), ..) if is_whole && number.fract() != 0.0 => Err("a whole number".into()),
            (Some(number), Some(minimum), _) if number < minimum as f64 => Err(format!("at least {minimum}")),
            (Some(number), _, Some(maximum)) if number > maximum as f64 => Err(format!("at most {maximum}")),
            (Some(number), ..) if is_whole => Ok((number as i64).into()),
            (Some(number), ..) => Ok(number.into()),
        }
    }

    fn conform_fields(&self, prefix: &str, mut given: Arguments) -> Result<Arguments> {
        let mut conformed = Arguments::new();
        // Other unknown fields of an inner object are filler, but dropping a misspelt one would change the meaning.
        for unknown in given.keys().filter(|key| !prefix.is_empty() && self.field(key).is_none()) {
            let absent = self.fields().map(|(name, _)| name.as_str()).filter(|name| !given.contains_key(*name));
            if let Some(meant) = nearest(unknown, absent) {
                return Err(Error::invalid_argument(format!("there is no argument `{prefix}{unknown:.80}`"))
                    .with_hint(format!("did you mean `{meant}`?")));
            }
        }
        for (name, field) in self.fields() {
            let path = format!("{prefix}{name}");
            match given.swap_remove(name).or_else(|| field.default.clone()) {
                Some(value) => _ = conformed.insert(name.clone(), field.conform(&path, value)?),
                None if self.required.contains(name) => {
                    return Err(Error {
                        hint: Some(field.description.clone()).filter(|it| !it.is_empty()),
                        ..missing(&path)
                    });
                }
                None => {}
            }
        }
        Ok(conformed)
    }
}

fn missing(name: &str) -> Error {
    Error::invalid_argument(format!("`{name}` is required and must not be blank"))
}

fn scalar_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}

/// Letter case is ignored, and an object type's slash form means its short form.
fn choose<'a>(name: &str, given: &Value, choices: &[&'a str]) -> Result<&'a str> {
    let given = scalar_text(given);
    let find = |wanted: &str| choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(wanted));
    find(&given).or_else(|| find(&short_type(&given))).ok_or_else(|| {
        Error::invalid_argument(format!("`{name}` cannot be `{given:.80}`"))
            .with_hint(format!("use one of {}", choices.join(", ")))
    })
}

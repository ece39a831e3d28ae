//! One rule that is switched on.

use regex_lite::Regex;
use serde_json::Value;

use super::invalid;
use crate::options::{Options, patterns};
use crate::{Error, Rule, RuleOption, Severity, Unsupported};

#[derive(Debug, Clone)]
pub(crate) struct Enabled {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub exclude: Vec<Regex>,
    pub options: Options,
    pub from_preset: bool,
}

impl Enabled {
    fn new(rule: &'static Rule, value_of: impl Fn(&RuleOption) -> Option<Value>) -> Result<Self, Error> {
        let values = rule.options.iter().map(|option| {
            let setting = value_of(option).map(|value| option.read(&value)).transpose();
            setting.map_err(|problem| invalid(&format!("rules.{}.{}", rule.name, option.name), problem))
        });
        let options = Options { declared: rule.options, values: values.collect::<Result<_, _>>()? };
        Ok(Self { rule, severity: Severity::Error, exclude: Vec::new(), options, from_preset: false })
    }

    pub fn in_preset(rule: &'static Rule, severity: Severity) -> Self {
        let changes: Value = json5::from_str(rule.preset_options).expect("a preset's options are JSON5");
        let value_of = |option: &RuleOption| changes.get(option.name).cloned().or_else(|| Some(option.default_json()));
        Self { severity, from_preset: true, ..Self::new(rule, value_of).expect("a preset's options are valid") }
    }

    /// Reads `true` or an object of options.
    pub fn read(rule: &'static Rule, value: &Value, unsupported: &mut Vec<Unsupported>) -> Result<Self, Error> {
        if *value == true {
            return Self::new(rule, |option| Some(option.default_json()));
        }
        let place = format!("rules.{}", rule.name);
        let given = value.as_object().ok_or_else(|| invalid(&place, "must be true, false or an object of options"))?;
        let mut enabled = Self::new(rule, |option| given.get(option.name).cloned())?;
        for (name, value) in given {
            let invalid = |problem| invalid(&format!("{place}.{name}"), problem);
            match name.as_str() {
                "severity" => enabled.severity = severity(value).map_err(invalid)?,
                "exclude" => enabled.exclude = patterns(value).map_err(invalid)?,
                // Older configurations hold a note for the reader here.
                "reason" => {}
                _ if rule.options.iter().any(|option| option.name == name) => {}
                _ => unsupported.push(Unsupported::Option { rule: rule.name.to_owned(), option: name.clone() }),
            }
        }
        let mut essentials = rule.options.iter().filter(|option| option.essential).peekable();
        if essentials.peek().is_some() && !essentials.any(|option| given.contains_key(option.name)) {
            unsupported.push(Unsupported::Idle(rule.name.to_owned()));
        }
        Ok(enabled)
    }
}

fn severity(value: &Value) -> Result<Severity, String> {
    let name = value.as_str().unwrap_or_default();
    let mut all = [Severity::Error, Severity::Warning, Severity::Info].into_iter();
    all.find(|severity| severity.name().eq_ignore_ascii_case(name)).ok_or("must be Error, Warning or Info".to_owned())
}

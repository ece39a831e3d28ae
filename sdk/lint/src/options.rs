//! The options of a rule: how they are declared, and their values once a configuration is read.

use regex_lite::{Regex, RegexBuilder};
use serde_json::{Value, json};

/// An option that a rule honours.
#[derive(Debug, Clone, Copy)]
pub struct RuleOption {
    pub name: &'static str,
    pub summary: &'static str,
    /// The value when the rule is set to `true`. It also fixes the option's type.
    pub default: DefaultValue,
    /// A rule that has such options checks nothing unless one of them is given.
    pub(crate) essential: bool,
}

/// The default value of an option.
#[derive(Debug, Clone, Copy)]
pub enum DefaultValue {
    Flag(bool),
    Number(usize),
    Text(&'static str),
    /// One of these words; the first is the default.
    Choice(&'static [&'static str]),
    List(&'static [&'static str]),
    /// A regular expression that ignores case. An empty one counts as absent.
    Pattern(&'static str),
    Patterns(&'static [&'static str]),
}

#[derive(Debug, Clone)]
pub(crate) enum Setting {
    Flag(bool),
    Number(usize),
    Text(String),
    List(Vec<String>),
    Patterns(Vec<Regex>),
}

impl RuleOption {
    pub(crate) const fn new(name: &'static str, default: DefaultValue, summary: &'static str) -> Self {
        Self { name, summary, default, essential: false }
    }

    pub(crate) const fn flag(name: &'static str, default: bool, summary: &'static str) -> Self {
        Self::new(name, DefaultValue::Flag(default), summary)
    }

    /// A flag that switches one of the rule's checks on.
    pub(crate) const fn check(name: &'static str, summary: &'static str) -> Self {
        Self::flag(name, true, summary).essential()
    }

    /// The number that the rule compares with.
    pub(crate) const fn limit(name: &'static str, default: usize, summary: &'static str) -> Self {
        Self::new(name, DefaultValue::Number(default), summary).essential()
    }

    pub(crate) const fn essential(self) -> Self {
        Self { essential: true, ..self }
    }

    /// The default as it is written in a configuration.
    pub fn default_json(&self) -> Value {
        match self.default {
            DefaultValue::Flag(flag) => json!(flag),
            DefaultValue::Number(number) => json!(number),
            DefaultValue::Text(text) | DefaultValue::Pattern(text) => json!(text),
            DefaultValue::Choice(words) => json!(words.first()),
            DefaultValue::List(items) | DefaultValue::Patterns(items) => json!(items),
        }
    }

    /// Checks a configured value against the option's type. The error completes "the option ...".
    pub(crate) fn read(&self, value: &Value) -> Result<Setting, String> {
        let text = || value.as_str().ok_or("must be a string");
        Ok(match self.default {
            DefaultValue::Flag(_) => Setting::Flag(value.as_bool().ok_or("must be true or false")?),
            DefaultValue::Number(_) => {
                let number = value.as_u64().ok_or("must be a whole number, 0 or more")?;
                Setting::Number(number.min(u64::from(u32::MAX >> 1)) as usize)
            }
            DefaultValue::Text(_) => Setting::Text(text()?.to_owned()),
            DefaultValue::Choice(words) => match text()? {
                word if words.contains(&word) => Setting::Text(word.to_owned()),
                _ => return Err(format!("must be one of {}", words.join(", "))),
            },
            DefaultValue::List(_) => Setting::List(strings(value)?),
            DefaultValue::Pattern(_) => Setting::Patterns(compile_all(&[text()?.to_owned()])?),
            DefaultValue::Patterns(_) => Setting::Patterns(patterns(value)?),
        })
    }
}

pub(crate) fn strings(value: &Value) -> Result<Vec<String>, String> {
    let items = value.as_array().and_then(|items| items.iter().map(|item| item.as_str().map(str::to_owned)).collect());
    items.ok_or_else(|| "must be a list of strings".to_owned())
}

pub(crate) fn patterns(value: &Value) -> Result<Vec<Regex>, String> {
    compile_all(&strings(value)?)
}

fn compile_all(patterns: &[String]) -> Result<Vec<Regex>, String> {
    patterns.iter().filter(|pattern| !pattern.is_empty()).map(|pattern| compile(pattern)).collect()
}

pub(crate) fn compile(pattern: &str) -> Result<Regex, String> {
    let compiled = RegexBuilder::new(pattern).case_insensitive(true).build();
    compiled.map_err(|cause| format!("holds the pattern `{pattern}`, which cannot be compiled: {cause}"))
}

/// The values of one rule's options. As in abaplint, an option that an options object leaves out has no value:
/// it does not fall back to its default.
#[derive(Debug, Clone)]
pub(crate) struct Options {
    pub declared: &'static [RuleOption],
    /// In the order of `declared`.
    pub values: Vec<Option<Setting>>,
}

impl Options {
    fn get(&self, name: &str) -> Option<&Setting> {
        let index = self.declared.iter().position(|option| option.name == name);
        debug_assert!(index.is_some(), "the rule does not declare the option {name}");
        self.values.get(index?)?.as_ref()
    }

    pub fn flag(&self, name: &str) -> bool {
        matches!(self.get(name), Some(Setting::Flag(true)))
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        if let Some(Setting::Number(number)) = self.get(name) { Some(*number) } else { None }
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        if let Some(Setting::Text(text)) = self.get(name) { Some(text) } else { None }
    }

    pub fn list(&self, name: &str) -> &[String] {
        if let Some(Setting::List(items)) = self.get(name) { items } else { &[] }
    }

    /// Whether a list holds the word, in any case.
    pub fn lists(&self, name: &str, word: &str) -> bool {
        self.list(name).iter().any(|item| item.eq_ignore_ascii_case(word))
    }

    /// The expressions of a `Patterns` option, or the one of a `Pattern` option.
    pub fn patterns(&self, name: &str) -> &[Regex] {
        if let Some(Setting::Patterns(patterns)) = self.get(name) { patterns } else { &[] }
    }
}

/// The options that the engine applies.
impl Options {
    pub fn declares(&self, option: &RuleOption) -> bool {
        self.declared.iter().any(|declared| (declared.name, declared.summary) == (option.name, option.summary))
    }

    pub fn max_issues(&self) -> usize {
        if !self.declares(&RuleOption::MAX_ISSUES) {
            return usize::MAX;
        }
        self.number(RuleOption::MAX_ISSUES.name).filter(|limit| *limit > 0).unwrap_or(RuleOption::DEFAULT_MAX_ISSUES)
    }

    pub fn skips_exception_classes(&self) -> bool {
        self.declares(&RuleOption::IGNORE_EXCEPTIONS) && self.flag(RuleOption::IGNORE_EXCEPTIONS.name)
    }
}

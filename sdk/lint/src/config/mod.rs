//! Which rules run, and how: a preset, overlaid by an `abaplint.json`, overlaid by a `rules` object.

mod enabled;
mod file;
mod glob;

use regex_lite::Regex;
use serde_json::Value;

pub(crate) use self::enabled::Enabled;
use crate::{Error, Release, Rule, Severity};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Preset {
    OnPremise,
    Cloud,
}

/// A part of the configuration that has no effect. The caller must show it, so that nobody takes it for a check.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unsupported {
    /// A rule that is switched on, but that we lack.
    Rule(String),
    Option {
        rule: String,
        option: String,
    },
    /// Such as `global.skipGeneratedProxyClasses`.
    Setting(String),
    /// The rule's options leave out everything that it would check, which abaplint takes as "off".
    Idle(String),
}

impl Unsupported {
    fn rule(&self) -> Option<&str> {
        match self {
            Self::Rule(rule) | Self::Option { rule, .. } | Self::Idle(rule) => Some(rule),
            Self::Setting(_) => None,
        }
    }
}

impl std::fmt::Display for Unsupported {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Rule(rule) => write!(f, "the rule {rule} is not implemented, and did not run"),
            Self::Option { rule, option } => write!(f, "the option {option} of {rule} is not supported"),
            Self::Setting(name) => write!(f, "the setting {name} is not supported"),
            Self::Idle(rule) => write!(f, "{rule} checks nothing: an option that is left out is off, not its default"),
        }
    }
}

/// The default has no rules, and the newest on-premise release.
#[derive(Debug, Clone, Default)]
pub struct Config {
    pub(crate) parser: adtbox_abap::Options,
    files: Vec<Regex>,
    exclude: Vec<Regex>,
    rules: Vec<Enabled>,
    unsupported: Vec<Unsupported>,
}

impl Config {
    /// Rules that are quiet on good code. On premise, the release is the newest until it is set.
    pub fn preset(preset: Preset) -> Self {
        let rules = crate::rules().filter_map(|rule| Some(Enabled::in_preset(rule, rule.severity_in(preset)?)));
        let mut config = Self { rules: rules.collect(), ..Self::default() };
        if preset == Preset::Cloud {
            config.set_release(Release::Cloud);
        }
        config
    }

    /// Only the rules that this `abaplint.json` switches on, as abaplint reads it.
    pub fn from_file(text: &str) -> Result<Self, Error> {
        let mut config = Self::default();
        config.overlay_file(text)?;
        Ok(config)
    }

    /// Overlays a map from rule names to `false`, `true` or options. `true` leaves a rule that is on as it is.
    pub fn overlay_rules(&mut self, rules: &Value) -> Result<(), Error> {
        for (name, value) in settings(rules)? {
            if *value != true || self.severity(name).is_none() {
                self.set_rule(name, value)?;
            }
        }
        Ok(())
    }

    fn set_rule(&mut self, name: &str, value: &Value) -> Result<(), Error> {
        self.rules.retain(|enabled| enabled.rule.name != name);
        self.unsupported.retain(|earlier| earlier.rule() != Some(name));
        match (crate::rule(name), value) {
            (_, Value::Bool(false) | Value::Null) => {}
            (None, _) => self.unsupported.push(Unsupported::Rule(name.to_owned())),
            (Some(rule), _) => self.rules.push(Enabled::read(rule, value, &mut self.unsupported)?),
        }
        Ok(())
    }

    pub fn release(&self) -> Release {
        self.parser.release
    }

    pub fn set_release(&mut self, release: Release) {
        self.parser.release = release;
    }

    /// The rules that are on.
    pub fn enabled(&self) -> impl Iterator<Item = (&'static Rule, Severity)> {
        self.rules.iter().map(|enabled| (enabled.rule, enabled.severity))
    }

    /// None if the rule is off.
    pub fn severity(&self, rule: &str) -> Option<Severity> {
        self.enabled().find(|(enabled, _)| enabled.name == rule).map(|(_, severity)| severity)
    }

    pub fn unsupported(&self) -> &[Unsupported] {
        &self.unsupported
    }

    /// Whether `global.files` takes a file, and `global.exclude` and `global.noIssues` leave it in.
    /// `path` is relative to the configuration's folder. [`lint`](crate::lint) does not ask this itself.
    pub fn selects(&self, path: &str) -> bool {
        let path = rooted(path);
        (self.files.is_empty() || matches(&self.files, &path)) && !matches(&self.exclude, &path)
    }

    pub(crate) fn rules_for(&self, path: &str) -> impl Iterator<Item = &Enabled> {
        let path = rooted(path);
        self.rules.iter().filter(move |enabled| !matches(&enabled.exclude, &path))
    }
}

/// The entries of a `rules` object. In abaplint, `structure` has no switch of its own, but follows `parser_error`.
fn settings(rules: &Value) -> Result<impl Iterator<Item = (&str, &Value)>, Error> {
    let rules = object(rules, "rules")?;
    let implied = rules.get("parser_error").filter(|_| !rules.contains_key("structure"));
    Ok(rules.iter().map(|(name, value)| (name.as_str(), value)).chain(implied.map(|value| ("structure", value))))
}

/// Patterns are written for paths like `/src/zcl_a.clas.abap`.
fn rooted(path: &str) -> String {
    format!("/{}", path.replace('\\', "/").trim_start_matches("./").trim_start_matches('/'))
}

fn matches(patterns: &[Regex], path: &str) -> bool {
    patterns.iter().any(|pattern| pattern.is_match(path))
}

fn object<'v>(value: &'v Value, place: &str) -> Result<&'v serde_json::Map<String, Value>, Error> {
    value.as_object().ok_or_else(|| invalid(place, "must be an object"))
}

fn invalid(place: &str, problem: impl std::fmt::Display) -> Error {
    Error::Config(format!("{place} {problem}"))
}

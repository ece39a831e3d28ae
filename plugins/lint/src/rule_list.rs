//! The rules that a lint would run, and where that choice comes from.

use adtbox_lint::{Preset, Severity};
use adtbox_sdk::{Output, Result, action, arguments};
use serde::Serialize;

use crate::setup::{Rules, Target, unsupported_notes, unsupported_rules};

#[arguments]
pub struct ListArguments {
    rules: Option<Rules>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RuleList<'a> {
    preset: &'a str,
    preset_source: &'a str,
    abap_version: &'a str,
    abap_version_source: &'a str,
    syntax_version: &'a str,
    enabled_rules: usize,
    disabled_rules: usize,
    rules: Vec<EnabledRule>,
    disabled_rule_names: Vec<&'a str>,
    unsupported_rules: Vec<&'a str>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct EnabledRule {
    rule: &'static str,
    enabled: bool,
    severity: &'static str,
}

/// As a configuration spells it.
pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Info => "Info",
        Severity::Warning => "Warning",
        Severity::Error => "Error",
    }
}

/// the rules and release in use.
#[action(effects(read), idempotent)]
pub fn list_rules(arguments: ListArguments) -> Result<Output> {
    let target = Target::probed();
    let config = target.config(arguments.rules)?;
    let (mut rules, mut disabled) = (Vec::new(), Vec::new());
    for rule in crate::explain::sorted_rules() {
        match config.severity(rule.name).map(severity_name) {
            Some(severity) => rules.push(EnabledRule { rule: rule.name, enabled: true, severity }),
            None => disabled.push(rule.name),
        }
    }
    let syntax_version = config.release().name();
    let unknown_release = target.release.is_none().then(|| {
        format!("the SAP release is unknown, and the grammar is {syntax_version}; SAP_ABAP_RELEASE can name it")
    });
    Output::json(&RuleList {
        preset: if target.preset() == Preset::Cloud { "cloud" } else { "onprem" },
        preset_source: target.preset.map_or("default", |(_, origin)| origin.name()),
        abap_version: target.release.as_ref().map_or("unknown", |(release, _)| release),
        abap_version_source: target.release.as_ref().map_or("unknown", |(_, origin)| origin.name()),
        syntax_version,
        enabled_rules: rules.len(),
        disabled_rules: disabled.len(),
        rules,
        disabled_rule_names: disabled,
        unsupported_rules: unsupported_rules(&config),
        warnings: target
            .probe_failure
            .iter()
            .cloned()
            .chain(unknown_release)
            .chain(unsupported_notes(&config))
            .collect(),
    })
}

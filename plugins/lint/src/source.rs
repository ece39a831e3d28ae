//! Linting a source that the caller sends.

use adtbox_lint::Config;
use adtbox_sdk::{Error, Output, Result, action, arguments, code};
use serde::Serialize;

use crate::file_name;
use crate::issue::Issue;
use crate::setup::{Rules, Target, unsupported_notes, unsupported_rules};

#[arguments]
pub struct LintArguments {
    source: String,
    /// Object name or abapGit file name.
    name: Option<String>,
    /// Overrides, by rule name: false, true or options.
    rules: Option<Rules>,
}

struct Job {
    path: String,
    source: String,
    config: Config,
    notes: Vec<String>,
}

impl Job {
    fn new(LintArguments { source, name, rules }: LintArguments) -> Result<Self> {
        let path = file_name::for_source(name.as_deref().map(str::trim), &source).map_err(not_linted)?;
        let target = Target::probed();
        let config = target.config(rules)?;
        let notes = target.probe_failure.into_iter().chain(unsupported_notes(&config)).collect();
        Ok(Self { path, source, config, notes })
    }
}

fn not_linted(why: impl std::fmt::Display) -> Error {
    Error::new(code::CHECK_INCOMPLETE, format!("the source was not linted: {why}"))
        .with_hint("SAP's syntax check can judge it")
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Linted<'a> {
    issues: &'a [Issue],
    unsupported_rules: Vec<&'a str>,
}

/// list the issues in `source`.
#[action(effects(read), idempotent)]
pub fn lint(arguments: LintArguments) -> Result<Output> {
    let Job { path, source, config, notes } = Job::new(arguments)?;
    let issues = adtbox_lint::lint(&path, &source, &config).map_err(not_linted)?;
    let issues: Vec<_> = issues.into_iter().map(Issue::from).collect();
    let data = Linted { issues: &issues, unsupported_rules: unsupported_rules(&config) };
    Output::list("issues", &issues)?.with_notes(notes).with_data(&data)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fixed<'a> {
    fixed_source: String,
    applied_fixes: usize,
    fixed_rules: Vec<&'a str>,
    remaining_issues: Vec<Issue>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unsupported_rules: Vec<&'a str>,
}

/// also give it fixed. Nothing is saved.
#[action(effects(read), idempotent)]
pub fn lint_and_fix(arguments: LintArguments) -> Result<Output> {
    let Job { path, source, config, notes } = Job::new(arguments)?;
    let fixed = adtbox_lint::fix(&path, &source, &config).map_err(not_linted)?;
    let result = Fixed {
        fixed_source: fixed.source,
        applied_fixes: fixed.applied,
        fixed_rules: fixed.rules,
        remaining_issues: fixed.remaining.into_iter().map(Issue::from).collect(),
        unsupported_rules: unsupported_rules(&config),
    };
    Ok(Output::json(&result)?.with_notes(notes))
}

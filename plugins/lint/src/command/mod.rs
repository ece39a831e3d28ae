//! `adtbox lint`: chooses the files, has other instances lint them, and judges what they found.

mod batch;
mod formats;
mod instances;
mod selection;
mod summary;

use adtbox_lint::{Config, Preset};
use adtbox_report::{Baseline, Report, Severity};
use adtbox_sdk::{Error, Output, Result, action, arguments, code, files};
use serde::Serialize;

pub use self::batch::BATCH;
use self::formats::Format;
use self::instances::Plan;
use self::selection::Selection;
use self::summary::Summary;
use crate::setup::{Origin, Rules, Target};

pub const TOOL: &str = "LintFiles";
const STDIN: &str = "-";

#[arguments]
pub struct RunArguments {
    /// Files, folders, or - for the standard input.
    paths: Option<Vec<String>>,
    /// The least severity that exits 1.
    #[arg(default = "error")]
    fail_on: FailOn,
    /// At a terminal, text is annotated with the source.
    #[arg(default = "text")]
    format: Format,
    /// Fix what can be fixed, in place. With -, print the fixed source.
    fix: Option<bool>,
    /// The rules to start from, before --abaplint-config. The default follows SAP_SYSTEM_TYPE.
    preset: Option<Start>,
    /// Overrides, by rule name: false, true or options.
    rules: Option<Rules>,
    /// Exit 3 if adtbox lacks a configured rule or option.
    strict_config: Option<bool>,
    /// Leave out the issues that this file accepts.
    baseline: Option<String>,
    /// Accept every issue, and write them to this file.
    write_baseline: Option<String>,
    /// Describe a rule, or all, and lint nothing.
    explain: Option<String>,
}

#[arguments]
#[derive(Clone, Copy)]
enum FailOn {
    Error,
    Warning,
    Info,
    None,
}

impl FailOn {
    fn threshold(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::None => None,
        }
    }
}

#[arguments]
#[derive(Clone, Copy, Serialize)]
pub enum Start {
    Onprem,
    Cloud,
    /// Only the configuration's own rules, as abaplint runs them.
    None,
}

fn config(start: Option<Start>, rules: Option<Rules>) -> Result<Config> {
    let target = Target::configured();
    let with = |preset| Target { preset: Some((preset, Origin::Config)), ..Target::configured() };
    match start {
        None => target.config(rules),
        Some(Start::Onprem) => with(Preset::OnPremise).config(rules),
        Some(Start::Cloud) => with(Preset::Cloud).config(rules),
        Some(Start::None) => target.overlaid(Config::default(), rules),
    }
}

/// What the user named cannot be used. A refusal by the host keeps its own code.
fn as_usage(error: Error) -> Error {
    let is_usage = error.is(code::IO_ERROR) || error.is(code::INVALID_ARGUMENT);
    if is_usage { Error { code: code::USAGE_ERROR.into(), ..error } } else { error }
}

/// Lint the files that the paths stand for.
#[action(idempotent)]
pub fn run(arguments: RunArguments) -> Result<Output> {
    if let Some(rule) = &arguments.explain {
        return crate::explain::explain(rule);
    }
    let paths = arguments.paths.ok_or_else(|| Error::invalid_argument("name a file or a folder, such as `.`"))?;
    let format = arguments.format.for_terminal();
    let source_lines = format.shows_source() || arguments.baseline.is_some() || arguments.write_baseline.is_some();
    let plan =
        Plan { preset: arguments.preset, rules: arguments.rules, fix: arguments.fix == Some(true), source_lines };
    let config = config(plan.preset, plan.rules.clone()).map_err(as_usage)?;
    if config.enabled().next().is_none() {
        let error = Error::new(code::CHECK_INCOMPLETE, "no rule that adtbox has is switched on");
        return Err(error.with_hint("`adtbox lint --explain all` shows every rule"));
    }
    let is_filter = plan.fix && paths.iter().any(|path| path == STDIN);
    if is_filter && (paths.len() > 1 || arguments.format != Format::Text) {
        let message = "--fix with - prints the fixed source, so it takes no other path and no --format";
        return Err(Error::new(code::USAGE_ERROR, message));
    }
    let baseline = arguments.baseline.as_deref().map(read_baseline).transpose().map_err(as_usage)?;

    let selection = Selection::of(&paths, &config, arguments.fix == Some(true))?;
    let results = instances::lint_all(&selection.files, &plan)?;
    let report = Report::new("lint", Vec::new(), arguments.fail_on.threshold());
    let mut summary = Summary::of(report, selection, results)?;
    summary.name_unsupported(&config, arguments.strict_config == Some(true));
    let accepted = arguments.write_baseline.map(|path| write_baseline(&path, &summary.report)).transpose()?;
    if let Some(baseline) = accepted.or(baseline) {
        summary.report.apply_baseline(baseline);
    }
    summary.into_output(format)
}

fn read_baseline(path: &str) -> Result<Baseline> {
    Baseline::parse(&files::read(path)?, "lint")
}

fn write_baseline(path: &str, report: &Report) -> Result<Baseline> {
    let baseline = Baseline::of(report).map_err(|error| Error { code: code::CHECK_INCOMPLETE.into(), ..error })?;
    files::write(path, baseline.to_json())?;
    Ok(baseline)
}

//! What one instance does with its share of the files. It reads them itself, so no source passes through JSON.

use std::fmt::Display;

use adtbox_lint::Config;
use adtbox_report::{Finding, Position, Severity};
use adtbox_sdk::{Error, Output, Result, action, arguments, code, files};
use serde::{Deserialize, Serialize};

use super::selection::{Places, shown};
use super::{STDIN, Start};
use crate::file_name;
use crate::issue::Issue;
use crate::setup::Rules;

/// No path holds it. As one string, the list is also shortened in the audit log.
pub const SEPARATOR: &str = "\0";
/// More than ABAP allows. It bounds the result for a file that is one long line.
const MAX_LINE_CHARACTERS: usize = 300;

#[arguments]
pub struct BatchArguments {
    preset: Option<Start>,
    rules: Option<Rules>,
    fix: bool,
    source_lines: bool,
    files: String,
}

#[derive(Serialize, Deserialize)]
pub enum FileResult {
    Linted(Linted),
    /// This and the next hold a sentence that names the file.
    Unreadable(String),
    NotLinted(String),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Linted {
    pub issues: Vec<Found>,
    pub fixable: usize,
    pub applied_fixes: usize,
    /// Only for the standard input, which cannot be written.
    pub fixed_source: Option<String>,
}

/// Rule, severity, message, span and source line. Thousands cross between instances, so they go without names.
#[derive(Serialize, Deserialize)]
pub struct Found(String, Severity, String, [u32; 4], Option<String>);

impl Found {
    pub fn into_finding(self, file: &str) -> Finding {
        let Self(rule, severity, message, [line, column, end_line, end_column], source_line) = self;
        Finding {
            file: Some(file.to_owned()),
            start: Some(Position::new(line, column)),
            end: Some(Position::new(end_line, end_column)),
            source_line,
            ..Finding::new(rule, severity, message)
        }
    }
}

/// Lint one share of them.
#[action(idempotent)]
pub fn batch(arguments: BatchArguments) -> Result<Output> {
    let BatchArguments { preset, rules, fix, source_lines, files } = arguments;
    let linter = Linter { config: super::config(preset, rules)?, places: Places::new(), fix, source_lines };
    let results: Vec<_> = files.split(SEPARATOR).map(|file| linter.result_of(file)).collect();
    // As text, the host passes it on without parsing it.
    let json = serde_json::to_string(&results).map_err(|error| Error::new(code::PLUGIN_FAILED, error.to_string()))?;
    Ok(Output::text(json))
}

struct Linter {
    config: Config,
    places: Places,
    fix: bool,
    source_lines: bool,
}

impl Linter {
    fn result_of(&self, file: &str) -> FileResult {
        match files::read(file) {
            Ok(bytes) => self.lint(file, &bytes).map_or_else(FileResult::NotLinted, FileResult::Linted),
            Err(error) if error.is(code::IO_ERROR) => FileResult::Unreadable(error.message),
            Err(error) => FileResult::NotLinted(error.message),
        }
    }

    fn lint(&self, file: &str, bytes: &[u8]) -> Result<Linted, String> {
        let not_linted = |why: &dyn Display| format!("{} was not linted: {why}", shown(file));
        let source = str::from_utf8(bytes).map_err(|error| {
            let line = 1 + bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
            not_linted(&format_args!("line {line} is not UTF-8; save the file as UTF-8"))
        })?;
        let given = (file != STDIN).then(|| self.places.below_config(file).unwrap_or_else(|| file.to_owned()));
        let path = file_name::for_source(given.as_deref(), source).map_err(|why| not_linted(&why))?;
        if !self.fix {
            let issues = adtbox_lint::lint(&path, source, &self.config).map_err(|error| not_linted(&error))?;
            let fixable = issues.iter().filter(|issue| issue.fix.is_some()).count();
            return Ok(Linted { issues: self.found(issues, source), fixable, ..Linted::default() });
        }
        let fixed = adtbox_lint::fix(&path, source, &self.config).map_err(|error| not_linted(&error))?;
        if file != STDIN && fixed.source != source {
            files::write(file, &fixed.source).map_err(|error| format!("the fixes were not saved: {error}"))?;
        }
        Ok(Linted {
            issues: self.found(fixed.remaining, &fixed.source),
            fixable: 0,
            applied_fixes: fixed.applied,
            fixed_source: (file == STDIN).then_some(fixed.source),
        })
    }

    /// The issues are in source order.
    fn found(&self, issues: Vec<adtbox_lint::Issue>, source: &str) -> Vec<Found> {
        let mut lines = (1..).zip(source.trim_start_matches('\u{feff}').lines()).peekable();
        let mut text_of = |wanted: u32| {
            while lines.next_if(|(number, _)| *number < wanted).is_some() {}
            lines.peek().map(|(_, text)| text.chars().take(MAX_LINE_CHARACTERS).collect())
        };
        let found = |Issue { rule, message, line, column, end_line, end_column, severity, .. }| {
            let text = self.source_lines.then(|| text_of(line)).flatten();
            Found(rule, severity, message, [line, column, end_line, end_column], text)
        };
        issues.into_iter().map(Issue::from).map(found).collect()
    }
}

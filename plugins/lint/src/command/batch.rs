//! Lints files in an instance for each core. Sources go from the host straight to the instance that lints them.

use adtbox_lint::Config;
use adtbox_sdk::tools::{self, Reply};
use adtbox_sdk::{Error, Output, Result, action, arguments, code, context, files};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::selection::Places;
use super::{STDIN, Start, TOOL};
use crate::file_name;
use crate::issue::Issue;
use crate::setup::Rules;

/// Each instance gets at most this many files at a time, so that progress shows and a retry stays small.
const BATCH_FILES: usize = 1000;
/// No path holds it. As one string, the list is also shortened in the audit log.
const SEPARATOR: &str = "\0";
/// More than ABAP allows. It bounds the result for a file that is one long line.
const MAX_LINE_CHARACTERS: usize = 300;

pub struct Plan {
    pub preset: Option<Start>,
    pub rules: Option<Rules>,
    pub fix: bool,
}

#[arguments]
pub struct BatchArguments {
    preset: Option<Start>,
    rules: Option<Rules>,
    fix: bool,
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
    /// Each with the line that it starts on.
    pub issues: Vec<(Issue, String)>,
    pub fixable: usize,
    pub applied_fixes: usize,
    /// Only for the standard input, which cannot be written.
    pub fixed_source: Option<String>,
}

/// A result for each file, in order.
pub fn lint_all(files: &[String], plan: &Plan) -> Result<Vec<FileResult>> {
    let instances = context::cores().min(files.len());
    let mut results = Vec::with_capacity(files.len());
    for round in files.chunks(instances * BATCH_FILES) {
        context::progress(results.len() as u64, Some(files.len() as u64), "linting");
        // Neighbours are alike in size, so dealing them out in turn evens the work.
        let share = |first| round.iter().skip(first).step_by(instances).map(String::as_str).collect();
        let shares: Vec<Vec<_>> = (0..instances.min(round.len())).map(share).collect();
        let replies = tools::call_all(shares.iter().map(|share| (TOOL, plan.call(share))))?;
        let mut dealt = Vec::new();
        for (share, reply) in shares.iter().zip(replies) {
            dealt.push(plan.settle(share, reply, shares.len() == 1)?.into_iter());
        }
        results.extend((0..round.len()).filter_map(|at| dealt[at % instances].next()));
    }
    Ok(results)
}

impl Plan {
    fn call(&self, files: &[&str]) -> Value {
        let Self { preset, rules, fix } = self;
        json!({ "action": "batch", "preset": preset, "rules": rules, "fix": fix, "files": files.join(SEPARATOR) })
    }

    /// Instances that run side by side share the memory. If one fails, its files are tried again with all of
    /// it, and then in halves, until the file that is to blame stands alone.
    fn settle(&self, files: &[&str], reply: Result<Reply>, ran_alone: bool) -> Result<Vec<FileResult>> {
        let error = match reply {
            Ok(reply) => return parse(&reply.text, files.len()),
            Err(error) if error.is(code::LIMIT_EXCEEDED) || error.is(code::PLUGIN_FAILED) => error,
            Err(error) => return Err(error),
        };
        let alone = |files: &[&str]| self.settle(files, tools::call(TOOL, &self.call(files)), true);
        match files {
            // A second reading would find the standard input empty, and pass it.
            _ if files.contains(&STDIN) => Err(Error { code: code::CHECK_INCOMPLETE.into(), ..error }),
            _ if !ran_alone => alone(files),
            [file] => {
                let hint = error.hint.map(|hint| format!("; {hint}")).unwrap_or_default();
                Ok(vec![FileResult::NotLinted(format!("{file} was not linted: {}{hint}", error.message))])
            }
            _ => {
                let (first, second) = files.split_at(files.len() / 2);
                Ok(alone(first)?.into_iter().chain(alone(second)?).collect())
            }
        }
    }
}

fn parse(json: &str, expected: usize) -> Result<Vec<FileResult>> {
    let results = serde_json::from_str::<Vec<FileResult>>(json).ok().filter(|results| results.len() == expected);
    results.ok_or_else(|| Error::new(code::CHECK_INCOMPLETE, "an instance of the linter gave a malformed result"))
}

/// Lint one share of them.
#[action(idempotent)]
pub fn batch(arguments: BatchArguments) -> Result<Output> {
    let (config, places) = (super::config(arguments.preset, arguments.rules)?, Places::new());
    let result_of = |file: &str| match files::read(file) {
        Ok(bytes) => lint_file(file, &bytes, &config, &places, arguments.fix)
            .map_or_else(FileResult::NotLinted, FileResult::Linted),
        Err(error) if error.is(code::IO_ERROR) => FileResult::Unreadable(error.message),
        Err(error) => FileResult::NotLinted(error.message),
    };
    let results: Vec<_> = arguments.files.split(SEPARATOR).map(result_of).collect();
    // As text, the host passes it on without parsing it.
    let json = serde_json::to_string(&results).map_err(|error| Error::new(code::PLUGIN_FAILED, error.to_string()))?;
    Ok(Output::text(json))
}

fn lint_file(file: &str, bytes: &[u8], config: &Config, places: &Places, fix: bool) -> Result<Linted, String> {
    let not_linted = |why: &dyn std::fmt::Display| format!("{} was not linted: {why}", super::selection::shown(file));
    let source = str::from_utf8(bytes).map_err(|error| {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
        not_linted(&format_args!("line {line} is not UTF-8; save the file as UTF-8"))
    })?;
    let given = (file != STDIN).then(|| places.below_config(file).unwrap_or_else(|| file.to_owned()));
    let path = file_name::for_source(given.as_deref(), source).map_err(|why| not_linted(&why))?;
    if !fix {
        let issues = adtbox_lint::lint(&path, source, config).map_err(|error| not_linted(&error))?;
        let fixable = issues.iter().filter(|issue| issue.fix.is_some()).count();
        return Ok(Linted { issues: with_lines(issues, source), fixable, ..Linted::default() });
    }
    let fixed = adtbox_lint::fix(&path, source, config).map_err(|error| not_linted(&error))?;
    if file != STDIN && fixed.source != source {
        files::write(file, &fixed.source).map_err(|error| format!("the fixes were not saved: {error}"))?;
    }
    Ok(Linted {
        issues: with_lines(fixed.remaining, &fixed.source),
        fixable: 0,
        applied_fixes: fixed.applied,
        fixed_source: (file == STDIN).then_some(fixed.source),
    })
}

/// The issues are in source order.
fn with_lines(issues: Vec<adtbox_lint::Issue>, source: &str) -> Vec<(Issue, String)> {
    let mut lines = (1..).zip(source.trim_start_matches('\u{feff}').lines()).peekable();
    let with_line = |issue: adtbox_lint::Issue| {
        while lines.next_if(|(number, _)| *number < issue.line).is_some() {}
        let line = lines.peek().map_or("", |(_, line)| line);
        let end = line.char_indices().nth(MAX_LINE_CHARACTERS).map_or(line.len(), |(at, _)| at);
        (issue.into(), line[..end].to_owned())
    };
    issues.into_iter().map(with_line).collect()
}

//! Deals the files out to an instance for each core, and collects their results.

use adtbox_sdk::tools::{self, Reply};
use adtbox_sdk::{Error, Result, code, context};
use serde::Serialize;
use serde_json::{Value, json};

use super::batch::{FileResult, SEPARATOR};
use super::{STDIN, Start, TOOL};
use crate::setup::Rules;

/// Each instance gets at most this many files at a time, so that progress shows and a retry stays small.
const BATCH_FILES: usize = 1000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub preset: Option<Start>,
    pub rules: Option<Rules>,
    pub fix: bool,
    /// Whether the report needs the line that each issue starts on.
    pub source_lines: bool,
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
        let mut arguments = json!(self);
        arguments["action"] = "batch".into();
        arguments["files"] = files.join(SEPARATOR).into();
        arguments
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

//! Runs the checks. Whatever keeps one from finishing becomes a gap of the objects concerned.

mod atc;
mod changes;
mod inactive;
mod lint;
mod syntax;
mod unit;

use std::time::{Duration, SystemTime};

use adtbox_sdk::serde_json::Value;
use adtbox_sdk::tools::{self, Reply};
use adtbox_sdk::{Error, Result, code, context};

use super::model::{Check, Review};
use crate::diff::objects::Changed;

const DIAGNOSE: &str = "SAPDiagnose";
const LINT: &str = "SAPLint";
const TRANSPORT: &str = "SAPTransport";
pub const DEPENDENCIES: &[&str] = &[DIAGNOSE, LINT, TRANSPORT];

/// As many as the host runs at once. A call that had to queue would start with more time than is left.
const AT_ONCE: usize = 8;

/// One call of another tool.
struct Job {
    check: Check,
    objects: Vec<usize>,
    tool: &'static str,
    arguments: Value,
    record: Box<Record>,
}

type Record = dyn FnOnce(&mut Review, &Reply) -> Result<()>;

pub fn run(review: &mut Review, comparable: &[Changed], variant: Option<&str>, deadline: SystemTime) {
    inactive::check(review);
    changes::compare(review, comparable);
    // The quick ones come first, so that a slow ATC run cannot use up their time.
    let jobs = [syntax::jobs(review), lint::jobs(review), atc::jobs(review, variant), unit::jobs(review)];
    let mut jobs: Vec<_> = jobs.into_iter().flatten().collect();
    let total = jobs.len();
    while let Some(next) = jobs.first() {
        context::progress((total - jobs.len()) as u64, Some(total as u64), next.check.title());
        let mut wave: Vec<_> = jobs.drain(..jobs.len().min(AT_ONCE)).collect();
        let replies = call(&mut wave, deadline);
        for (mut job, mut reply) in wave.into_iter().zip(replies) {
            // Calls side by side share the memory, which may be too little for a large source.
            if job.check == Check::Lint && reply.as_ref().is_err_and(|error| error.is(code::LIMIT_EXCEEDED)) {
                reply = call(std::slice::from_mut(&mut job), deadline).pop().unwrap_or(reply);
            }
            job.finish(review, reply);
        }
    }
    for object in &mut review.objects {
        object.findings.sort_by_cached_key(|it| {
            (it.source.as_ref().map(|source| source.label()), it.line, it.check, it.rule.clone(), it.message.clone())
        });
        object.findings.dedup();
    }
}

fn call(jobs: &mut [Job], deadline: SystemTime) -> Vec<Result<Reply>> {
    let left = deadline.duration_since(context::now()).unwrap_or_default();
    for job in jobs.iter_mut().filter(|job| matches!(job.check, Check::Atc | Check::Unit)) {
        job.arguments["timeoutSeconds"] = left.as_millis().div_ceil(1000).try_into().unwrap_or(u32::MAX).into();
    }
    let replies = match left {
        Duration::ZERO => Err(Error::new(code::TIMEOUT, "the time limit was reached")),
        _ => tools::call_all(jobs.iter().map(|job| (job.tool, &job.arguments))),
    };
    replies.unwrap_or_else(|error| jobs.iter().map(|_| Err(error.clone())).collect())
}

impl Job {
    fn finish(self, review: &mut Review, reply: Result<Reply>) {
        let recorded = reply.and_then(|reply| {
            reply.notes.iter().for_each(|note| review.note(format!("{}: {note}", self.check.title())));
            (self.record)(review, &reply)
        });
        settle(review, self.check, &self.objects, recorded);
    }
}

/// Ends a check of these objects. Gaps that it has left on the way stay.
fn settle(review: &mut Review, check: Check, objects: &[usize], result: Result<()>) {
    for &at in objects {
        match &result {
            Ok(()) => review.objects[at].complete(check),
            Err(error) => review.objects[at].add_gap(check, reason(error)),
        }
    }
}

/// The hint of a limit names the setting that lifts it.
fn reason(error: &Error) -> String {
    match error.hint.as_ref().filter(|_| error.is(code::LIMIT_EXCEEDED)) {
        Some(hint) => format!("{error}; {hint}"),
        None => error.message.clone(),
    }
}

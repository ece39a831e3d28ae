//! Clone and pull. One backend imports within the request, the other in a background job.

use std::time::Duration;

use adtbox_sdk::reply::git::{Imported, Repository, full_branch};
use adtbox_sdk::{Response, Result, adt, context, git};

use crate::backend::repositories;
use crate::evidence::{Evidence, Outcome};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// How long a job may take to show in the repository's status, and then to end.
const TIME_TO_START: Duration = Duration::from_secs(5);
const TIME_TO_END: Duration = Duration::from_secs(1800);
/// An error's message is cut at 60,000 characters, and must stay JSON.
const MAX_ERROR_ROWS: usize = 100;

pub fn clone(url: &str, package: &str, branch: Option<&str>, transport: Option<&str>) -> Result<Evidence> {
    let answer = git::clone(url, package, branch, transport)?;
    Ok(judge(answer, None, branch, |repository| repository.package.eq_ignore_ascii_case(package.trim())))
}

pub fn pull(before: &Repository, branch: Option<&str>, transport: Option<&str>) -> Result<Evidence> {
    let answer = git::pull(&before.key, branch, transport)?;
    Ok(judge(answer, Some(before), branch, |repository| repository.key == before.key))
}

/// SAP has accepted the change, so a read that fails from here on only leaves the result incomplete.
fn judge(
    answer: Response,
    before: Option<&Repository>,
    branch: Option<&str>,
    is_meant: impl Fn(&Repository) -> bool,
) -> Evidence {
    let is_queued = answer.status == 202;
    let mut rows = Imported::parse_all(answer);
    let after = read_back(is_queued, before, is_meant);
    let job = after.as_ref().ok().and_then(Option::as_ref).filter(|it| it.has_run).map(|it| &it.repository);
    if let Some(log) = job.and_then(Repository::log).filter(|_| rows.as_ref().is_ok_and(Vec::is_empty)) {
        rows = Imported::log_request(log).and_then(adt::send).and_then(Imported::parse_all);
    }
    let errors: Vec<_> = rows.iter().flatten().filter(|row| row.is_error()).take(MAX_ERROR_ROWS).cloned().collect();
    let incomplete = |why: String| Evidence::new(Outcome::Incomplete, format!("SAP accepted the import, but {why}."));
    let wanted = branch.and_then(|branch| full_branch(branch).ok());
    let evidence = match (rows, &after) {
        _ if !errors.is_empty() || job.is_some_and(Repository::has_failed) => {
            let status = job.and_then(|it| it.status_text.as_deref()).map(|text| format!(" ({text})"));
            let message = format!("The import failed{}. What was imported is not undone.", status.unwrap_or_default());
            Evidence::new(Outcome::Failed, message).with(|it| it.objects = errors)
        }
        (Err(error), _) => incomplete(format!("its list of objects cannot be read ({error})")),
        (_, Err(error)) => incomplete(format!("the repository cannot be read back ({error})")),
        (_, Ok(None)) => incomplete("it does not list the repository".to_owned()),
        (_, Ok(Some(it))) if it.repository.is_running() => incomplete("its job is still running".to_owned()),
        // The add-on ignores the branch of a pull.
        (_, Ok(Some(it))) if wanted.is_some_and(|wanted| wanted != it.repository.branch_name) => {
            incomplete(format!("the repository is on {}, not on the branch asked for", it.repository.branch_name))
        }
        (Ok(rows), _) if rows.is_empty() && before.is_none() => {
            incomplete("names no object; on the ABAP Environment a clone only links, and a pull imports".to_owned())
        }
        (Ok(rows), _) if rows.is_empty() => incomplete("names no object".to_owned()),
        (Ok(rows), _) => {
            let message = "abapGit reports these objects. That proves neither a whole import nor their activation.";
            Evidence::new(Outcome::Reported, message).with(|it| it.objects = rows)
        }
    };
    evidence.about(after.ok().flatten().map(|it| it.repository))
}

struct ReadBack {
    repository: Repository,
    /// Its status and log are those of a job that began after `before` was read, and has ended.
    has_run: bool,
}

fn read_back(
    is_queued: bool,
    before: Option<&Repository>,
    is_meant: impl Fn(&Repository) -> bool,
) -> Result<Option<ReadBack>> {
    let (mut waited, mut pause) = (Duration::ZERO, FIRST_PAUSE);
    let mut has_started = false;
    loop {
        let Some(repository) = repositories()?.into_iter().find(&is_meant) else { return Ok(None) };
        has_started |= repository.is_running() && !before.is_some_and(Repository::is_running)
            || repository.log() != before.and_then(Repository::log);
        let patience = match (repository.is_running(), is_queued && !has_started) {
            (true, _) => TIME_TO_END,
            (false, true) => TIME_TO_START,
            (false, false) => Duration::ZERO,
        };
        if waited >= patience {
            return Ok(Some(ReadBack { has_run: has_started && !repository.is_running(), repository }));
        }
        context::progress(waited.as_secs(), None, "abapGit is importing");
        context::sleep(pause);
        (waited, pause) = (waited + pause, (pause * 2).min(LONGEST_PAUSE));
    }
}

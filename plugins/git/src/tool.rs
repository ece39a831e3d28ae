//! SAPGit. Its descriptions are short, because every model that lists the tools pays for them.

use adtbox_sdk::reply::git::ObjectName;
use adtbox_sdk::{Error, Output, Result, Tool, action, arguments, code, git};
use serde::Serialize;

use crate::backend::Backend::{self, Abapgit, Gcts};
use crate::backend::{by_key, repositories};
use crate::changes::{self, Check, Stage};
use crate::evidence::{Evidence, Outcome};
use crate::{gcts, import};

pub const TOOL: Tool = Tool::new(
    "SAPGit",
    "abapGit and gCTS (read-only). Inspect before retrying an incomplete change.",
    &[
        LIST_REPOS,
        WHOAMI,
        CONFIG,
        CONTENTS,
        HISTORY,
        CHECK,
        EXTERNAL_INFO,
        STAGE,
        CLONE,
        PULL,
        PUSH,
        SWITCH_BRANCH,
        CREATE_BRANCH,
        UNLINK,
    ],
);

/// The arguments of an action, with `backend`. After `+ logon` it has the three that the host keeps for itself.
macro_rules! git_arguments {
    ($name:ident { $($fields:tt)* }) => {
        #[arguments]
        #[allow(dead_code, reason = "the host takes the logon out")]
        struct $name {
            /// Default: gcts if present.
            backend: Option<Backend>,
            $($fields)*
        }
    };
    ($name:ident + logon { $($field:ident: $kind:ty),* $(,)? }) => {
        git_arguments!($name {
            $($field: $kind,)*
            /// Of the remote.
            user: Option<String>,
            password: Option<String>,
            token: Option<String>,
        });
    };
}

git_arguments!(Plain {});
git_arguments!(Config { repo_id: Option<String> });
git_arguments!(Contents { action: String, repo_id: String });
git_arguments!(History {
    repo_id: String,
    #[arg(default = 20, min = 1)]
    limit: u32
});
git_arguments!(Unlink { repo_id: String });
git_arguments!(Linked + logon { repo_id: String });
git_arguments!(Remote + logon { url: String });
git_arguments!(NewLink + logon { url: String, package: String, branch: Option<String>, transport: Option<String>, });
git_arguments!(Pull + logon { repo_id: String, branch: Option<String>, transport: Option<String>, });
git_arguments!(Push + logon { repo_id: String, message: String, objects: Option<Vec<Object>>, });
git_arguments!(Branch + logon { repo_id: String, branch: String });

#[arguments]
struct Object {
    #[arg(rename = "type")]
    kind: Option<String>,
    name: String,
}

fn answer(backend: Backend, result: impl Serialize) -> Result<Output> {
    Output::json(&backend.answer(result))
}

/// A change that is not known to have worked is an error, whose message is the evidence.
fn changed(evidence: Evidence) -> Result<Output> {
    let code = match evidence.outcome {
        Outcome::Verified | Outcome::Reported => return answer(Abapgit, evidence),
        Outcome::Incomplete => code::CHANGE_UNVERIFIED,
        Outcome::Failed => code::GIT_FAILED,
    };
    Err(Error::new(code, serde_json::json!(Abapgit.answer(evidence)).to_string()))
}

/// Its key or rid is repoId.
#[action(effects(read), features("abapgit", "gcts"), idempotent)]
fn list_repos(given: Plain) -> Result<Output> {
    match Backend::or_default(given.backend)? {
        Gcts => answer(Gcts, gcts::repositories()?),
        Abapgit => answer(Abapgit, repositories()?),
    }
}

/// gCTS user.
#[action(effects(read), features("gcts"), idempotent)]
fn whoami(given: Plain) -> Result<Output> {
    Gcts.alone(given.backend)?;
    answer(Gcts, gcts::user()?)
}

/// gCTS settings.
#[action(effects(read), features("gcts"), idempotent)]
fn config(given: Config) -> Result<Output> {
    Gcts.alone(given.backend)?;
    answer(Gcts, gcts::config(given.repo_id.as_deref())?)
}

/// Of a gCTS repoId.
#[action(names("branches", "objects"), effects(read), features("gcts"), idempotent)]
fn contents(given: Contents) -> Result<Output> {
    Gcts.alone(given.backend)?;
    answer(Gcts, if given.action == "branches" { gcts::branches } else { gcts::objects }(&given.repo_id)?)
}

/// gCTS commits.
#[action(effects(read), features("gcts"), idempotent)]
fn history(given: History) -> Result<Output> {
    Gcts.alone(given.backend)?;
    answer(Gcts, gcts::history(&given.repo_id, given.limit)?)
}

/// Test abapGit's remote.
#[action(effects(read), features("abapgit"), idempotent)]
fn check(given: Linked) -> Result<Output> {
    Abapgit.alone(given.backend)?;
    let check = Check::of(&given.repo_id)?;
    Ok(answer(Abapgit, &check)?.with_verdict(check.verdict()))
}

/// Branches at url.
#[action(effects(git), features("abapgit"), idempotent)]
fn external_info(given: Remote) -> Result<Output> {
    Abapgit.alone(given.backend)?;
    answer(Abapgit, git::remote_info(&given.url)?)
}

/// List changes.
#[action(effects(git), features("abapgit"), idempotent)]
fn stage(given: Linked) -> Result<Output> {
    Abapgit.alone(given.backend)?;
    answer(Abapgit, Stage::of(by_key(&given.repo_id)?)?)
}

/// Import url into package.
#[action(effects(git, write), features("abapgit"), destructive)]
fn clone(given: NewLink) -> Result<Output> {
    Backend::for_change(given.backend)?;
    changed(import::clone(&given.url, &given.package, given.branch.as_deref(), given.transport.as_deref())?)
}

/// Overwrite local objects.
#[action(effects(git, write), features("abapgit"), destructive)]
fn pull(given: Pull) -> Result<Output> {
    Backend::for_change(given.backend)?;
    changed(import::pull(&by_key(&given.repo_id)?, given.branch.as_deref(), given.transport.as_deref())?)
}

/// Commit objects (default all) with message.
#[action(effects(git), features("abapgit"))]
fn push(given: Push) -> Result<Output> {
    Abapgit.alone(given.backend)?;
    // A script whose filter matched nothing must not publish everything.
    if given.objects.as_ref().is_some_and(Vec::is_empty) {
        return Err(
            adtbox_sdk::Error::invalid_argument("`objects` is empty").with_hint("leave it out to push all changes")
        );
    }
    let objects = given.objects.into_iter().flatten();
    let objects = objects.map(|Object { kind, name }| ObjectName { name, kind: kind.unwrap_or_default() });
    changed(changes::push(&given.repo_id, &given.message, objects.collect())?)
}

/// Then pull.
#[action(effects(git, write), features("abapgit"), destructive)]
fn switch_branch(given: Branch) -> Result<Output> {
    Backend::for_change(given.backend)?;
    changed(changes::switch_branch(&given.repo_id, &given.branch, false)?)
}

/// Also switches.
#[action(effects(git), features("abapgit"))]
fn create_branch(given: Branch) -> Result<Output> {
    Backend::for_change(given.backend)?;
    changed(changes::switch_branch(&given.repo_id, &given.branch, true)?)
}

/// Objects stay.
#[action(effects(git), features("abapgit"), destructive)]
fn unlink(given: Unlink) -> Result<Output> {
    Backend::for_change(given.backend)?;
    changed(changes::unlink(&by_key(&given.repo_id)?)?)
}

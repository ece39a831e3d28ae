//! The commands that only abapGit has.

use adtbox_report::{printable_line, table};
use adtbox_sdk::reply::git::ObjectName;
use adtbox_sdk::{Output, Result, Verdict, action, arguments, git};

use crate::backend::Backend::Abapgit;
use crate::backend::by_key_or_package;
use crate::changes::{self, Check, Stage};
use crate::evidence::{Evidence, Outcome};
use crate::import;

fn changed(evidence: Evidence) -> Result<Output> {
    let mut text = printable_line(&evidence.message).into_owned();
    let imported = evidence.objects.iter().cloned().map(|row| {
        [row.kind, row.name, row.msg_type.or(row.status).unwrap_or_default(), row.msg_text.unwrap_or_default()]
    });
    let named = [("sent", evidence.pushed.as_deref().unwrap_or_default()), ("not changed", &evidence.skipped)];
    let named = named.into_iter().flat_map(|(status, all)| {
        all.iter().cloned().map(move |object| [object.kind, object.name, status.to_owned(), String::new()])
    });
    let rows: Vec<_> = imported.chain(named).collect();
    if !rows.is_empty() {
        text.extend(["\n\n", &table(["TYPE", "NAME", "STATUS", "MESSAGE"], rows)]);
    }
    let verdict = match evidence.outcome {
        Outcome::Verified | Outcome::Reported => Verdict::Passed,
        Outcome::Incomplete => Verdict::Incomplete,
        Outcome::Failed => Verdict::Failed,
    };
    Output::text(text).with_verdict(verdict).with_data(&Abapgit.answer(evidence))
}

#[arguments]
pub struct Repo {
    /// A linked package, or its key in abapGit.
    repo: String,
}

/// Fails if SAP cannot.
#[action(effects(read), features("abapgit"), idempotent)]
pub fn check(Repo { repo }: Repo) -> Result<Output> {
    let repository = by_key_or_package(&repo)?;
    let check = Check::of(&repository.key)?;
    let text = check.message.clone().unwrap_or_else(|| format!("SAP can reach {}.", repository.url));
    Output::text(printable_line(&text)).with_verdict(check.verdict()).with_data(&Abapgit.answer(check))
}

#[arguments]
pub struct Remote {
    /// The remote's HTTPS URL.
    url: String,
}

/// A line for each branch.
#[action(effects(git), features("abapgit"), idempotent)]
pub fn external_info(Remote { url }: Remote) -> Result<Output> {
    let info = git::remote_info(&url)?;
    let rows =
        info.branches.iter().cloned().map(|it| [it.name, it.sha1, if it.is_head { "yes" } else { "" }.to_owned()]);
    let branches = table(["BRANCH", "COMMIT", "DEFAULT"], rows);
    Output::text(format!("Access: {}\n\n{branches}", printable_line(&info.access_mode)))
        .with_data(&Abapgit.answer(info))
}

/// A line for each file.
#[action(effects(git), features("abapgit"), idempotent)]
pub fn stage(Repo { repo }: Repo) -> Result<Output> {
    let stage = Stage::of(by_key_or_package(&repo)?)?;
    let rows = stage.staging.objects.iter().chain(&stage.staging.ignored).flat_map(|object| {
        let files = object.files.iter().cloned();
        files.map(|it| [object.id.to_string(), word(it.local_state), word(it.remote_state), it.path + &it.name])
    });
    let text = match rows.collect::<Vec<_>>() {
        none if none.is_empty() => "SAP lists no difference from the remote.".to_owned(),
        rows => table(["OBJECT", "IN SAP", "AT THE REMOTE", "FILE"], rows),
    };
    Output::text(text).with_data(&Abapgit.answer(stage))
}

fn word(state: String) -> String {
    let words = [("A", "added"), ("M", "modified"), ("D", "deleted")];
    words.iter().find(|(letter, _)| *letter == state).map_or(state, |(_, word)| (*word).to_owned())
}

#[arguments]
pub struct NewLink {
    /// The remote's HTTPS URL.
    url: String,
    /// The package to link.
    package: String,
    /// The default is the remote's own.
    branch: Option<String>,
    /// The request that records the changes.
    transport: Option<String>,
}

/// What abapGit says about each object.
#[action(effects(git, write), features("abapgit"), destructive)]
pub fn clone(NewLink { url, package, branch, transport }: NewLink) -> Result<Output> {
    changed(import::clone(&url, &package, branch.as_deref(), transport.as_deref())?)
}

#[arguments]
pub struct Pull {
    /// A linked package, or its key in abapGit.
    repo: String,
    /// The default is the repository's own. On premise, switch first.
    branch: Option<String>,
    /// The request that records the changes.
    transport: Option<String>,
}

/// What abapGit says about each object.
#[action(effects(git, write), features("abapgit"), destructive)]
pub fn pull(Pull { repo, branch, transport }: Pull) -> Result<Output> {
    changed(import::pull(&by_key_or_package(&repo)?, branch.as_deref(), transport.as_deref())?)
}

#[arguments]
pub struct Push {
    /// A linked package, or its key in abapGit.
    repo: String,
    /// Each as NAME or TYPE:NAME. The default is every changed object.
    objects: Option<Vec<String>>,
    /// The commit's message.
    message: String,
}

/// The objects that were sent.
#[action(effects(git), features("abapgit"))]
pub fn push(Push { repo, objects, message }: Push) -> Result<Output> {
    let objects = objects.iter().flatten().map(|word| {
        let (kind, name) = word.split_once(':').unwrap_or(("", word));
        ObjectName { name: name.to_owned(), kind: kind.to_owned() }
    });
    changed(changes::push(&by_key_or_package(&repo)?.key, &message, objects.collect())?)
}

#[arguments]
pub struct Branch {
    /// A linked package, or its key in abapGit.
    repo: String,
    /// Such as main or refs/heads/main.
    branch: String,
}

/// The branch that SAP names afterwards.
#[action(effects(git, write), features("abapgit"), destructive)]
pub fn switch_branch(Branch { repo, branch }: Branch) -> Result<Output> {
    changed(changes::switch_branch(&by_key_or_package(&repo)?.key, &branch, false)?)
}

/// The branch that SAP names afterwards.
#[action(effects(git), features("abapgit"))]
pub fn create_branch(Branch { repo, branch }: Branch) -> Result<Output> {
    changed(changes::switch_branch(&by_key_or_package(&repo)?.key, &branch, true)?)
}

/// Passes only if SAP no longer lists it.
#[action(effects(git), features("abapgit"), destructive)]
pub fn unlink(Repo { repo }: Repo) -> Result<Output> {
    changed(changes::unlink(&by_key_or_package(&repo)?)?)
}

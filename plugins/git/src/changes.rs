//! The abapGit actions that import nothing.

use adtbox_sdk::reply::git::{ObjectName, Repository, Staging, full_branch};
use adtbox_sdk::{Error, Result, Verdict, code, git};
use serde::Serialize;

use crate::backend::{by_key, repositories};
use crate::evidence::{Evidence, Outcome};

#[derive(Serialize)]
pub struct Check {
    pub ok: bool,
    pub message: Option<String>,
}

impl Check {
    pub fn of(key: &str) -> Result<Self> {
        match git::check(key) {
            Ok(answer) if answer.body.trim_ascii().is_empty() => Ok(Self { ok: true, message: None }),
            Ok(_) => Err(Error::invalid_response("a check that passes has no body, and this one has")),
            Err(error) if error.is(code::GIT_FAILED) => {
                let hint = error.hint.map(|hint| format!(" ({hint})")).unwrap_or_default();
                Ok(Self { ok: false, message: Some(error.message + &hint) })
            }
            Err(error) => Err(error),
        }
    }

    pub fn verdict(&self) -> Verdict {
        if self.ok { Verdict::Passed } else { Verdict::Failed }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stage {
    repo_key: String,
    branch_name: String,
    #[serde(flatten)]
    pub staging: Staging,
}

impl Stage {
    pub fn of(Repository { key, branch_name, .. }: Repository) -> Result<Self> {
        Ok(Self { staging: git::stage(&key)?, repo_key: key, branch_name })
    }
}

pub fn push(key: &str, message: &str, wanted: Vec<ObjectName>) -> Result<Evidence> {
    let pushed = git::push(key, message, &wanted)?;
    let evidence = match (pushed.is_empty(), wanted.is_empty()) {
        (true, true) => Evidence::new(Outcome::Verified, "Nothing to push: SAP lists no change."),
        (true, false) => Evidence::new(Outcome::Verified, "Nothing to push: SAP lists none of these as changed."),
        (false, _) => Evidence::new(Outcome::Incomplete, "SAP accepted the push, but names no commit."),
    };
    Ok(evidence.with(|it| {
        it.accepted = !pushed.is_empty();
        it.skipped = wanted.into_iter().filter(|wanted| !pushed.iter().any(|sent| wanted.selects(sent))).collect();
        it.pushed = Some(pushed);
    }))
}

pub fn switch_branch(key: &str, branch: &str, create: bool) -> Result<Evidence> {
    git::switch_branch(key, branch, create)?;
    let after = by_key(key);
    let message = match &after {
        Ok(now) if now.branch_name == full_branch(branch)? => {
            format!(
                "{} is on {}, which does not prove that its objects are that branch's.",
                now.package, now.branch_name
            )
        }
        // The add-on answers 200 for a branch that it does not find.
        Ok(now) => format!("SAP accepted the switch, but {} is on {}; check the name.", now.package, now.branch_name),
        Err(error) => format!("SAP accepted the switch, but the repository cannot be read back ({error})."),
    };
    Ok(Evidence::new(Outcome::Incomplete, message).about(after.ok()))
}

pub fn unlink(Repository { key, package, .. }: &Repository) -> Result<Evidence> {
    git::unlink(key)?;
    let incomplete = |why: &str| Evidence::new(Outcome::Incomplete, format!("SAP accepted the unlink, but {why}."));
    Ok(match repositories().map(|all| all.into_iter().find(|repository| repository.key == *key)) {
        Ok(None) => Evidence::new(Outcome::Verified, format!("{package} is no longer linked. Its objects stay."))
            .with(|it| it.repository_absent = true),
        Ok(survivor) => incomplete("still lists the repository").about(survivor),
        Err(error) => incomplete(&format!("the repositories cannot be read back ({error})")),
    })
}

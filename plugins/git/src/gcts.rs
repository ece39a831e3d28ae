//! The reads of gCTS.

use adtbox_sdk::reply::git::gcts::{self, Record};
use adtbox_sdk::{Error, Request, Response, Result, adt, code};

fn send(request: Request) -> Result<Response> {
    let response = adt::send(request)?;
    if matches!(response.status, 403 | 404) && !response.body.starts_with(b"{") {
        return Err(Error::new(code::CAPABILITY_NOT_AVAILABLE, format!("gCTS is not available ({})", response.status))
            .with_hint("check that this release has it, and that /sap/bc/cts_abapvcs is active in transaction SICF"));
    }
    Ok(response)
}

fn below(repository: &str, resource: &str) -> Request {
    gcts::request(&["repository", repository.trim(), resource])
}

pub fn repositories() -> Result<Vec<Record>> {
    gcts::list(send(gcts::request(&["repository"]))?, "result")
}

pub fn user() -> Result<Record> {
    gcts::document(send(gcts::request(&["user"]))?, "user")
}

pub fn config(repository: Option<&str>) -> Result<Vec<Record>> {
    gcts::list(send(repository.map_or_else(|| gcts::request(&["config"]), |id| below(id, "config")))?, "config")
}

pub fn branches(repository: &str) -> Result<Vec<Record>> {
    gcts::list(send(below(repository, "branches"))?, "branches")
}

pub fn objects(repository: &str) -> Result<Vec<Record>> {
    gcts::list(send(below(repository, "getObjects"))?, "objects")
}

pub fn history(repository: &str, limit: u32) -> Result<Vec<Record>> {
    let mut commits = gcts::list(send(below(repository, "getCommit").query("limit", limit))?, "commits")?;
    // It is not confirmed that gCTS heeds the limit.
    commits.truncate(limit as usize);
    for commit in &mut commits {
        // ARC-1's names for the same values.
        for (alias, own) in [("commit", "id"), ("email", "authorMail")] {
            if let Some(value) = commit.get(own).cloned() {
                commit.entry(alias).or_insert(value);
            }
        }
    }
    Ok(commits)
}

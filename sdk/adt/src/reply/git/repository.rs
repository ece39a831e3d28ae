//! The packages that abapGit has linked to a remote.

use serde::Serialize;

use super::{accepted, field};
use crate::reply::non_empty;
use crate::{AdtPath, Error, Request, Response, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Repository {
    pub key: String,
    pub package: String,
    pub url: String,
    pub branch_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deserialized_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created_at: Option<String>,
    /// Of the last job, where abapGit works in the background: `R` while it runs, `E` or `A` if it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status_text: Option<String>,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    pub rel: String,
    pub href: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

impl Repository {
    pub const NAMESPACE: &str = "http://www.sap.com/adt/abapgit/repositories";

    pub fn list_request() -> Request {
        Request::get(AdtPath::new("abapgit/repos")).accept("application/abapgit.adt.repos.v2+xml")
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        let root = accepted(response)?.xml()?.expecting(Self::NAMESPACE, "repositories")?;
        let repositories = root.children("repository").map(|entry| {
            let links = entry.children("link").map(|link| Link {
                rel: link.plain("rel").to_owned(),
                href: link.plain("href").to_owned(),
                kind: non_empty(link.plain("type")),
            });
            Ok(Self {
                // Leaving such an entry out could make a repository look unlinked.
                key: field(entry, "key").ok_or_else(|| Error::invalid_response("a repository has no key"))?,
                package: entry.text_at("package").to_owned(),
                url: entry.text_at("url").to_owned(),
                branch_name: entry.text_at("branchName").to_owned(),
                deserialized_by: field(entry, "deserializedBy"),
                created_by: field(entry, "createdBy"),
                created_at: field(entry, "createdAt"),
                status: field(entry, "status"),
                status_text: field(entry, "statusText"),
                links: links.collect(),
            })
        });
        repositories.collect()
    }

    pub fn is_running(&self) -> bool {
        self.status.as_deref() == Some("R")
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.status.as_deref(), Some("E" | "A"))
    }

    /// Where the log of the last background job is. Not every link has a type, so the relation decides.
    pub fn log(&self) -> Option<&str> {
        self.links.iter().find(|link| link.rel.ends_with("/relations/log")).map(|link| link.href.as_str())
    }
}

/// abapGit knows a branch only by its whole name, such as `refs/heads/main`.
pub fn full_branch(name: &str) -> Result<String> {
    let name = name.trim();
    let is_part = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && !part.ends_with('.')
            && part.chars().all(|c| c.is_alphanumeric() || "._-+=,@$!&'".contains(c))
    };
    if name.len() > 255 || name.contains("..") || !name.split('/').all(is_part) {
        return Err(Error::invalid_argument(format!("`{name:.80}` cannot be used as a branch"))
            .with_hint("give a name such as main, feature/tax or refs/tags/v1.0"));
    }
    Ok(if name.starts_with("refs/") { name.to_owned() } else { format!("refs/heads/{name}") })
}

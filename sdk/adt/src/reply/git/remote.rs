//! What SAP finds at a remote's URL.

use serde::Serialize;

use super::accepted;
use crate::{Response, Result};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RemoteInfo {
    /// `PUBLIC` or `PRIVATE`.
    pub access_mode: String,
    /// Absent unless the reply tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_branch: Option<String>,
    pub branches: Vec<Branch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Branch {
    pub name: String,
    pub is_head: bool,
    pub sha1: String,
}

impl RemoteInfo {
    pub const NAMESPACE: &str = "http://www.sap.com/adt/abapgit/externalRepo";

    pub fn parse(response: Response) -> Result<Self> {
        let root = accepted(response)?.xml()?.expecting(Self::NAMESPACE, "externalRepoInfo")?;
        let branches = root.children("branch").map(|branch| Branch {
            name: branch.text_at("name").to_owned(),
            is_head: matches!(branch.text_at("isHead"), "X" | "true"),
            sha1: branch.text_at("sha1").to_owned(),
        });
        let branches: Vec<_> = branches.collect();
        let head = branches.iter().find(|branch| branch.is_head && branch.name != "HEAD");
        Ok(Self {
            access_mode: root.text_at("accessMode").to_owned(),
            default_branch: head.map(|branch| branch.name.clone()),
            branches,
        })
    }
}

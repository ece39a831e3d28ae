//! What abapGit says about each object of a clone or a pull.

use serde::Serialize;

use super::{accepted, field};
use crate::{AdtPath, Request, Response, Result};

const NAMESPACE: &str = "http://www.sap.com/adt/abapgit/abapObjects";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub msg_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub msg_text: Option<String>,
}

impl Imported {
    pub const MEDIA_TYPE: &str = "application/abapgit.adt.repo.object.v2+xml";

    pub fn log_request(link: &str) -> Result<Request> {
        Ok(Request::get(AdtPath::parse(link)?).accept(Self::MEDIA_TYPE))
    }

    /// No rows prove nothing: the add-on sends none even after it has imported objects.
    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        let Some(root) = accepted(response)?.optional_xml()? else { return Ok(Vec::new()) };
        let root = root.expecting(NAMESPACE, "abapObjects")?;
        let rows = root.children("abapObject").map(|row| Self {
            kind: row.text_at("type").to_owned(),
            name: row.text_at("name").to_owned(),
            package: field(row, "package"),
            status: field(row, "status"),
            msg_type: field(row, "msgType"),
            msg_text: field(row, "msgText"),
        });
        Ok(rows.collect())
    }

    pub fn is_error(&self) -> bool {
        [&self.msg_type, &self.status].into_iter().any(|letter| matches!(letter.as_deref(), Some("E" | "A" | "X")))
    }
}

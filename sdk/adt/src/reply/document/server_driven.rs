//! What a server-driven object says about itself. Its content is at `source/main`.

use serde::Serialize;

use super::Header;
use crate::Result;
use crate::reply::non_empty;
use crate::xml::Element;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ServerDriven {
    #[serde(flatten)]
    pub header: Header,
    #[serde(rename = "type")]
    pub kind: String,
    /// `active` or `inactive`.
    pub version: String,
    pub master_language: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abap_language_version: Option<String>,
    pub responsible: String,
    pub changed_by: String,
    pub changed_at: String,
    pub created_by: String,
    pub created_at: String,
}

impl ServerDriven {
    pub fn of(root: &Element) -> Result<Self> {
        let core = |name| root.core(name).to_owned();
        Ok(Self {
            header: Header::of(root, if root.name == "dtdcSource" { "dtdcSource" } else { "blueSource" })?,
            kind: core("type"),
            version: core("version"),
            master_language: core("masterLanguage"),
            abap_language_version: non_empty(root.core("abapLanguageVersion")),
            responsible: core("responsible"),
            changed_by: core("changedBy"),
            changed_at: core("changedAt"),
            created_by: core("createdBy"),
            created_at: core("createdAt"),
        })
    }
}

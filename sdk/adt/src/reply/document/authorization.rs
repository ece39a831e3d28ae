//! Authorization fields.

use serde::Serialize;

use super::{Header, text};
use crate::xml::Element;
use crate::{AdtPath, Request, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AuthorizationField {
    #[serde(flatten)]
    pub header: Header,
    /// Its data element.
    pub role_name: String,
    pub check_table: String,
    pub domain_name: String,
    pub output_length: String,
    pub conversion_exit: String,
    pub exit_function_module: String,
    pub org_level_info: Vec<String>,
    pub master_language: String,
}

impl AuthorizationField {
    pub fn request(name: &str) -> Request {
        Request::get(AdtPath::new("aps/iam/auth").exact(name)).accept("application/vnd.sap.adt.blues.v1+xml")
    }

    pub fn of(root: &Element) -> Result<Self> {
        let org_levels = root.select("content/orglvlinfo").into_iter().map(|it| it.text.trim().to_owned());
        Ok(Self {
            header: Header::of(root, "auth")?,
            role_name: text(root, "content/rollName"),
            check_table: text(root, "content/checkTable"),
            domain_name: text(root, "content/domname"),
            output_length: text(root, "content/outputlen"),
            conversion_exit: text(root, "content/convexit"),
            exit_function_module: text(root, "content/exitFB"),
            org_level_info: org_levels.filter(|it| !it.is_empty()).collect(),
            master_language: root.core("masterLanguage").to_owned(),
        })
    }
}

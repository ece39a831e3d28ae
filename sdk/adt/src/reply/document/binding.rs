//! Service bindings.

use serde::Serialize;

use super::{Header, name_at, own, own_at};
use crate::Result;
use crate::xml::Element;

/// Of a binding with several services or versions, the fields describe the first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ServiceBinding {
    #[serde(flatten)]
    pub header: Header,
    #[serde(rename = "type")]
    pub kind: String,
    /// `V2` or `V4`.
    pub odata_version: String,
    pub binding_type: String,
    /// `UI` or `Web API`.
    pub binding_category: String,
    pub published: bool,
    pub binding_created: bool,
    pub contract: String,
    pub release_supported: bool,
    pub service_definition: String,
    pub service_name: String,
    pub service_version: String,
    pub release_state: String,
    pub implementation: String,
    pub language: String,
    pub changed_at: String,
    pub changed_by: String,
}

impl ServiceBinding {
    pub fn of(root: &Element) -> Result<Self> {
        let core = |name| root.core(name).to_owned();
        Ok(Self {
            header: Header::of(root, "serviceBinding")?,
            kind: core("type"),
            odata_version: own_at(root, "binding", "version"),
            binding_type: own_at(root, "binding", "type"),
            binding_category: match &*own_at(root, "binding", "category") {
                "0" => "UI",
                "1" => "Web API",
                other => other,
            }
            .to_owned(),
            published: own(root, "published") == "true",
            binding_created: own(root, "bindingCreated") == "true",
            contract: own(root, "contract"),
            release_supported: own(root, "releaseSupported") == "true",
            service_definition: name_at(root, "services/content/serviceDefinition"),
            service_name: own_at(root, "services", "name"),
            service_version: own_at(root, "services/content", "version"),
            release_state: own_at(root, "services/content", "releaseState"),
            implementation: name_at(root, "binding/implementation"),
            language: core("language"),
            changed_at: core("changedAt"),
            changed_by: core("changedBy"),
        })
    }
}

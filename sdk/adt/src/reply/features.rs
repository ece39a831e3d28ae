//! What a probe of the system finds: optional features, the text search and two authorizations.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Features {
    /// By id, such as `abapGit` or `flp`.
    #[serde(flatten)]
    pub features: BTreeMap<String, Feature>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abap_release: Option<String>,
    /// `btp` or `onprem`.
    pub system_type: String,
    pub text_search: TextSearchAccess,
    pub auth_probe: Authorizations,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Feature {
    pub id: String,
    pub available: bool,
    pub mode: FeatureMode,
    pub message: String,
    /// Absent if a setting decided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probed_at: Option<String>,
}

/// The value of `SAP_FEATURE_<NAME>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FeatureMode {
    On,
    Off,
    Auto,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextSearchAccess {
    pub available: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Authorizations {
    pub search_access: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search_reason: Option<String>,
    pub transport_access: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transport_reason: Option<String>,
}

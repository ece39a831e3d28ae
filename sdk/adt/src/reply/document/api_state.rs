//! The contracts under which an object is released as an API.

use serde::Serialize;

use super::{Reference, own, own_at};
use crate::xml::Element;
use crate::{AdtPath, Error, Request, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ApiState {
    pub object_uri: String,
    pub object_type: String,
    pub object_name: String,
    /// Those that the object's type can have.
    pub contracts: Vec<Contract>,
    pub is_any_contract_released: bool,
    pub is_any_assignment_possible: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Contract {
    /// `C0` to `C4`.
    pub contract: String,
    /// Such as `RELEASED`, `NOT_RELEASED` or `DEPRECATED`.
    pub state: String,
    pub state_description: String,
    pub use_in_key_user_apps: bool,
    #[serde(rename = "useInSAPCloudPlatform")]
    pub use_in_cloud: bool,
    pub successors: Vec<Reference>,
}

impl ApiState {
    pub const MEDIA_TYPE: &str = "application/vnd.sap.adt.apirelease.v10+xml";

    /// The object's whole URI is one segment, so a slash in its name is encoded twice.
    pub fn path(object: &AdtPath) -> AdtPath {
        AdtPath::new("apireleases").exact(&object.to_string())
    }

    pub fn request(object: &AdtPath) -> Request {
        Request::get(Self::path(object)).accept(Self::MEDIA_TYPE)
    }

    pub fn of(root: &Element) -> Result<Self> {
        let object = root.child("releasableObject").ok_or_else(|| Error::invalid_response("it names no object"))?;
        let Reference { name, kind, uri } = Reference::of(object);
        let contracts = root.children.iter().filter(|it| !own(it, "contract").is_empty()).map(|it| Contract {
            contract: own(it, "contract"),
            state: own_at(it, "status", "state"),
            state_description: own_at(it, "status", "stateDescription"),
            use_in_key_user_apps: own(it, "useInKeyUserApps") == "true",
            use_in_cloud: own(it, "useInSAPCloudPlatform") == "true",
            successors: it.select("successors/successor").into_iter().map(Reference::of).collect(),
        });
        Ok(Self {
            object_uri: uri,
            object_type: kind,
            object_name: name,
            contracts: contracts.collect(),
            is_any_contract_released: own_at(root, "apiCatalogData", "isAnyContractReleased") == "true",
            is_any_assignment_possible: own_at(root, "apiCatalogData", "isAnyAssignmentPossible") == "true",
        })
    }
}

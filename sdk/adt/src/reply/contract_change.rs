//! Setting the state of one release contract.

use super::document::ApiState;
use crate::xml::Element;
use crate::{AdtPath, Error, Request, Result};

/// The narrow document that SAP takes: it refuses the links and transitions of the one that it serves.
pub struct ContractChange {
    pub contract: String,
    pub state: String,
    pub use_in_cloud: bool,
    pub use_in_key_user_apps: bool,
    release: Element,
}

impl ContractChange {
    pub const NAMESPACE: &str = "http://www.sap.com/adt/ars";

    /// `current` is SAP's document. A release gets the contract's default visibility, and never a wider one.
    pub fn new(current: &Element, contract: &str, state: &str) -> Result<Self> {
        let contract_of = |it: &Element| it.attribute(Self::NAMESPACE, "contract").map(String::from);
        let found =
            current.children.iter().find(|it| contract_of(it).as_deref() == Some(contract)).ok_or_else(|| {
                let own: Vec<_> = current.children.iter().filter_map(contract_of).collect();
                let hint = if own.is_empty() { "it has none".to_owned() } else { format!("it has {}", own.join(", ")) };
                Error::invalid_argument(format!("the object cannot be released under contract {contract:.20}"))
                    .with_hint(hint)
            })?;
        let defaults = current.child("behaviour").and_then(|behaviour| behaviour.child(&found.name));
        let mut release = Element { children: Vec::new(), ..found.clone() };
        let [use_in_cloud, use_in_key_user_apps] = ["useInSAPCloudPlatform", "useInKeyUserApps"].map(|name| {
            let value = match state {
                "RELEASED" => defaults.and_then(|it| it.attribute(Self::NAMESPACE, &format!("{name}Default"))),
                _ => found.attribute(Self::NAMESPACE, name),
            };
            let is_set = value == Some("true");
            release.attributes.retain(|attribute| attribute.name != name);
            release = std::mem::take(&mut release).with_attribute(Self::NAMESPACE, name, &is_set.to_string());
            is_set
        });
        Ok(Self { contract: contract.to_owned(), state: state.to_owned(), use_in_cloud, use_in_key_user_apps, release })
    }

    pub fn request(&self, object: &AdtPath, transport: Option<&str>) -> Request {
        let own = |name| Element::new(Self::NAMESPACE, name);
        let release = self.release.clone().with_children([
            own("status").with_attribute(Self::NAMESPACE, "state", &self.state),
            Element { text: "false".to_owned(), ..own("useConceptAsSuccessor") },
            own("successors"),
            own("successorConceptName"),
        ]);
        let catalog = own("apiCatalogData")
            .with_attribute(Self::NAMESPACE, "isAnyAssignmentPossible", "true")
            .with_attribute(Self::NAMESPACE, "isAnyContractReleased", "true")
            .with_children([own("ApiCatalogs")]);
        Request::new("PUT", ApiState::path(object).name(&self.contract))
            .optional_query("request", transport)
            .accept(ApiState::MEDIA_TYPE)
            .body(ApiState::MEDIA_TYPE, own("apiRelease").with_children([release, catalog]).to_xml())
    }
}

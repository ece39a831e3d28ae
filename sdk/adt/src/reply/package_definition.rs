//! The attributes of a package, as they are sent to create it and as SAP gives them back.

use crate::xml::{Element, ns};
use crate::{AdtPath, Request, Response, Result};

use super::non_empty;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackageDefinition {
    pub name: String,
    pub description: String,
    pub parent: Option<String>,
    /// `development`, `structure` or `main`.
    pub kind: String,
    pub software_component: String,
    pub transport_layer: Option<String>,
    pub records_changes: bool,
    pub responsible: String,
}

impl PackageDefinition {
    pub const NAMESPACE: &str = "http://www.sap.com/adt/packages";

    /// Reads the reply to [`super::Package::request`].
    pub fn parse(response: Response) -> Result<Self> {
        let root = response.xml()?.expecting(Self::NAMESPACE, "package")?;
        let own = |path, name| {
            root.select(path).first().and_then(|it| it.attribute(Self::NAMESPACE, name)).unwrap_or_default()
        };
        Ok(Self {
            name: root.core("name").to_owned(),
            description: root.core("description").to_owned(),
            parent: root.child("superPackage").and_then(|parent| non_empty(parent.core("name"))),
            kind: own("attributes", "packageType").to_owned(),
            software_component: own("transport/softwareComponent", "name").to_owned(),
            transport_layer: non_empty(own("transport/transportLayer", "name")),
            records_changes: own("attributes", "recordChanges") == "true",
            responsible: root.core("responsible").to_owned(),
        })
    }

    /// Whether a reply to [`super::Package::tree_request`] shows no object and no subpackage.
    pub fn tree_is_empty(response: Response) -> Result<bool> {
        let Some(root) = response.optional_xml()? else { return Ok(true) };
        let data = root.into_asx_data()?;
        Ok(["TREE_CONTENT", "OBJECT_TYPES"].iter().all(|list| data.child(list).is_none_or(|it| it.children.is_empty())))
    }

    /// SAP reads the children in this order, and wants the empty ones too.
    pub fn create_request(&self, language: &str) -> Request {
        let own = |name| Element::new(Self::NAMESPACE, name);
        let named = |element, name: &str| own(element).with_attribute(Self::NAMESPACE, "name", name);
        let labels = [
            ("description", self.description.as_str()),
            ("name", &self.name),
            ("type", "DEVC/K"),
            ("version", "active"),
            ("language", language),
            ("masterLanguage", language),
            ("responsible", &self.responsible),
        ];
        let root = labels
            .into_iter()
            .fold(own("package"), |root, (name, value)| root.with_attribute(ns::CORE, name, value))
            .with_children([
                Element::new(ns::CORE, "packageRef").with_attribute(ns::CORE, "name", &self.name),
                own("attributes").with_attribute(Self::NAMESPACE, "packageType", &self.kind).with_attribute(
                    Self::NAMESPACE,
                    "recordChanges",
                    &self.records_changes.to_string(),
                ),
                own("superPackage").with_attribute(ns::CORE, "name", self.parent.as_deref().unwrap_or_default()),
                own("applicationComponent"),
                own("transport").with_children([
                    named("softwareComponent", &self.software_component),
                    named("transportLayer", self.transport_layer.as_deref().unwrap_or_default()),
                ]),
            ])
            .with_children(["translation", "useAccesses", "packageInterfaces", "subPackages"].map(own));
        Request::post(AdtPath::new("packages")).body("application/*", root.to_xml())
    }
}

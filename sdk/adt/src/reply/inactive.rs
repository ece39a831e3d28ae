//! The user's inactive objects and parts.

use crate::xml::{Element, ns};
use crate::{AdtPath, ObjectRef, Request, Response, Result};

use super::non_empty;

pub(super) const NAMESPACE: &str = "http://www.sap.com/abapxml/inactiveCtsObjects";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InactiveObject {
    pub uri: String,
    pub kind: String,
    pub name: String,
    pub parent_uri: Option<String>,
    pub deleted: bool,
    pub transport: Option<String>,
    pub description: Option<String>,
    /// 7.50 names neither the user nor a transport.
    pub user: Option<String>,
    /// The URI of the request, if `transport` is a task.
    pub parent_transport: Option<String>,
}

impl InactiveObject {
    pub fn request() -> Request {
        Request::get(AdtPath::new("activation/inactiveobjects"))
            .accept("application/vnd.sap.adt.inactivectsobjects.v1+xml, application/xml;q=0.8")
    }

    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        Ok(match response.optional_xml()? {
            None => Vec::new(),
            // 7.50 sends a flat list.
            Some(root) if root.is(ns::CORE, "objectReferences") => {
                root.children("objectReference").map(Self::of_reference).collect()
            }
            Some(root) => Self::of_entries(&root.expecting(NAMESPACE, "inactiveObjects")?),
        })
    }

    pub(super) fn of_entries(root: &Element) -> Vec<Self> {
        let entries = root.children("entry").filter_map(|entry| {
            let object = entry.child("object")?;
            let transport = entry.child("transport").and_then(|transport| transport.child("ref"));
            Some(Self {
                deleted: object.attribute(NAMESPACE, "deleted") == Some("true"),
                transport: transport.and_then(|reference| non_empty(reference.core("name"))),
                user: object.attribute(NAMESPACE, "user").and_then(non_empty),
                parent_transport: transport.and_then(|reference| non_empty(reference.core("parentUri"))),
                ..Self::of_reference(object.child("ref")?)
            })
        });
        entries.collect()
    }

    fn of_reference(reference: &Element) -> Self {
        Self {
            uri: reference.core("uri").to_owned(),
            kind: reference.core("type").to_owned(),
            name: reference.core("name").to_owned(),
            parent_uri: non_empty(reference.core("parentUri")),
            deleted: false,
            transport: None,
            description: non_empty(reference.core("description")),
            user: None,
            parent_transport: None,
        }
    }

    /// Whether this is `object` or one of its parts.
    pub fn belongs_to(&self, object: &ObjectRef) -> bool {
        ObjectRef::owning(&self.uri).is_some_and(|owner| object.contains(&owner))
    }
}

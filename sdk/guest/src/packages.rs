//! Creating and deleting packages. Each function gives the transport request that records the change.

use crate::Result;
use crate::bindings::adtbox::plugin::packages as host;
use crate::reply::PackageDefinition;

/// The parent must be an allowed package. If there is none, the new name must be.
pub fn create(new: PackageDefinition, transport: Option<&str>) -> Result<Option<String>> {
    let new = host::Definition {
        name: new.name,
        description: new.description,
        parent: new.parent,
        kind: new.kind,
        software_component: new.software_component,
        transport_layer: new.transport_layer,
        records_changes: new.records_changes,
        responsible: new.responsible,
    };
    Ok(host::create(&new, transport)?)
}

/// Only an empty package can be deleted.
pub fn delete(name: &str, transport: Option<&str>) -> Result<Option<String>> {
    Ok(host::delete(name, transport)?)
}

//! Catalogs, groups and tiles of the Fiori launchpad. A change needs the effect `system`, and gives nothing in a
//! dry run. A catalog is named by its `domainId` or by its whole `id`.

use serde::de::DeserializeOwned;

use crate::bindings::adtbox::plugin::launchpad as host;
use crate::reply::launchpad::{Catalog, Group, Tile, parse_entry, parse_list};
use crate::{Result, adt};

/// Each list ends at [`crate::reply::launchpad::MAX_LISTED`].
pub fn catalogs() -> Result<Vec<Catalog>> {
    parse_list(adt::from_wire(host::catalogs())?)
}

pub fn groups() -> Result<Vec<Group>> {
    parse_list(adt::from_wire(host::groups())?)
}

pub fn tiles(catalog: &str) -> Result<Vec<Tile>> {
    parse_list(adt::from_wire(host::tiles(catalog))?)
}

pub fn create_catalog(id: &str, title: &str) -> Result<Option<Catalog>> {
    created(host::create_catalog(id, title)?)
}

pub fn create_group(id: &str, title: &str) -> Result<Option<Group>> {
    created(host::create_group(id, title)?)
}

/// A static tile, with settings such as `semantic_object`.
pub fn create_tile(catalog: &str, title: &str, configuration: &[(String, String)]) -> Result<Option<Tile>> {
    created(host::create_tile(catalog, title, configuration)?)
}

pub fn add_tile(group: &str, catalog: &str, tile: &str) -> Result<Option<Tile>> {
    created(host::add_tile(group, catalog, tile)?)
}

/// Its tiles go with it.
pub fn delete_catalog(id: &str) -> Result<()> {
    Ok(host::delete_catalog(id).map(drop)?)
}

fn created<T: DeserializeOwned>(response: Option<host::Response>) -> Result<Option<T>> {
    response.map(|response| parse_entry(adt::from_wire(Ok(response))?)).transpose()
}

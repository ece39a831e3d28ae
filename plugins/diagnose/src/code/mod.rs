//! Questions about one object's code.

pub mod cds;
pub mod quickfix;
pub mod state;
pub mod syntax;

use adtbox_sdk::{ObjectRef, Result, adt};

/// The object that a type and a name mean.
fn object(kind: &str, name: &str) -> Result<ObjectRef> {
    let object = adt::locate(kind, name, None)?;
    if object.kind().adt_type != "TABL/DT" {
        return Ok(object);
    }
    // Structures have an endpoint of their own, which on 7.50 serves the tables too.
    match adt::send(object.metadata_request())?.ok() {
        Err(error) if error.is_absent() => ObjectRef::new("TABL/DS", name, None),
        table => table.map(|_| object),
    }
}

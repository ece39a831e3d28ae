//! Release contracts.

use crate::bindings::adtbox::plugin::api_states as host;
use crate::objects::to_wire;
use crate::reply::document::ApiState;
use crate::{ObjectRef, Result, adt};

/// Sets a contract such as `C1` to `RELEASED` or `NOT_RELEASED`. Gives whether that changed it, and the state afterwards.
pub fn set(object: &ObjectRef, contract: &str, state: &str, transport: Option<&str>) -> Result<(bool, ApiState)> {
    let (has_changed, document) = host::set(&to_wire(object), contract, state, transport)?;
    Ok((has_changed, ApiState::of(&adt::from_wire(Ok(document))?.xml()?)?))
}

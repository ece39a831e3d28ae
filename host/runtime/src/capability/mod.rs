//! The WIT imports, a module for each. They translate, and leave every decision to the gate.

mod adt;
mod context;
mod objects;
mod system;
mod tools;
pub(crate) mod wasi;

use adtbox_adt::{Error, Result};

use crate::sandbox::Guest;

pub(crate) mod bindings {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "plugin",
        imports: { default: async | trappable },
        exports: { default: async },
        with: {
            "adtbox:plugin/objects.change-set": super::objects::PendingChanges,
            "adtbox:plugin/objects.lock": super::objects::HeldLock,
        },
    });
}

use bindings::adtbox::plugin as wit;

/// The outer error ends the call. The inner one is for the plugin to handle.
type Answer<T> = wasmtime::Result<Result<T, wit::types::Error>>;

impl wit::types::Host for Guest {}

impl Guest {
    /// A plugin that is past its limit of requests is stopped, not told.
    fn answer<T>(&self, result: Result<T>) -> Answer<T> {
        self.call.scope.check_request_count(self.call.request_limit)?;
        Ok(result.map_err(|Error { code, message, hint }| wit::types::Error { code: code.into_owned(), message, hint }))
    }
}

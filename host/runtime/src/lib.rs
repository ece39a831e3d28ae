//! Runs plugins. A call goes one way: dispatcher, fresh instance, capability, gate, SAP.
//!
//! This crate takes its settings as a value, returns typed results and never prints.

pub mod audit;
mod call;
mod capability;
mod changes;
mod dispatcher;
mod ledger;
mod listing;
mod locks;
mod outcome;
mod placement;
mod private_dir;
mod registry;
mod sandbox;
mod system;
pub mod system_check;

pub use call::{Limits, Progress, ProgressSink};
pub use dispatcher::{Dispatcher, Invocation, RuntimeSettings};
pub use listing::ListedTool;
pub use outcome::{Envelope, Outcome};
pub use registry::{Plugin, Registry};
pub use system::SystemType;

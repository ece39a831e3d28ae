//! The MCP front end. It translates, and leaves every decision to the dispatcher.

mod confirmation;
mod handler;
mod progress;
mod stdio;

pub use handler::{Identity, mcp_tool};
pub use stdio::serve_stdio;

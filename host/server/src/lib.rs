//! The MCP front end. It translates, and leaves every decision to the dispatcher.

mod confirmation;
mod handler;
mod progress;
mod resources;
mod schema;
mod stdio;

pub use handler::Identity;
pub use schema::mcp_tool;
pub use stdio::serve_stdio;

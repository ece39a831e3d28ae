//! The MCP front end. It translates, and leaves every decision to the dispatcher.

mod access;
pub mod callers;
mod confirmation;
mod handler;
pub mod http;
mod progress;
mod resources;
mod schema;
mod stdio;

pub use handler::Identity;
pub use schema::mcp_tool;
pub use stdio::serve_stdio;

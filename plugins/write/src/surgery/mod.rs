//! Edits of one method, definition or routine, which leave the rest of the source as it is.

pub mod actions;
pub mod blocks;
pub mod class;
pub mod declaration;
mod procedure;
#[cfg(test)]
mod properties;
pub mod splice;

//! RAP: the handlers of a behavior pool, and the checks before a RAP source is written.

pub mod actions;
mod behavior;
mod pool;
pub mod preflight;

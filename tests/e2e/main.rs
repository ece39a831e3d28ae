//! End-to-end tests: the real binary and real Wasm, against the simulator.
#![cfg(unix)]

mod front;
mod sap;
mod support;

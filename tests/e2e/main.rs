//! End-to-end tests: the real binary and real Wasm, against the simulator.
#![cfg(unix)]

mod authoring;
mod front;
mod governing;
mod installing;
mod sap;
mod support;

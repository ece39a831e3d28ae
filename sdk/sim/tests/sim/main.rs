//! The simulator's rules, seen from the wire.

mod activation;
mod client;
mod editing;
mod faults;
mod logon;
mod profiles;
mod reading;
mod state_file;

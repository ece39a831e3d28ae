//! What happens between adtbox and SAP: the connection, the gate, changes and locks.

mod activation;
mod changes;
mod common;
mod cookies;
mod dry_run;
mod failures;
mod limits;
mod locks;
mod logon;
mod network;
pub mod relay;
mod safety;
mod surprises;
mod system_check;
mod transports;

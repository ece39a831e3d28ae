//! What a plugin can and cannot do, and how policy narrows it.

mod chains;
mod common;
mod manifests;
mod misbehaving;
mod policy;
mod policy_files;
mod routes;

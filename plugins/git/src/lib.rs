//! The git family: SAPGit, and the commands of `adtbox git`.
//!
//! Packages, URLs, logons and dry runs are the host's work. This plugin judges what SAP's answers prove.

mod backend;
mod changes;
mod commands;
mod evidence;
mod gcts;
mod import;
mod tool;

use adtbox_sdk::Plugin;

adtbox_sdk::export! {
    Plugin::new("git", "Work with abapGit and gCTS repositories")
        .tools(&[tool::TOOL, commands::TOOL])
        .settings(&[backend::GCTS_MODE])
        .commands(commands::ALL)
}

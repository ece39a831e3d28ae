//! A new Rust plugin. It carries its own copy of the SDK, so it needs neither our checkout nor a registry of ours.

use std::path::Path;

use adtbox_adt::{Error, Result, code};
use adtbox_runtime::plugin::check_plugin_name;

use super::{SDK_FILES, write_file};
use crate::commands::RESERVED_COMMANDS;

const TEMPLATE: &[(&str, &str)] = &[
    ("Cargo.toml", include_str!("../../../../sdk/templates/rust/Cargo.toml.in")),
    ("src/lib.rs", include_str!("../../../../sdk/templates/rust/src/lib.rs")),
    ("tests.toml", include_str!("../../../../sdk/templates/rust/tests.toml")),
    (".gitignore", include_str!("../../../../sdk/templates/rust/gitignore.in")),
];
/// Cargo keeps the versions that the SDK was tested with, and drops the rest.
const LOCK_FILE: &str = include_str!("../../../../Cargo.lock");
/// A tool's name has at most 64 characters.
const MAX_TOOL_SUFFIX: usize = 64 - "Custom_".len();

pub fn scaffold(folder: &Path) -> Result<()> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let usage = |problem: String| Error::new(code::USAGE_ERROR, problem).with_hint("choose a name such as acme-naming");
    check_plugin_name(&name).map_err(usage)?;
    if RESERVED_COMMANDS.contains(&&*name) {
        return Err(usage(format!("the name `{name}` is reserved for a command of adtbox")));
    }
    if folder.exists() && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(
            Error::new(code::CONFLICT, format!("{} exists already", folder.display())).with_hint("choose another name")
        );
    }
    let tool: String = name.split('-').map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect();
    if tool.len() > MAX_TOOL_SUFFIX {
        return Err(usage(format!("the name `{name}` is too long for its tool, `Custom_{tool}`")));
    }
    for (file, text) in TEMPLATE {
        write_file(&folder.join(file), text.replace("my-plugin", &name).replace("MyPlugin", &tool))?;
    }
    write_file(&folder.join("Cargo.lock"), LOCK_FILE)?;
    SDK_FILES.iter().try_for_each(|(file, text)| write_file(&folder.join("vendor/adtbox").join(file), text))
}

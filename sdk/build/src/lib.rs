//! Builds plugin crates into Wasm components, and gets the Wasm target if it is missing.

mod toolchain;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

pub use toolchain::Toolchain;

const TARGET: &str = "wasm32-unknown-unknown";

/// Cargo passes these to build scripts. They are meant for the host's code, or for clippy.
const HOST_BUILD_VARIABLES: &[&str] = &["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"];

impl Toolchain {
    /// Builds packages of the workspace with its `plugin` profile, and returns their components in order.
    pub fn build(&self, workspace: &Path, packages: &[String], target_dir: &Path) -> Result<Vec<Vec<u8>>, String> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.current_dir(workspace).env("RUSTC", &self.rustc);
        cargo.args(["build", "--locked", "--profile", "plugin", "--target", TARGET, "--target-dir"]).arg(target_dir);
        cargo.args(packages.iter().flat_map(|package| ["--package", package]));
        for variable in HOST_BUILD_VARIABLES {
            cargo.env_remove(variable);
        }
        let built = cargo.output().map_err(|error| format!("cargo cannot be started: {error}"))?;
        if !built.status.success() {
            return Err(format!("the plugins do not compile:\n{}", String::from_utf8_lossy(&built.stderr)));
        }
        let modules = target_dir.join(TARGET).join("plugin");
        packages.iter().map(|package| wrap(&modules.join(format!("{}.wasm", package.replace('-', "_"))))).collect()
    }
}

/// Wraps a core module as a component that imports nothing but our WIT.
fn wrap(module: &Path) -> Result<Vec<u8>, String> {
    let bytes = fs::read(module).map_err(|error| format!("{} cannot be read: {error}", module.display()))?;
    let component = wit_component::ComponentEncoder::default().module(&bytes).and_then(|mut encoder| encoder.encode());
    component.map_err(|error| format!("{} cannot be made a component: {error:#}", module.display()))
}

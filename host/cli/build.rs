//! Builds the built-in plugins and writes the table that embeds them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use adtbox_build::Toolchain;
use sha2::{Digest, Sha256};

/// In the order that their tools and commands are listed.
const FAMILIES: &[&str] = &["read", "write"];
const SOURCES: &[&str] =
    &["wit", "plugins", "sdk/adt/src", "sdk/guest/src", "sdk/macros/src", "Cargo.toml", "Cargo.lock"];
const PREBUILT: &str = "ADTBOX_PREBUILT_PLUGINS";

fn main() -> ExitCode {
    embed().map_or_else(
        |problem| {
            eprintln!("error: {problem}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn embed() -> Result<(), Box<dyn std::error::Error>> {
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let workspace = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    // `target/<profile>/build/<package>/out`: beside the profiles, all of them share one plugin build.
    let work_dir = out_dir.ancestors().nth(4).unwrap_or(&out_dir).join("plugins");
    println!("cargo::rustc-env=ADTBOX_PLUGIN_WORK_DIR={}", work_dir.display());
    println!("cargo::rerun-if-env-changed={PREBUILT}");

    let components = match env::var_os(PREBUILT) {
        Some(folder) => read_prebuilt(Path::new(&folder))?,
        None => build(&workspace, &work_dir)?,
    };
    let mut table = String::from("&[");
    for (family, component) in FAMILIES.iter().zip(components) {
        let file = out_dir.join(format!("{family}.wasm"));
        fs::write(&file, &component)?;
        // Hashed here, so that starting the program need not.
        write!(table, "(include_bytes!({file:?}), \"{:x}\"),", Sha256::digest(&component))?;
    }
    Ok(fs::write(out_dir.join("built_in.rs"), table + "]")?)
}

fn read_prebuilt(folder: &Path) -> Result<Vec<Vec<u8>>, String> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let files = FAMILIES.iter().map(|family| folder.join(format!("{family}.wasm")));
    files.map(|file| fs::read(&file).map_err(|error| format!("{PREBUILT}: {}: {error}", file.display()))).collect()
}

/// Also leaves the components in `work_dir`, for packagers to use as prebuilt ones.
fn build(workspace: &Path, work_dir: &Path) -> Result<Vec<Vec<u8>>, Box<dyn std::error::Error>> {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", workspace.join(source).display());
    }
    let toolchain = Toolchain::ensure(work_dir, |message| println!("cargo::warning={message}"))?;
    let packages: Vec<_> = FAMILIES.iter().map(|family| format!("adtbox-plugin-{family}")).collect();
    let components = toolchain.build(workspace, &packages, work_dir)?;
    for (family, component) in FAMILIES.iter().zip(&components) {
        fs::write(work_dir.join(format!("{family}.wasm")), component)?;
    }
    Ok(components)
}

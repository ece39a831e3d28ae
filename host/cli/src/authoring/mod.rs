//! What a plugin's author needs: a scaffold, a build and a test runner.

mod cases;
mod project;
mod runner;
mod scaffold;

use std::path::Path;
use std::{fs, io};

use adtbox_adt::{Error, Result, code};

pub use project::{Built, Project};
pub use runner::run_cases;
pub use scaffold::scaffold;

/// The SDK's sources and the WIT, by their paths in the repository.
const SDK_FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sdk_files.rs"));

fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
    written.map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::new(code::IO_ERROR, format!("{} cannot be written: {error}", path.display()))
}

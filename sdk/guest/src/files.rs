//! The paths that the user named for a [`crate::Command`]'s `reads` and `writes` arguments.

use crate::Result;
use crate::bindings::adtbox::plugin::files as host;

/// The files in a folder and below it, sorted, or the path itself if it is a file.
/// Hidden files and links are left out.
pub fn list(path: &str) -> Result<Vec<String>> {
    Ok(host::list(path)?)
}

/// At most 32 MiB. `-` is the standard input.
pub fn read(path: &str) -> Result<Vec<u8>> {
    Ok(host::read(path)?)
}

/// Replaces the file at once or not at all. Within a folder, the file must exist.
pub fn write(path: &str, content: impl AsRef<[u8]>) -> Result<()> {
    Ok(host::write(path, content.as_ref())?)
}

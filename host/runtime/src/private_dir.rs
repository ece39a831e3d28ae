//! A cache folder that only this user can write to.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) struct PrivateDir(PathBuf);

impl PrivateDir {
    /// Creates the folder if need be. Fails if somebody else could have put files in it.
    pub fn open(path: PathBuf) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path)?;
        require_private(&fs::metadata(&path)?)?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn file(&self, name: &str) -> io::Result<fs::File> {
        let file = fs::File::open(self.0.join(name))?;
        require_private(&file.metadata()?)?;
        Ok(file)
    }

    /// A reader sees the old file or the new one, never a part.
    pub fn write(&self, name: &str, content: &[u8]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(content)?;
        file.persist(self.0.join(name))?;
        Ok(())
    }
}

#[cfg(unix)]
fn require_private(metadata: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    #[allow(unsafe_code, reason = "geteuid takes nothing and cannot fail")]
    let user = unsafe { libc::geteuid() };
    if metadata.uid() == user && metadata.mode() & 0o022 == 0 {
        Ok(())
    } else {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "other users can write to it"))
    }
}

/// On Windows the folder inherits the access list of the user's profile.
#[cfg(not(unix))]
fn require_private(_: &fs::Metadata) -> io::Result<()> {
    Ok(())
}

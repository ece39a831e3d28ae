//! Installed plugins: `installed.json`, and beside it each component under its digest.
//!
//! The index is replaced in one step after the component is on disk, so an interrupted change leaves
//! the previous state. It repeats each manifest, so that listing tools opens no component.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use adtbox_adt::{Error, Result, code};
use adtbox_manifest::Manifest;
use serde::{Deserialize, Serialize};

use super::{Candidate, Code, Grant, Origin, Plugin, check_third_party, unloadable};
use crate::private_dir::PrivateDir;

const INDEX: &str = "installed.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The grant holds for this file alone.
    pub digest: String,
    /// Where `plugin update` looks.
    pub source: String,
    pub enabled: bool,
    pub grant: Grant,
    /// The public key that every update must be signed by.
    pub key: Option<String>,
    pub signature: Option<String>,
    /// The text of the component's manifest section.
    pub manifest: String,
}

/// By the plugin's name.
pub type Records = BTreeMap<String, Record>;

#[derive(Serialize, Deserialize)]
struct Index<T> {
    version: u32,
    plugins: T,
}

#[derive(Clone)]
pub struct Store(PathBuf);

impl Store {
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    pub fn index_path(&self) -> PathBuf {
        self.0.join(INDEX)
    }

    pub fn records(&self) -> Result<Records> {
        let path = self.index_path();
        let unreadable =
            |problem: String| Error::config(format!("the list of installed plugins, {}, {problem}", path.display()));
        if !path.exists() {
            return Ok(Records::new());
        }
        let read = PrivateDir::open(self.0.clone()).and_then(|folder| io::read_to_string(folder.file(INDEX)?));
        let text = read.map_err(|error| unreadable(format!("cannot be used: {error}")))?;
        match serde_json::from_str(&text) {
            Ok(Index { version: FORMAT_VERSION, plugins }) => Ok(plugins),
            parsed => Err(match serde_json::from_str::<Index<serde::de::IgnoredAny>>(&text) {
                Ok(Index { version, .. }) if version != FORMAT_VERSION => {
                    unreadable(format!("has version {version}")).with_hint("a newer adtbox wrote it; use that one")
                }
                _ => unreadable(format!(
                    "is damaged: {}",
                    parsed.err().map(|error| error.to_string()).unwrap_or_default()
                ))
                .with_hint("repair it, or remove it and install the plugins again"),
            }),
        }
    }

    pub fn plugin(&self, name: &str, record: Record) -> Result<Plugin> {
        let Record { digest, source, enabled, grant, signature, manifest, .. } = record;
        let manifest =
            Manifest::parse(manifest.as_bytes()).and_then(|manifest| check_third_party(&manifest).map(|()| manifest));
        let manifest = manifest.map_err(|problem| unloadable(&format!("`{name}`"), &problem))?;
        let code = Code::Stored(self.0.join(file_name(&digest)));
        Ok(Plugin { enabled, ..Plugin::new(manifest, Origin::Installed(source), digest, grant, signature, code)? })
    }

    /// Changes the records, with no other process doing so meanwhile. `added` is stored first.
    pub fn edit(&self, added: Option<&Candidate>, change: impl FnOnce(&mut Records) -> Result<()>) -> Result<()> {
        let unwritable =
            |error: io::Error| Error::new(code::IO_ERROR, format!("{} cannot be written: {error}", self.0.display()));
        let folder = PrivateDir::open(self.0.clone()).map_err(unwritable)?;
        let lock = File::create(self.0.join("lock")).map_err(unwritable)?;
        lock.lock().map_err(unwritable)?;

        let before = self.records()?;
        let mut after = before.clone();
        change(&mut after)?;
        if let Some(candidate) = added {
            folder.write(&file_name(&candidate.digest), &candidate.bytes).map_err(unwritable)?;
        }
        let index =
            serde_json::to_vec_pretty(&Index { version: FORMAT_VERSION, plugins: &after }).map_err(io::Error::from);
        index.and_then(|index| folder.write(INDEX, &index)).map_err(unwritable)?;

        // A file goes one change later than its record, since a running server may yet call it.
        let kept: Vec<_> = before.values().chain(after.values()).map(|record| file_name(&record.digest)).collect();
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with(".tmp") || name.ends_with(".wasm") && !kept.contains(&name) {
                _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }
}

fn file_name(digest: &str) -> String {
    format!("{digest}.wasm")
}

//! Where plugins and organization policy come from.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use adtbox_adt::{Error, Result};
use adtbox_policy::Organization;
use adtbox_runtime::audit::{Audit, Level};
use adtbox_runtime::plugin::{Embedded, Store};
use adtbox_runtime::{Dispatcher, Plugin, Registry};

use crate::commands::RESERVED_COMMANDS;
use crate::settings::{self, table};

include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

const WATCH_INTERVAL: Duration = Duration::from_millis(500);

/// These are read before the command line is, because plugins declare commands.
#[derive(Clone, Default)]
pub struct Sources {
    organization: Arc<Organization>,
    store: Option<Store>,
    named: Vec<PathBuf>,
    /// ARC-1's `*.tool.json` files. They declare no command, so any setting may name them.
    pub manifests: Vec<PathBuf>,
}

pub struct Loaded {
    pub registry: Registry,
    /// Installed plugins that cannot be used. They must not keep the others from running.
    pub skipped: Vec<Error>,
}

impl Sources {
    pub fn from_environment() -> Result<Self> {
        let files = [policy_files(&system_folder())?, settings::paths_in_environment(&table::POLICY)];
        let mut organization = Organization::default();
        for file in files
            .concat()
            .into_iter()
            .chain(user_folder().as_deref().map(policy_files).transpose()?.unwrap_or_default())
        {
            let text = settings::read_text(&file).map_err(|problem| Error::config(format!("the policy {problem}")))?;
            organization.add(&file.display().to_string(), &text)?;
        }
        let (store, named) = (store().ok(), settings::paths_in_environment(&table::PLUGINS));
        Ok(Self { organization: Arc::new(organization), store, named, manifests: Vec::new() })
    }

    pub fn load(&self) -> Result<Loaded> {
        let mut registry = Registry::new(self.organization.clone(), RESERVED_COMMANDS);
        FAMILIES.iter().try_for_each(|embedded| registry.add(Plugin::built_in(*embedded)?))?;
        // Before the installed ones, so that an author's build stands in for its installed release.
        self.named.iter().try_for_each(|path| registry.add(Plugin::named(path)?))?;
        let mut skipped = Vec::new();
        if let Some(store) = &self.store {
            for (name, record) in store.records()? {
                skipped.extend(store.plugin(&name, record).and_then(|plugin| registry.add(plugin)).err());
            }
        }
        add_manifests(&mut registry, &self.manifests)?;
        Ok(Loaded { registry, skipped })
    }

    /// Gives the dispatcher new plugins whenever one is installed, removed or rebuilt. It never returns.
    pub async fn keep_current(self, dispatcher: Arc<Dispatcher>, audit: Audit, mut seen: Vec<Stamp>) {
        loop {
            tokio::time::sleep(WATCH_INTERVAL).await;
            let now = self.stamps();
            if std::mem::replace(&mut seen, now) == seen {
                continue;
            }
            match self.load() {
                Ok(Loaded { registry, skipped }) => {
                    skipped.iter().for_each(|error| audit.remark(Level::Warn, &error.message));
                    dispatcher.replace_registry(registry);
                }
                Err(error) => audit.remark(Level::Warn, &format!("the plugins stay as they were: {error}")),
            }
        }
    }

    pub fn stamps(&self) -> Vec<Stamp> {
        self.store.iter().map(Store::index_path).chain(self.named.iter().cloned()).map(|path| stamp(&path)).collect()
    }
}

/// It changes when the file does.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub fn add_manifests(registry: &mut Registry, files: &[PathBuf]) -> Result<()> {
    files.iter().try_for_each(|path| registry.add(Plugin::arc1(path, MANIFEST_INTERPRETER)?))
}

pub fn store() -> Result<Store> {
    Ok(Store::at(settings::data_dir()?.join("plugins")))
}

/// No setting moves it, or a user could step out from under it.
pub fn system_folder() -> PathBuf {
    if cfg!(windows) { r"C:\ProgramData\adtbox" } else { "/etc/adtbox" }.into()
}

/// `policy.toml`, then `policy.d/*.toml`. A file that may be there but cannot be seen stops the start.
fn policy_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = |folder: &Path| match fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
    {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(Vec::<PathBuf>::new())
        }
        listed => listed
            .map_err(|error| Error::config(format!("the policy folder {} cannot be read: {error}", folder.display()))),
    };
    let mut files = list(folder)?;
    files.retain(|file| file.file_name().is_some_and(|name| name.eq_ignore_ascii_case("policy.toml")));
    let mut further = list(&folder.join("policy.d"))?;
    further.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")));
    further.sort();
    Ok([files, further].concat())
}

pub fn user_folder() -> Option<PathBuf> {
    dirs::config_dir().map(|folder| folder.join("adtbox"))
}

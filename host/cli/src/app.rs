//! Puts the parts together for a command.

use std::path::Path;
use std::sync::Arc;

use adtbox_adt::Result;
use adtbox_runtime::audit::{Audit, Level};
use adtbox_runtime::{Dispatcher, Plugin, Registry, RuntimeSettings};
use adtbox_sim::Simulator;

use crate::commands::{self, demo};
use crate::grammar::CommandLine;
use crate::log::Log;
use crate::settings::{Settings, table};

/// Each built-in component with its digest, from the build script.
const BUILT_IN: &[(&[u8], &str)] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

/// This comes before the command line is read, because plugins declare commands.
pub fn load_plugins() -> Result<Registry> {
    let named = std::env::var(table::PLUGINS.name).unwrap_or_default();
    let files =
        named.split(',').map(str::trim).filter(|path| !path.is_empty()).map(|path| Plugin::from_file(Path::new(path)));
    let built_in = BUILT_IN.iter().map(|(component, digest)| Plugin::built_in(component, digest));
    Registry::new(built_in.chain(files).collect::<Result<_>>()?, commands::HOST_COMMANDS)
}

pub struct App {
    pub registry: Registry,
    pub line: CommandLine,
}

/// What a command needs the dispatcher for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Listing,
    Calling,
    Serving,
}

pub struct Running {
    pub dispatcher: Arc<Dispatcher>,
    pub audit: Audit,
    /// Serves for as long as this is kept.
    _demo: Option<Simulator>,
}

impl App {
    pub fn new(registry: Registry, line: CommandLine) -> Self {
        Self { registry, line }
    }

    pub fn settings(&self) -> Result<Settings> {
        Settings::load(&self.line)
    }

    pub fn start(self, settings: &Settings, purpose: Purpose) -> Result<Running> {
        let audit = Audit::new(Arc::new(Log::new(settings, purpose == Purpose::Serving)?));
        let policy = settings.policy(&self.registry)?;
        let demo = (self.line.demo && purpose != Purpose::Listing).then(|| demo::start(settings)).transpose()?;
        let connection = match (&demo, purpose) {
            (_, Purpose::Listing) => None,
            (Some(demo), _) => Some(settings.demo_connection(&demo.url())?),
            (None, _) => settings.connection()?,
        };
        let cache_dir = settings.cache_dir();
        let runtime = RuntimeSettings {
            connection,
            system_type: settings.system_type()?,
            ceiling: policy.ceiling(),
            denied: policy.denied,
            limits: settings.limits()?,
            compiled_dir: cache_dir.as_ref().map(|folder| folder.join("compiled")),
            // The demo has another port each time.
            facts_dir: cache_dir.filter(|_| demo.is_none()).map(|folder| folder.join("systems")),
        };
        settings.warnings().iter().for_each(|warning| audit.remark(Level::Warn, warning));
        Ok(Running { dispatcher: Dispatcher::new(self.registry, runtime, audit.clone()), audit, _demo: demo })
    }
}

//! Runs one call in a fresh instance that has nothing but the capabilities.

mod compile_cache;
mod memory;
mod ticker;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use adtbox_adt::{Error, Result, code};
use adtbox_manifest::Arguments;
use wasmtime::component::{HasSelf, Linker, ResourceTable};
use wasmtime::{Config, Engine, Store, Trap, UpdateDeadline};

use self::memory::Memory;
use self::ticker::Ticker;
use crate::call::{Call, limit_exceeded};
use crate::capability::bindings;
use crate::{Outcome, Plugin};

/// A compiled and linked plugin.
pub(crate) type Prepared = bindings::PluginPre<Guest>;

/// The host's side of one instance.
pub(crate) struct Guest {
    pub call: Arc<Call>,
    pub plugin: Arc<Plugin>,
    pub resources: ResourceTable,
    pub memory: Memory,
    pub log_lines: usize,
}

pub(crate) struct Sandbox {
    cache_dir: Option<PathBuf>,
    /// Made on the first call, so that listing tools costs nothing.
    machinery: OnceLock<Result<Machinery>>,
}

struct Machinery {
    engine: Engine,
    linker: Linker<Guest>,
    ticker: Ticker,
}

impl Machinery {
    fn new() -> wasmtime::Result<Self> {
        let engine = Engine::new(Config::new().epoch_interruption(true))?;
        let mut linker = Linker::new(&engine);
        bindings::Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |guest| guest)?;
        Ok(Self { ticker: Ticker::start(&engine)?, engine, linker })
    }
}

impl Sandbox {
    pub fn new(cache_dir: Option<PathBuf>) -> Self {
        Self { cache_dir, machinery: OnceLock::new() }
    }

    /// Dropping the future stops the plugin, even in an endless loop.
    pub async fn run(
        &self,
        plugin: &Arc<Plugin>,
        call: Arc<Call>,
        tool: &str,
        arguments: &Arguments,
    ) -> Result<Outcome> {
        let failed = |what: &str, error| failure(plugin, what, &error);
        let machinery =
            self.machinery.get_or_init(|| Machinery::new().map_err(|error| failed("has no sandbox", error)));
        let machinery = machinery.as_ref().map_err(Error::clone)?;
        let prepared = plugin.prepared.get_or_try_init(|| self.prepare(machinery, plugin, &call)).await;
        let prepared = prepared.map_err(|error| failed("cannot be loaded", error))?;

        let limits = call.scope.limits;
        let memory = Memory::new(limits.memory_bytes);
        let guest = Guest { call, plugin: plugin.clone(), resources: ResourceTable::new(), memory, log_lines: 0 };
        let mut store = Store::new(&machinery.engine, guest);
        store.limiter(|guest| &mut guest.memory);
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|_| Ok(UpdateDeadline::YieldCustom(1, Box::pin(tokio::task::yield_now()))));
        let _ticking = machinery.ticker.keep_ticking();

        let arguments = serde_json::to_string(arguments).unwrap_or_default();
        let instance =
            prepared.instantiate_async(&mut store).await.map_err(|error| failed("cannot be started", error))?;
        match instance.call_call(&mut store, tool, &arguments).await.map_err(|error| failed("crashed", error))? {
            Ok(output) => accept_output(plugin, output, limits.output_bytes),
            Err(error) => Err(accept_error(error)),
        }
    }

    async fn prepare(&self, machinery: &Machinery, plugin: &Arc<Plugin>, call: &Call) -> wasmtime::Result<Prepared> {
        let (engine, plugin, audit) = (machinery.engine.clone(), plugin.clone(), call.scope.audit.clone());
        let cache_dir = self.cache_dir.clone();
        let load = move || compile_cache::load_or_compile(&engine, &plugin, cache_dir, &audit);
        Prepared::new(machinery.linker.instantiate_pre(&tokio::task::spawn_blocking(load).await??)?)
    }
}

fn failure(plugin: &Plugin, what: &str, error: &wasmtime::Error) -> Error {
    // The host's own reason for stopping the plugin.
    if let Some(own) = error.downcast_ref::<Error>() {
        return own.clone();
    }
    let cause = error.downcast_ref::<Trap>().map_or_else(|| format!("{error:#}"), Trap::to_string);
    Error::new(code::PLUGIN_FAILED, format!("plugin `{}` {what}: {cause:.600}", plugin.manifest.name))
        .with_hint("this is a fault of the plugin; the log may have its own message")
}

fn accept_output(plugin: &Plugin, output: bindings::Output, limit: usize) -> Result<Outcome> {
    let bindings::Output { text, data, notes } = output;
    // The data repeats the text, so each has the whole limit.
    let text_bytes: usize = text.iter().chain(&notes).map(|block| block.len() + 1).sum();
    if text_bytes.max(data.as_ref().map_or(0, String::len)) > limit {
        return Err(limit_exceeded(&format!("gave more than {limit} bytes of output"), "ADTBOX_MAX_OUTPUT_BYTES"));
    }
    let data = data.as_deref().map(serde_json::from_str).transpose().map_err(|error| {
        Error::new(
            code::PLUGIN_FAILED,
            format!("plugin `{}` gave data that is no JSON object: {error}", plugin.manifest.name),
        )
    })?;
    Ok(Outcome { text, data, notes, incomplete: false })
}

fn accept_error(bindings::Error { code, message, hint }: bindings::Error) -> Error {
    let is_code = (1..=64).contains(&code.len())
        && code.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    Error {
        code: if is_code { code.into() } else { code::PLUGIN_FAILED.into() },
        message: format!("{message:.60000}"),
        hint: hint.map(|hint| format!("{hint:.2000}")),
    }
}

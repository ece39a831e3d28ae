//! The one entry for every call, from whichever front end.

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use adtbox_adt::{Error, Result, code};
use adtbox_manifest::{Action, Arguments, DRY_RUN, Tool, drop_blanks};
use adtbox_policy::{Authority, DenyList, Layer};
use adtbox_sap::{ConnectionSettings, locked};
use futures_util::FutureExt;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::audit::{Audit, Event, Level};
use crate::call::{Call, Scope};
use crate::listing::dry_run_schema;
use crate::registry::effects_of;
use crate::sandbox::Sandbox;
use crate::system::System;
use crate::{Limits, ListedTool, Outcome, ProgressSink, Registry, SystemType};

pub struct RuntimeSettings {
    /// Without one, tools can be listed, and calls fail when they first need SAP.
    pub connection: Option<ConnectionSettings>,
    pub system_type: SystemType,
    /// The switches and allowlists of whoever runs adtbox.
    pub ceiling: Layer,
    pub denied: DenyList,
    pub limits: Limits,
    pub compiled_dir: Option<PathBuf>,
    pub facts_dir: Option<PathBuf>,
}

#[derive(Default)]
pub struct Invocation {
    pub tool: String,
    pub arguments: Arguments,
    /// An authenticated caller's scopes. Callers on stdio and the command line have only the ceiling.
    pub caller: Option<Layer>,
    pub cancel: CancellationToken,
    pub progress: Option<ProgressSink>,
}

pub struct Dispatcher {
    registry: Registry,
    sandbox: Sandbox,
    system: Option<Arc<System>>,
    pub(crate) ceiling: Layer,
    denied: DenyList,
    limits: Limits,
    audit: Audit,
    calls: AtomicU64,
    running: TaskTracker,
    stopping: CancellationToken,
}

impl Dispatcher {
    pub fn new(registry: Registry, settings: RuntimeSettings, audit: Audit) -> Arc<Self> {
        let RuntimeSettings { connection, system_type, ceiling, denied, limits, compiled_dir, facts_dir } = settings;
        Arc::new(Self {
            registry,
            sandbox: Sandbox::new(compiled_dir),
            system: connection.map(|connection| Arc::new(System::new(connection, system_type, facts_dir))),
            ceiling,
            denied,
            limits,
            audit,
            calls: AtomicU64::new(0),
            running: TaskTracker::new(),
            stopping: CancellationToken::new(),
        })
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The tools and actions that this caller may use. A hidden one can still be called, and meets its gate.
    pub fn listed_tools(&self, caller: Option<&Layer>) -> Vec<ListedTool> {
        let authority = Authority::new(self.ceiling.clone()).narrowed(caller.cloned());
        let usable = self.registry.tools().filter_map(|(_, tool)| {
            tool.retaining(|action, name| {
                authority.check_effects(effects_of(action)).is_ok() && self.denied.check(&tool.name, name).is_ok()
            })
        });
        usable.map(|tool| ListedTool::of(&tool)).collect()
    }

    /// Reads the certificate and cookie files now, so that a bad one stops a server's start.
    pub fn prepare_connection(&self) -> Result<()> {
        self.system.iter().try_for_each(|system| system.connection.prepare())
    }

    /// Tries the shared credentials once. If SAP rejects them, calls fail without reaching it.
    pub async fn check_credentials(&self) -> Result<()> {
        self.new_scope(None).system()?.connection.check_credentials(&self.audit).await
    }

    /// The call runs as a task of its own, so its locks are released even if this future is dropped.
    pub async fn call(self: &Arc<Self>, invocation: Invocation) -> Result<Outcome> {
        let dispatcher = self.clone();
        let task = self.running.spawn(async move { dispatcher.audited(invocation).await });
        task.await.unwrap_or_else(|_| Err(host_fault()))
    }

    /// Interrupts every call, and returns when their locks are released.
    pub async fn shut_down(&self) {
        self.stopping.cancel();
        self.running.close();
        self.running.wait().await;
    }

    async fn audited(&self, mut invocation: Invocation) -> Result<Outcome> {
        let scope = self.new_scope(invocation.progress.take());
        let name = format!("{:.80}", invocation.tool);
        let (tool, started) = (name.as_str(), Instant::now());
        let plugin_name = self.registry.tool(tool).ok().map(|(plugin, _)| plugin.manifest.name.as_str());
        drop_blanks(&mut invocation.arguments);
        scope.audit.emit(Level::Info, &Event::ToolCallStart { tool, plugin_name, args: &invocation.arguments });

        let cancel = invocation.cancel.clone();
        let result = self.supervise(&scope, &cancel, self.dispatch(&scope, invocation)).await;

        let error = result.as_ref().err();
        let end = Event::ToolCallEnd {
            tool,
            plugin_name,
            duration_ms: started.elapsed().as_millis(),
            status: if error.is_some() { "error" } else { "success" },
            error_class: error.map(|error| &*error.code),
            error_message: error.map(|error| error.message.as_str()),
            result_size: result.as_ref().ok().map(Outcome::text_size),
        };
        scope.audit.emit(if error.is_some() { Level::Error } else { Level::Info }, &end);
        result
    }

    pub(crate) fn new_scope(&self, progress: Option<ProgressSink>) -> Arc<Scope> {
        let audit = self.audit.for_request(self.calls.fetch_add(1, Ordering::Relaxed) + 1);
        Arc::new(Scope::new(self.system.clone(), audit, self.limits, progress))
    }

    /// Bounds the work in time, and releases its locks however it ends.
    pub(crate) async fn supervise<T>(
        &self,
        scope: &Arc<Scope>,
        cancel: &CancellationToken,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let deadline = self.limits.deadline;
        let result = tokio::select! {
            biased;
            () = cancel.cancelled() => Err(Error::new(code::INTERRUPTED, "the call was interrupted")),
            () = self.stopping.cancelled() => Err(Error::new(code::INTERRUPTED, "the call was interrupted, because adtbox is stopping")),
            () = tokio::time::sleep(deadline) => Err(
                Error::new(code::TIMEOUT, format!("the call did not finish within {} s", deadline.as_secs()))
                    .with_hint("ask for less, or raise ADTBOX_CALL_TIMEOUT"),
            ),
            result = AssertUnwindSafe(work).catch_unwind() => result.unwrap_or_else(|_| Err(host_fault())),
        };
        scope.release_all().await;
        scope.ledger.settle(result)
    }

    async fn dispatch(&self, scope: &Arc<Scope>, invocation: Invocation) -> Result<Outcome> {
        let Invocation { tool, mut arguments, caller, .. } = invocation;
        let (plugin, tool) = self.registry.tool(&tool)?;
        let dry_run = arguments.shift_remove(DRY_RUN).map(|value| dry_run_schema().conform(DRY_RUN, value)).transpose();
        let (action, name, arguments) = scope.gated(&tool.name, self.admit(tool, arguments, caller.as_ref()))?;
        let (operation, effects) = (format!("{}.{name}", tool.name), effects_of(action));

        let own_layers = [Layer::grant(&plugin.manifest.name, plugin.grant), Layer::action(&operation, effects)];
        let mut authority = Authority::new(self.ceiling.clone()).narrowed(caller).narrowed(own_layers);
        scope.gated(&operation, authority.check_effects(effects))?;
        let is_preview = dry_run?.is_some_and(|value| value == true) && effects.mutates();
        if is_preview {
            authority = authority.for_dry_run();
        }
        let call = Arc::new(Call::new(scope.clone(), authority, operation));
        let result = self.sandbox.run(plugin, call, &tool.name, &arguments).await;

        // The plugin's own words would describe a change that did not happen.
        let preview = locked(&scope.preview);
        if is_preview && (result.is_ok() || preview.has_stopped()) { Ok(preview.outcome()) } else { result }
    }

    /// The checks that need no plugin, in the order that callers rely on: scope, deny list, schema.
    fn admit<'a>(
        &self,
        tool: &'a Tool,
        arguments: Arguments,
        caller: Option<&Layer>,
    ) -> Result<(&'a Action, &'a str, Arguments)> {
        let (action, name) = tool.select(&arguments).map_err(|error| self.refusal_of_whole(tool).unwrap_or(error))?;
        caller.iter().try_for_each(|caller| caller.check_effects(effects_of(action)))?;
        self.denied.check(&tool.name, name)?;
        Ok((action, name, tool.conform(action, name, arguments)?))
    }

    /// If the switches allow none of a tool's actions, that matters more than which one was meant.
    fn refusal_of_whole(&self, tool: &Tool) -> Option<Error> {
        let refusals = tool.actions.iter().map(|action| self.ceiling.check_effects(effects_of(action)).err());
        refusals.collect::<Option<Vec<_>>>()?.into_iter().next()
    }
}

fn host_fault() -> Error {
    Error::new(code::PLUGIN_FAILED, "adtbox itself failed during the call")
        .with_hint("please report this, with the lines on stderr")
}

//! One running call: its authority, its budget, and the only way from there to SAP.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use adtbox_adt::reply::Metadata;
use adtbox_adt::{Error, ObjectRef, Request, Response, Result, code};
use adtbox_policy::{Approved, Authority, Classified, Sender, classify};
use adtbox_sap::Connection;

use crate::audit::{Audit, Event, Level};
use crate::changes::Preview;
use crate::ledger::Ledger;
use crate::locks::Locks;
use crate::system::System;

/// The bounds of each call.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Wall-clock time, including every wait for SAP.
    pub deadline: Duration,
    pub memory_bytes: usize,
    pub requests: usize,
    pub output_bytes: usize,
}

#[derive(Debug)]
pub struct Progress {
    pub done: u64,
    pub total: Option<u64>,
    pub message: String,
}

pub type ProgressSink = Arc<dyn Fn(Progress) + Send + Sync>;

/// What outlives the plugin's instance, so that a trap or a cancellation cannot lose it.
pub(crate) struct Scope {
    pub system: Option<Arc<System>>,
    pub audit: Audit,
    pub limits: Limits,
    pub progress: Option<ProgressSink>,
    pub locks: Locks,
    pub ledger: Ledger,
    pub preview: Mutex<Preview>,
    requests: AtomicUsize,
}

impl Scope {
    pub fn new(system: Option<Arc<System>>, audit: Audit, limits: Limits, progress: Option<ProgressSink>) -> Self {
        let (locks, ledger, preview, requests) = Default::default();
        Self { system, audit, limits, progress, locks, ledger, preview, requests }
    }

    pub fn system(&self) -> Result<&System> {
        self.system.as_deref().ok_or_else(|| {
            Error::config("SAP_URL is not set").with_hint(
                "set SAP_URL, SAP_CLIENT, SAP_USER and SAP_PASSWORD in the environment or in .env, or try --demo",
            )
        })
    }

    /// Refused requests count too, so that a plugin cannot flood the log instead.
    pub fn count_request(&self) -> Result<()> {
        self.requests.fetch_add(1, Ordering::Relaxed);
        self.check_request_count()
    }

    pub fn check_request_count(&self) -> Result<()> {
        if self.requests.load(Ordering::Relaxed) <= self.limits.requests {
            return Ok(());
        }
        Err(limit_exceeded(&format!("made more than {} requests", self.limits.requests), "ADTBOX_MAX_REQUESTS"))
    }

    pub fn report_progress(&self, done: u64, total: Option<u64>, message: &str) {
        if let Some(sink) = &self.progress {
            sink(Progress { done, total, message: format!("{message:.200}") });
        }
    }

    /// Logs a refusal on its way to the caller.
    pub fn gated<T>(&self, operation: &str, decision: Result<T>) -> Result<T> {
        decision.inspect_err(|error| {
            self.audit.emit(Level::Warn, &Event::SafetyBlocked { operation, reason: &error.message })
        })
    }
}

pub(crate) fn limit_exceeded(what: &str, setting: &str) -> Error {
    Error::new(code::LIMIT_EXCEEDED, format!("the call {what}")).with_hint(format!("ask for less, or raise {setting}"))
}

pub(crate) struct Call {
    pub scope: Arc<Scope>,
    pub authority: Authority,
    /// `Tool.action`, for the log.
    pub operation: String,
    pub objects: Mutex<HashMap<ObjectRef, Metadata>>,
}

impl Call {
    pub fn new(scope: Arc<Scope>, authority: Authority, operation: String) -> Self {
        Self { scope, authority, operation, objects: Mutex::default() }
    }

    pub fn system(&self) -> Result<&System> {
        self.scope.system()
    }

    pub fn connection(&self) -> Result<&Connection> {
        Ok(&self.system()?.connection)
    }

    pub fn gated<T>(&self, decision: Result<T>) -> Result<T> {
        self.scope.gated(&self.operation, decision)
    }

    /// A plugin's own request.
    pub async fn read(&self, request: Request) -> Result<Response> {
        self.send_read(request, Sender::Plugin).await
    }

    /// A read that the host needs in order to police or carry out a change.
    pub async fn look_up(&self, request: Request) -> Result<Response> {
        self.send_read(request, Sender::Host).await
    }

    /// With no placements given, the gate refuses anything that has a target.
    async fn send_read(&self, request: Request, sender: Sender) -> Result<Response> {
        let approved = self.gated(self.authority.approve(self.classify(request, sender)?, &HashMap::new()))?;
        self.send(&approved).await
    }

    /// Takes a change that the host has built through the gate, finding the package of each target.
    pub async fn approve_change(&self, request: Request) -> Result<Approved> {
        let classified = self.classify(request, Sender::Host)?;
        let mut placements = HashMap::new();
        for target in classified.targets() {
            placements.insert(target.clone(), self.place(target).await?);
        }
        self.gated(self.authority.approve(classified, &placements))
    }

    pub async fn send(&self, approved: &Approved) -> Result<Response> {
        self.connection()?.send(approved, &self.scope.audit).await
    }

    fn classify(&self, request: Request, sender: Sender) -> Result<Classified> {
        self.scope.count_request()?;
        self.gated(classify(request, sender))
    }
}

//! A strict, stateful stand-in for an SAP system's ADT service, on loopback.
//!
//! It depends on no other adtbox crate, so that it stays independent evidence, and it runs no
//! ABAP. `server` logs a request and applies faults, `system` logs the caller on, `routes` picks
//! one of the `endpoints`, and those work on the `repository`.

mod demo;
mod endpoints;
mod fault;
mod http;
mod kinds;
mod locks;
mod log;
mod options;
mod refusal;
mod repository;
mod routes;
mod server;
mod session;
mod store;
mod syntax;
mod system;
mod xml;

use std::io;
use std::net::SocketAddr;

pub use endpoints::data::DataSource;
pub use endpoints::git::GIT_TOKEN;
pub use endpoints::transports::ReleaseScript;
pub use fault::{Fault, FaultAction};
pub use log::LoggedRequest;
pub use options::{Options, Profile, Quirks, UnknownProfile};
pub use repository::Version;

use repository::{Key, Repository, Revision};
use server::Server;
use system::System;

pub const SYSTEM_ID: &str = "DEV";
pub const CLIENT: &str = "001";
pub const USER: &str = "DEVELOPER";
/// A second user, with the same password.
pub const COLLEAGUE: &str = "COLLEAGUE";
pub const PASSWORD: &str = "demo-password";

/// A running simulator. It stops when dropped.
///
/// Objects are named by kind (`PROG`, `INCL`, `CLAS`, `INTF`, `FUGR`, `FUNC`, `DDLS`, `DCLS`,
/// `DDLX`, `BDEF`, `SRVD`, `TABL`) and name. The methods that take one are meant for tests and
/// panic if the state file has become unusable.
pub struct Simulator {
    server: Server,
}

impl Simulator {
    pub fn start(options: Options) -> io::Result<Simulator> {
        let (port, latency) = (options.port, options.latency);
        let server = Server::start(System::new(options)?, port, latency)?;
        Ok(Simulator { server })
    }

    /// The base URL, without a trailing slash.
    pub fn url(&self) -> String {
        format!("http://{}", self.address())
    }

    pub fn address(&self) -> SocketAddr {
        self.server.address
    }

    /// The most recent requests in order of arrival. One not yet answered has no status.
    pub fn requests(&self) -> Vec<LoggedRequest> {
        self.server.shared.log().entries()
    }

    /// The requests that tried to change something, whatever the answer. A POST counts unless
    /// the simulator knows that endpoint to be read-only.
    pub fn mutations(&self) -> Vec<LoggedRequest> {
        let mut requests = self.requests();
        requests.retain(|request| routes::is_mutation(&request.method, &request.path));
        requests.retain(|request| !endpoints::manage::only_asks(request));
        requests
    }

    /// Empties the log and starts measuring the peak concurrency afresh.
    pub fn clear_requests(&self) {
        self.server.shared.log().clear();
    }

    /// The most requests that were in progress at one time.
    pub fn peak_concurrency(&self) -> usize {
        self.server.shared.log().peak_concurrency()
    }

    /// The names of the locked objects.
    pub fn locks(&self) -> Vec<String> {
        self.server.shared.system().sessions.locks.names()
    }

    /// How often a user name and password were refused, in total.
    pub fn failed_logons(&self) -> usize {
        self.server.shared.system().sessions.failed_logons
    }

    /// One version of a part such as `main` or `testclasses`, with LF line ends. There is no
    /// inactive version without a draft, and no active one before the first activation.
    pub fn source(&self, kind: &str, name: &str, part: &str, version: Version) -> Option<String> {
        self.with_repository(|repository| {
            let part = repository.objects.get(&Key::new(kind, name))?.parts.get(part)?;
            part.version(version).map(|revision| revision.text.clone())
        })
    }

    /// Whether an object exists. The kind `DEVC` asks for a package.
    pub fn exists(&self, kind: &str, name: &str) -> bool {
        self.with_repository(|repository| match kind {
            kinds::PACKAGE_KIND => repository.packages.contains_key(&name.to_uppercase()),
            _ => repository.objects.contains_key(&Key::new(kind, name)),
        })
    }

    /// The package that an object lies in.
    pub fn package_of(&self, kind: &str, name: &str) -> Option<String> {
        self.with_repository(|repository| Some(repository.objects.get(&Key::new(kind, name))?.package.clone()))
    }

    /// Stores source as [`USER`], adding the part if need be.
    ///
    /// # Panics
    /// If the object does not exist.
    pub fn set_source(&self, kind: &str, name: &str, part: &str, version: Version, text: &str) {
        let stored = self.with_repository(|repository| {
            let object = repository.objects.get_mut(&Key::new(kind, name))?;
            let part = object.parts.entry(part.to_owned()).or_default();
            part.set(version, Revision::now(text, USER));
            Some(())
        });
        assert!(stored.is_some(), "the simulator has no {kind} {name}");
    }

    /// Says what happens when this request or task is released.
    pub fn script_release(&self, number: &str, script: ReleaseScript) {
        self.server.shared.system().states.transports.scripts.insert(number.to_owned(), script);
    }

    /// Adds a request of [`USER`] whose one task holds these objects, and gives the numbers of both.
    pub fn add_request(&self, description: &str, objects: &[(&str, &str)]) -> [String; 2] {
        self.with_repository(|repository| {
            let mut request = repository.add_request(description, USER, endpoints::transports::TARGET);
            request.tasks[0].objects.extend(objects.iter().map(|(kind, name)| Key::new(kind, name)));
            let numbers = [request.number.clone(), request.tasks[0].number.clone()];
            repository.requests.insert(request.number.clone(), request);
            numbers
        })
    }

    /// Locks an object from an editor that stays open, even through [`Self::expire_sessions`].
    pub fn lock_as(&self, user: &str, kind: &str, name: &str) {
        let mut system = self.server.shared.system();
        system.sessions.locks.hold(Key::new(kind, name), user);
    }

    /// A valid `MYSAPSSO2` cookie value for [`USER`].
    pub fn issue_sso_ticket(&self) -> String {
        self.server.shared.system().sessions.issue_ticket(USER)
    }

    /// Ends all sessions, with their CSRF tokens, contexts and locks, and all SSO tickets.
    pub fn expire_sessions(&self) {
        self.server.shared.system().sessions.expire_all();
    }

    /// Adds a fault. Of several that apply to a request, the one injected first acts.
    pub fn inject(&self, fault: Fault) {
        self.server.shared.faults().push(fault);
    }

    pub fn clear_faults(&self) {
        self.server.shared.faults().clear();
    }

    fn with_repository<T>(&self, work: impl FnOnce(&mut Repository) -> T) -> T {
        let result = self.server.shared.system().store.update(work);
        result.expect("the state file should stay usable")
    }
}

//! The running call: its log, its progress and the clock.

use std::time::{Duration, SystemTime};

use crate::bindings::adtbox::plugin::context as host;

#[derive(Clone, Copy, Debug)]
pub enum Level {
    Debug,
    Info,
    Warn,
    Error,
}

/// Writes to the host's log. A plugin has no stdout.
pub fn log(level: Level, message: &str) {
    let level = match level {
        Level::Debug => "debug",
        Level::Info => "info",
        Level::Warn => "warn",
        Level::Error => "error",
    };
    host::log(level, message);
}

/// Tells the caller how far the work is.
pub fn progress(done: u64, total: Option<u64>, message: &str) {
    host::progress(done, total, message);
}

pub fn now() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(host::now())
}

/// The time counts against the call's deadline.
pub fn sleep(duration: Duration) {
    host::sleep(u64::try_from(duration.as_millis()).unwrap_or(u64::MAX));
}

/// The value or default of a [`crate::Setting`] that the plugin declares.
pub fn setting(name: &str) -> Option<String> {
    host::setting(name)
}

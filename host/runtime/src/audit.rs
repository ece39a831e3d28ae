//! The audit log. Events are redacted here, before any sink sees them.

use std::sync::Arc;

use adtbox_sap::{Exchange, Observer};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::git::redaction::without_url_secrets;

const SECRET_KEYS: &[&str] = &["password", "token", "secret", "cookie", "authorization", "csrf", "apikey", "authpwd"];
/// These can quote source code or business data, so only their length is logged.
const CONTENT_KEYS: &[&str] = &["errorMessage", "resultPreview"];
const LONG_ARGUMENT: usize = 500;
const SHORTENED_ARGUMENT: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    Info,
    Warn,
    Error,
}

impl Level {
    pub fn parse(name: &str) -> Option<Self> {
        [Self::Debug, Self::Info, Self::Warn, Self::Error].into_iter().find(|level| level.as_str() == name)
    }

    pub fn as_str(self) -> &'static str {
        ["debug", "info", "warn", "error"][self as usize]
    }
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Event<'a> {
    ServerStart {
        version: &'a str,
        transport: &'a str,
        allow_writes: bool,
        url: Option<&'a str>,
        pid: u32,
    },
    ToolCallStart {
        tool: &'a str,
        plugin_name: Option<&'a str>,
        args: &'a Map<String, Value>,
    },
    ToolCallEnd {
        tool: &'a str,
        plugin_name: Option<&'a str>,
        duration_ms: u128,
        status: &'a str,
        error_class: Option<&'a str>,
        error_message: Option<&'a str>,
        result_size: Option<usize>,
    },
    HttpRequest {
        method: &'a str,
        path: &'a str,
        status_code: Option<u16>,
        duration_ms: u128,
    },
    HttpCsrfFetch {
        method: &'a str,
        path: &'a str,
        status_code: Option<u16>,
        duration_ms: u128,
        success: bool,
    },
    SafetyBlocked {
        operation: &'a str,
        reason: &'a str,
    },
    DataResponseLimited {
        tool: &'a str,
        limit_bytes: usize,
        /// At least this many, since the rest of a reply is not read.
        observed_bytes: usize,
        endpoint_family: &'a str,
        queue_wait_ms: u128,
    },
    DataSourcePolicyDecision(crate::data::Decision<'a>),
    /// A line from a plugin, or a remark of the host.
    Log {
        plugin_name: Option<&'a str>,
        message: &'a str,
    },
}

/// One redacted line of the log.
#[derive(Debug, Serialize)]
pub struct Record {
    pub timestamp: String,
    pub level: Level,
    pub event: String,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

pub trait Sink: Send + Sync {
    fn wants(&self, level: Level) -> bool;
    fn write(&self, record: &Record);
}

/// A way to the sink that stamps each event with the call it belongs to.
#[derive(Clone)]
pub struct Audit {
    sink: Arc<dyn Sink>,
    request_id: Option<String>,
}

impl Audit {
    pub fn new(sink: Arc<dyn Sink>) -> Self {
        Self { sink, request_id: None }
    }

    pub(crate) fn for_request(&self, number: u64) -> Self {
        // Several processes may share one log file.
        Self { sink: self.sink.clone(), request_id: Some(format!("REQ-{}-{number}", std::process::id())) }
    }

    pub fn emit(&self, level: Level, event: &Event) {
        if !self.sink.wants(level) {
            return;
        }
        let Ok(Value::Object(mut fields)) = serde_json::to_value(event) else { return };
        let Some(Value::String(event)) = fields.shift_remove("event") else { return };
        fields.retain(|_, value| !value.is_null());
        for (key, value) in &mut fields {
            match value {
                Value::String(text) if CONTENT_KEYS.contains(&key.as_str()) => {
                    *text = format!("[REDACTED {} chars]", text.chars().count());
                }
                Value::Object(_) => redact_arguments(value),
                _ => {}
            }
        }
        if let Some(id) = &self.request_id {
            fields.shift_insert(0, "requestId".into(), id.as_str().into());
        }
        self.sink.write(&Record { timestamp: format!("{:.3}", jiff::Timestamp::now()), level, event, fields });
    }

    pub fn remark(&self, level: Level, message: &str) {
        self.emit(level, &Event::Log { plugin_name: None, message });
    }
}

fn redact_arguments(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                let key = key.to_ascii_lowercase().replace(['_', '-'], "");
                if SECRET_KEYS.iter().any(|secret| key.contains(secret)) {
                    *value = "[REDACTED]".into();
                } else {
                    redact_arguments(value);
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(redact_arguments),
        // An array or object may arrive as JSON in a string.
        Value::String(text)
            if text.trim_start().starts_with(['[', '{'])
                && let Ok(parsed) = serde_json::from_str(text) =>
        {
            *value = parsed;
            redact_arguments(value);
        }
        Value::String(text) => {
            *text = without_url_secrets(text);
            if text.chars().nth(LONG_ARGUMENT).is_some() {
                *text = format!("{text:.SHORTENED_ARGUMENT$}... [truncated {} chars]", text.chars().count());
            }
        }
        _ => {}
    }
}

impl Observer for Audit {
    fn observe(&self, exchange: &Exchange) {
        let (method, path, status_code) = (exchange.method, exchange.path.as_str(), exchange.status);
        let duration_ms = exchange.duration.as_millis();
        let event = match exchange.gave_token {
            Some(success) => Event::HttpCsrfFetch { method, path, status_code, duration_ms, success },
            None => Event::HttpRequest { method, path, status_code, duration_ms },
        };
        self.emit(Level::Debug, &event);
    }
}

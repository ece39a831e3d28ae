//! Reads a request's body within limits of size, time and shape, and within what all bodies together may take.

use std::sync::Arc;
use std::time::Duration;

use adtbox_adt::{Error, code};
use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use serde_json::Value;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

use super::limits::Shares;
use super::refusal::Refusal;

const MAX_DEPTH: usize = 64;
const MAX_VALUES: usize = 50_000;
/// Roughly what a parsed value takes, however short its text.
const BYTES_PER_VALUE: usize = 256;
/// A body that arrives faster than this, in bytes a second, never runs out of time.
const SLOWEST_RATE: f64 = 256.0 * 1024.0;
/// The budgets are multiples of the body limit, or of this if it is more.
const SMALLEST_UNIT: usize = 16 << 20;
const UNITS_FOR_ALL: usize = 8;
const UNITS_PER_CALLER: usize = 2;

pub(super) struct BodyBudget {
    all: Arc<Semaphore>,
    callers: Shares<String>,
}

/// A request's part of the budget, until it is dropped.
pub(super) struct Charge {
    pools: [Arc<Semaphore>; 2],
    permits: [Option<OwnedSemaphorePermit>; 2],
}

impl BodyBudget {
    pub fn new(body_limit: usize) -> Self {
        let units = |count: usize| body_limit.max(SMALLEST_UNIT).saturating_mul(count).min(Semaphore::MAX_PERMITS);
        Self { all: Arc::new(Semaphore::new(units(UNITS_FOR_ALL))), callers: Shares::new(units(UNITS_PER_CALLER)) }
    }

    pub fn open(&self, user_id: &String) -> Charge {
        Charge { pools: [self.callers.of(user_id), self.all.clone()], permits: [None, None] }
    }
}

impl Charge {
    /// It does not wait: requests that each hold a part would wait for each other.
    fn add(&mut self, bytes: usize) -> Result<(), Refusal> {
        for (pool, held) in self.pools.iter().zip(&mut self.permits) {
            let mut more = pool.clone().try_acquire_many_owned(bytes.try_into().unwrap_or(u32::MAX)).map_err(|_| {
                let error = Error::new(code::SERVER_UNAVAILABLE, "too many large requests are under way");
                Refusal::new(StatusCode::SERVICE_UNAVAILABLE, error.with_hint("try again when they have ended"))
            })?;
            if let Some(earlier) = held.take() {
                more.merge(earlier);
            }
            *held = Some(more);
        }
        Ok(())
    }
}

pub(super) async fn read(
    mut body: Body,
    limit: usize,
    patience: Duration,
    mut charge: Option<&mut Charge>,
) -> Result<Vec<u8>, Refusal> {
    let too_large = || {
        let error = Error::new(code::LIMIT_EXCEEDED, format!("the request's body is larger than {limit} bytes"));
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            error.with_hint("send less; for tools, ADTBOX_MAX_BODY_BYTES sets the limit"),
        )
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let (started, mut bytes) = (Instant::now(), Vec::<u8>::new());
    loop {
        let deadline = started + patience + Duration::from_secs_f64(bytes.len() as f64 / SLOWEST_RATE);
        let frame = timeout_at(deadline, body.frame()).await.map_err(|_| {
            let error = Error::new(code::TIMEOUT, "the request's body arrives too slowly");
            Refusal::new(StatusCode::REQUEST_TIMEOUT, error.with_hint("ADTBOX_CLIENT_TIMEOUT sets the limit"))
        })?;
        let Some(frame) = frame else { return Ok(bytes) };
        let broken =
            |_| Refusal::new(StatusCode::BAD_REQUEST, Error::invalid_argument("the request's body is cut off"));
        let chunk = frame.map_err(broken)?.into_data().unwrap_or_default();
        if bytes.len() + chunk.len() > limit {
            return Err(too_large());
        }
        if let Some(charge) = &mut charge {
            charge.add(chunk.len())?;
        }
        bytes.extend_from_slice(&chunk);
    }
}

/// Refuses JSON that would take far more memory than its text. Whether it is well-formed is the parser's business.
pub(super) fn check_shape(json: &[u8], charge: &mut Charge) -> Result<(), Refusal> {
    let refused = |error| Refusal::new(StatusCode::BAD_REQUEST, error);
    let (mut depth, mut values, mut is_in_string) = (0_usize, 0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match (is_in_string, *byte) {
            (_, b'"') => is_in_string = !is_in_string,
            (true, b'\\') => _ = bytes.next(),
            (false, b'[' | b'{') => (depth, values) = (depth + 1, values + 1),
            (false, b']' | b'}') => depth = depth.saturating_sub(1),
            (false, b',') => values += 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(refused(too_much(&format!("is nested more than {MAX_DEPTH} deep"))));
        }
    }
    if values > MAX_VALUES {
        return Err(refused(too_many_values()));
    }
    charge.add(values * BYTES_PER_VALUE)
}

/// An array or object may arrive as JSON in a string, which is parsed later.
pub(super) fn check_embedded<'a>(arguments: impl Iterator<Item = &'a Value>) -> Result<(), Error> {
    if arguments.map(embedded_values).sum::<usize>() > MAX_VALUES { Err(too_many_values()) } else { Ok(()) }
}

fn embedded_values(value: &Value) -> usize {
    match value {
        Value::String(text) if text.trim_start().starts_with(['[', '{']) => {
            text.bytes().filter(|byte| matches!(*byte, b',' | b'[' | b'{')).count()
        }
        Value::Array(items) => items.iter().map(embedded_values).sum(),
        Value::Object(fields) => fields.values().map(embedded_values).sum(),
        _ => 0,
    }
}

fn too_many_values() -> Error {
    too_much(&format!("has more than {MAX_VALUES} values"))
}

fn too_much(what: &str) -> Error {
    Error::new(code::LIMIT_EXCEEDED, format!("the request's JSON {what}")).with_hint("send less in one call")
}

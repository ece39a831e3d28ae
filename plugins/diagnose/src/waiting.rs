//! Waiting for a check, within the caller's time limit.

use std::time::Duration;

use adtbox_sdk::{Error, Result, code, context};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// Past the limit every request fails, which ends any loop that polls.
pub fn limit_time(seconds: u32) {
    context::limit_time(Duration::from_secs(seconds.into()));
}

pub struct Backoff(Duration);

impl Backoff {
    pub fn new() -> Self {
        Self(FIRST_PAUSE)
    }

    pub fn pause(&mut self) {
        context::sleep(self.0);
        self.0 = LONGEST_PAUSE.min(self.0 * 2);
    }
}

/// Why a run is incomplete, if the error is of that kind. A refusal or a lost connection stays an error.
pub fn as_gap(error: Error) -> Result<String> {
    match &*error.code {
        code::TIMEOUT => Ok("the time limit was reached; the run may still go on in SAP".to_owned()),
        code::CHECK_INCOMPLETE | code::SAP_INVALID_RESPONSE | code::RESPONSE_TOO_LARGE => Ok(error.message),
        _ => Err(error),
    }
}

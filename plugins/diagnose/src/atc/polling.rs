//! Waiting for SAP, within the caller's time limit.

use std::time::Duration;

use adtbox_sdk::reply::atc::RunStatus;
use adtbox_sdk::{AdtPath, Error, Result, adt, code, context};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// Past the limit every request fails, which ends any loop here.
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

/// Succeeds only if the run finishes. However it ends, `last` has the last status that SAP gave.
pub fn await_run(path: &AdtPath, last: &mut Option<RunStatus>) -> Result<()> {
    let mut backoff = Backoff::new();
    loop {
        let run = last.insert(RunStatus::parse(adt::send(RunStatus::request(path))?)?);
        let progress = &run.progress;
        if run.is_finished() {
            return Ok(());
        }
        if run.has_stopped() {
            let message = format!("SAP ended the run with the status `{}`. {}", run.status, progress.description);
            return Err(Error::new(code::CHECK_INCOMPLETE, message.trim_end_matches([' ', '.'])));
        }
        let phase = if progress.description.is_empty() { &run.status } else { &progress.description };
        let phases = Some(progress.phases).filter(|phases| *phases > 0);
        context::progress(progress.completed_phases, phases, &format!("ATC: {phase}"));
        backoff.pause();
    }
}

/// Why a run is incomplete, if the error is of that kind. A refusal or a lost connection stays an error.
pub fn as_gap(error: Error) -> Result<String> {
    match &*error.code {
        code::TIMEOUT => Ok("the time limit was reached; the run may still go on in SAP".to_owned()),
        code::CHECK_INCOMPLETE | code::SAP_INVALID_RESPONSE => Ok(error.message),
        _ => Err(error),
    }
}

//! Following a background run.

use adtbox_sdk::reply::atc::RunStatus;
use adtbox_sdk::{AdtPath, Error, Result, adt, code, context};

use crate::waiting::Backoff;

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

//! The one place where an outcome becomes an exit code.

use adtbox_adt::{Error, code};
use adtbox_runtime::{Conclusion, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Failure = 1,
    Usage = 2,
    /// Never a pass.
    Incomplete = 3,
    Interrupted = 130,
}

impl Exit {
    pub fn of(result: Result<&Outcome, &Error>) -> Self {
        match result.map(|outcome| outcome.conclusion).map_err(|error| &*error.code) {
            Ok(Conclusion::Passed) => Self::Success,
            Ok(Conclusion::Failed) => Self::Failure,
            Ok(Conclusion::Incomplete) => Self::Incomplete,
            Err(code::USAGE_ERROR | code::CONFIG_ERROR | code::UNKNOWN_TOOL) => Self::Usage,
            Err(code::CHECK_INCOMPLETE | code::DRY_RUN_INCOMPLETE) => Self::Incomplete,
            Err(code::INTERRUPTED) => Self::Interrupted,
            Err(_) => Self::Failure,
        }
    }
}

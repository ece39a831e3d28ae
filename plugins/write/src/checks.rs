//! The checks before a source is written.

use adtbox_sdk::{ObjectRef, Part, Result};

use crate::lint;

/// A call's own `lintBeforeWrite`, `preflightBeforeWrite` and `checkBeforeWrite`. They override the settings.
#[derive(Clone, Copy, Default)]
pub struct Checks {
    pub lint: Option<bool>,
    pub preflight: Option<bool>,
    pub syntax: Option<bool>,
}

impl Checks {
    /// Runs those that suit the object's type. An error forbids the write, and the notes go with its result.
    pub fn run(self, object: &ObjectRef, part: Part, source: &str) -> Result<Vec<String>> {
        let is_linted = matches!(object.kind().code, "PROG" | "CLAS" | "INTF");
        Ok(if is_linted { Vec::from_iter(lint::check(object, part, source, self.lint)?) } else { Vec::new() })
    }
}

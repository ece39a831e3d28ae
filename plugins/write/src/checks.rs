//! The checks before a source is written.

use adtbox_sdk::{ObjectRef, Part, Result, arguments};

use crate::rap::preflight;
use crate::{lint, syntax};

/// A call's own `lintBeforeWrite`, `preflightBeforeWrite` and `checkBeforeWrite`. They override the settings.
#[arguments]
#[derive(Clone, Copy, Default)]
pub struct Checks {
    /// false saves a source that the linter refuses.
    #[arg(rename = "lintBeforeWrite")]
    pub lint: Option<bool>,
    #[arg(rename = "preflightBeforeWrite")]
    pub preflight: Option<bool>,
    #[arg(rename = "checkBeforeWrite")]
    pub syntax: Option<bool>,
}

impl Checks {
    /// Runs those that suit the object's type. An error forbids the write, and the notes go with its result.
    pub fn run(self, object: &ObjectRef, part: Part, source: &str) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        if self.preflight != Some(false) {
            notes.extend(preflight::check(object, source)?);
        }
        if matches!(object.kind().code, "PROG" | "CLAS" | "INTF" | "INCL" | "DDLS") {
            notes.extend(lint::check(object, part, source, self.lint)?);
        }
        notes.extend(syntax::check(object, part, source, self.syntax));
        Ok(notes)
    }
}

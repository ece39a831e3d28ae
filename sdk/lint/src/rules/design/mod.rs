//! Rules about statements, control flow, naming, SQL, size and unused things.

use crate::Rule;

pub(super) static RULES: &[Rule] = &[];

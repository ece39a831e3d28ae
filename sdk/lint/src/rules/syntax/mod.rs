//! Rules about code that does not compile, or does only by luck.

use adtbox_abap::ErrorKind;

use crate::Rule;

pub(super) static RULES: &[Rule] = &[];

pub(crate) fn is_about_nesting(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::UnclosedBlock | ErrorKind::Misplaced)
}

//! ABAP Unit runs and their coverage.

use super::Route;

pub const ROUTES: &[Route] = &[];

//! ATC runs and their results.

use super::Route;

pub const ROUTES: &[Route] = &[];

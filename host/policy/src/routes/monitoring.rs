//! Dumps, traces and logs.

use super::Route;

pub const ROUTES: &[Route] = &[];

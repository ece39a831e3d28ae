//! The pretty printer and its settings.

use super::Route;

pub const ROUTES: &[Route] = &[];

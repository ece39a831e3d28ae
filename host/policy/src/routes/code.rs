//! Questions about one object's code: syntax checks, quick fixes and CDS.

use super::Route;

pub const ROUTES: &[Route] = &[];

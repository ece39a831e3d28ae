//! Questions about one object's code: syntax checks, quick fixes and CDS.

use crate::routes::Area;

pub const AREA: Area = Area { queries: &[], commands: &[], collections: |_| Vec::new() };

#[derive(Default)]
pub struct State;

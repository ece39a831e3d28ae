//! The pretty printer and its settings.

use crate::routes::Area;

pub const AREA: Area = Area { queries: &[], commands: &[], collections: |_| Vec::new() };

#[derive(Default)]
pub struct State;

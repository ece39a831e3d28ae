//! A tool as callers see it: only the actions that they may use, with hints from the enforced effects.

use adtbox_manifest::{DRY_RUN, Kind, PLAN_ID, Schema, Tool};

use crate::plugin::effects_of;
use crate::review::plan_id_schema;

#[derive(Debug)]
pub struct ListedTool {
    pub name: String,
    pub description: String,
    pub input_schema: Schema,
    pub read_only: bool,
    pub destructive: bool,
    pub idempotent: bool,
}

impl ListedTool {
    pub fn of(tool: &Tool) -> Self {
        let changing: Vec<_> = tool.actions.iter().filter(|action| effects_of(action).mutates()).collect();
        let mut input_schema = tool.input_schema();
        if !changing.is_empty() {
            input_schema.properties.get_or_insert_default().insert(DRY_RUN.to_owned(), dry_run_schema());
            input_schema.properties.get_or_insert_default().entry(PLAN_ID.to_owned()).or_insert_with(plan_id_schema);
        }
        Self {
            name: tool.name.clone(),
            description: tool.full_description(),
            input_schema,
            read_only: changing.is_empty(),
            destructive: changing.iter().any(|action| action.destructive),
            idempotent: changing.iter().all(|action| action.idempotent),
        }
    }
}

pub(crate) fn dry_run_schema() -> Schema {
    Schema::of(Kind::Boolean, "Check the change and show its diff, but change and lock nothing.")
}

//! What the system has, and what the host keeps of it.

use adtbox_sdk::{Output, Result, action, arguments, system};
use serde_json::json;

#[arguments]
pub struct NoArguments {}

/// what the system has (cached).
#[action(effects(read), idempotent)]
pub fn features(_: NoArguments) -> Result<Output> {
    Output::json(&system::features(false)?)
}

/// the same, afresh.
#[action(effects(read), idempotent)]
pub fn probe(_: NoArguments) -> Result<Output> {
    Output::json(&system::features(true)?)
}

/// what the source cache holds.
#[action(effects(read), idempotent)]
pub fn cache_stats(_: NoArguments) -> Result<Output> {
    Output::json(&match system::cache_stats()? {
        // ARC-1 also caches contracts and API states, and scripts read those counts.
        Some(counts) => json!({
            "enabled": true,
            "sourceCount": counts.sources,
            "contractCount": 0,
            "apiCount": 0,
            "inactiveListCache": { "userCount": counts.draft_lists, "totalEntries": counts.drafts },
        }),
        None => json!({ "enabled": false, "message": "Object cache is disabled (ARC1_CACHE=none)." }),
    })
}

//! SAPNavigate and SAPContext. They belong to the family `read`, and are a component of their own so that
//! the first SAPRead need not compile them.

mod cursor;
mod deps;
mod diagram;
mod fetch;
mod hierarchy;
mod impact;
mod relations;
mod structure;
mod target;
mod usages;

use adtbox_sdk::{Plugin, Tool};

const NAVIGATE: Tool = Tool::new(
    "SAPNavigate",
    "Follow names in ABAP code.",
    &[cursor::DEFINITION, usages::REFERENCES, cursor::COMPLETION, hierarchy::HIERARCHY, relations::RELATIONS],
);

const CONTEXT: Tool = Tool::new(
    "SAPContext",
    "Learn an object's surroundings in one call, before explaining or changing it.",
    &[deps::DEPS, usages::USAGES, impact::IMPACT, structure::STRUCTURE],
)
.default_action("deps")
.on_premise_only(&["PROG", "FUNC", "group"]);

adtbox_sdk::export! {
    Plugin::new("read", "Reads and finds repository objects").tools(&[NAVIGATE, CONTEXT])
}

/// A limit that a caller gave. Some models fill in 0 for one that they do not care about.
fn limit(wanted: Option<u32>, usual: usize, most: usize) -> usize {
    wanted.filter(|wanted| *wanted > 0).map_or(usual, |wanted| most.min(wanted as usize))
}

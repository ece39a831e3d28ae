//! The launchpad's customizing service. It lies outside ADT, so only these operations reach it.

use adtbox_adt::reply::launchpad::Operation;

use crate::{Classified, Conduct, Effect, Effects, Family, RouteOwner};

/// As in `SAP_FEATURE_FLP`.
pub const LAUNCHPAD: &str = "flp";

/// Its entries are customizing and belong to no package, so a change has the effect `system`.
pub fn classify_launchpad(operation: &Operation) -> Classified {
    let request = operation.request();
    let (effects, conduct) = match request.method.as_str() {
        "GET" => (Effects::READ, Conduct::Probe),
        _ => (Effects::NONE.with(Effect::System), Conduct::LongCreate),
    };
    let owner = RouteOwner::Family(Family::Manage);
    Classified { request, effects, conduct, owner, targets: Vec::new(), transport: None }
}

//! Transport requests. The releases that override SAP's checks are not listed.

use adtbox_adt::reply::transport::NAMESPACE;

use super::{Body, Route, get, query};
use crate::{Conduct, Effect, Effects, Family};

/// Plugins may send the reads. The changes are for the host's typed capability alone.
pub const ROUTES: &[Route] = &[
    read("cts/transportrequests").parameters(&["user", "targets", "requestType", "requestStatus", "configUri"]),
    read("cts/transportrequests/{transport}"),
    read("cts/transportrequests/searchconfiguration/configurations"),
    read("cts/transportrequests/searchconfiguration/configurations/{id}"),
    read("cts/transportrequests/valuehelp/target").parameters(&["maxItemCount"]),
    read("packages/valuehelps/transportlayers"),
    query("cts/transportchecks").family(Family::Transport),
    change("POST", "cts/transports").parameters(&["transportLayer"]).body(Body::NewRequest),
    change("POST", "cts/transportrequests").body(Body::Rooted(NAMESPACE, "root")),
    change("POST", "cts/transportrequests/{transport}/newreleasejobs"),
    change("PUT", "cts/transportrequests/{transport}").body(Body::Rooted(NAMESPACE, "root")),
    change("DELETE", "cts/transportrequests/{transport}"),
];

const fn read(path: &'static str) -> Route {
    get(path).family(Family::Transport)
}

/// None is sent a second time, whatever SAP answers.
const fn change(method: &'static str, path: &'static str) -> Route {
    Route { method, effects: Effects::NONE.with(Effect::Transport), conduct: Conduct::Create, ..read(path) }
}

//! Finding, reading, changing and running repository objects.

use super::{Body, Route, get, query};
use crate::{Conduct, Effect, Effects, Family, RouteOwner};

const VERSION: &[&str] = &["version"];
pub(super) const UNDER_LOCK: &[&str] = &["lockHandle", "corrNr"];

/// Plugins may send the reads and the runs. The changes are for the host's typed capabilities alone.
pub const ROUTES: &[Route] = &[
    get("discovery").shared(),
    get("core/discovery").shared(),
    get("core/http/systeminformation").shared(),
    get("system/components").shared(),
    get("activation/inactiveobjects"),
    get("packages/{name}"),
    get("repository/informationsystem/search").selects(&[("operation", "quickSearch")]).parameters(&[
        "query",
        "maxResults",
        "objectType",
        "packageName",
    ]),
    get("repository/objectstructure").parameters(&["objectname", "objecttype"]),
    get("{object}").parameters(VERSION),
    get("{object}/objectstructure").parameters(VERSION),
    get("{source}").parameters(VERSION),
    get("{history}"),
    get("{history}/{number}"),
    get("{history}/{number}/{number}/content"),
    query("repository/nodestructure").parameters(&[
        "parent_type",
        "parent_name",
        "parent_tech_name",
        "withShortDescriptions",
    ]),
    run("oo/classrun/{name}"),
    run("programs/programrun/{name}"),
    change("POST", "{object}", Conduct::Lock).selects(&[("_action", "LOCK"), ("accessMode", "MODIFY")]),
    Route { effects: Effects::NONE, ..change("POST", "{object}", Conduct::Cleanup) }
        .selects(&[("_action", "UNLOCK")])
        .parameters(&["lockHandle"]),
    change("PUT", "{source}", Conduct::Change).parameters(UNDER_LOCK).body(Body::Text),
    change("PUT", "{object}", Conduct::Change).parameters(UNDER_LOCK).body(Body::Document),
    change("DELETE", "{object}", Conduct::Change).parameters(UNDER_LOCK),
    change("POST", "{members}", Conduct::Create).parameters(&["corrNr"]).body(Body::NewObject),
    change("POST", "{object}/includes", Conduct::Create).parameters(UNDER_LOCK).body(Body::Xml),
    change("POST", "{collection}", Conduct::Create).parameters(&["corrNr", "_package"]).body(Body::NewObject),
    change("POST", "activation", Conduct::LongChange)
        .selects(&[("method", "activate")])
        .parameters(&["preauditRequested"])
        .body(Body::References),
];

pub(super) const fn change(method: &'static str, path: &'static str, conduct: Conduct) -> Route {
    Route { method, effects: Effects::WRITE, conduct, owner: RouteOwner::Family(Family::Write), ..get(path) }
}

/// The code can do all that the SAP user can, so no package bounds it.
const fn run(path: &'static str) -> Route {
    Route { method: "POST", effects: Effects::NONE.with(Effect::Execute), conduct: Conduct::Create, ..get(path) }
        .shared()
}

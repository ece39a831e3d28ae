//! Finding one's way in code. SAP only reads for these, whichever URI they name.

use adtbox_adt::reply::navigation::{RELATIONS, USAGE_REFERENCES};

use super::{Body, Route, get, query};

pub const ROUTES: &[Route] = &[
    get("repository/informationsystem/textsearch").parameters(&[
        "searchString",
        "searchFromIndex",
        "searchToIndex",
        "objectType",
        "packageName",
    ]),
    query("repository/informationsystem/usageReferences")
        .parameters(&["uri"])
        .body(Body::Rooted(USAGE_REFERENCES, "usageReferenceRequest")),
    query("navigation/target").parameters(&["uri", "filter"]).body(Body::Text),
    query("abapsource/codecompletion/proposal").parameters(&["uri", "signalCompleteness"]).body(Body::Text),
    query("objectrelations/network").body(Body::Rooted(RELATIONS, "request")),
];

//! The pretty printer and its settings.

use adtbox_adt::reply::formatter::{NAMESPACE, ROOT};
use adtbox_adt::xml::Element;

use super::{Body, Route, get, query};
use crate::{Conduct, Effect, Effects, Family};

const SETTINGS: &str = "abapsource/prettyprinter/settings";

pub const ROUTES: &[Route] = &[
    query("abapsource/prettyprinter").body(Body::Text).family(Family::Lint),
    get(SETTINGS).family(Family::Lint),
    Route { method: "PUT", effects: Effects::NONE.with(Effect::System), conduct: Conduct::Change, ..get(SETTINGS) }
        .body(Body::Checked(is_settings))
        .family(Family::Lint),
];

fn is_settings(body: &Element) -> Result<(), String> {
    let fits = body.is(NAMESPACE, ROOT) && body.children.is_empty();
    fits.then_some(()).ok_or_else(|| "its body is not the pretty printer's settings".into())
}

//! Facts about the system.

use adtbox_sdk::reply::{Collection, Component};
use adtbox_sdk::{Output, Result, action, adt};
use serde::Serialize;

#[derive(Serialize)]
struct System {
    user: String,
    collections: Vec<Service>,
}

#[derive(Serialize)]
struct Service {
    title: String,
    href: String,
}

/// the logged-on user and the core ADT services. No name.
#[action(names("SYSTEM"), effects(read), idempotent)]
pub fn system() -> Result<Output> {
    let collections = match Collection::parse_all(adt::send(Collection::core_request())?) {
        Err(error) if error.is_absent() => Collection::parse_all(adt::send(Collection::request())?),
        collections => collections,
    }?;
    // With cookies or a certificate, an older system has no way to name the user.
    let user =
        adtbox_sdk::system::user().or_else(|error| if error.is_absent() { Ok(String::new()) } else { Err(error) })?;
    let collections = collections.into_iter().map(|Collection { title, href, .. }| Service { title, href }).collect();
    Output::json(&System { user, collections })
}

/// the installed software components and their releases. No name.
#[action(names("COMPONENTS"), effects(read), idempotent)]
pub fn components() -> Result<Output> {
    Output::list("components", &Component::parse_all(adt::send(Component::request())?)?)
}

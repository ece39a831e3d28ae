//! Locking and writing text pools. They have no inactive version here, so activating one finds nothing to do.

use super::edit::grant;
use super::reading::texts::{media_type, owner};
use crate::http::{Reply, adt_segments, match_prefix};
use crate::refusal::Refusal;
use crate::repository::Key;
use crate::routes::{Area, Call, Outcome};

pub const AREA: Area = Area {
    queries: &[],
    commands: &[("POST", "textelements/*/*", lock_or_unlock), ("PUT", "textelements/*/*/source/*", write)],
    collections: |_| Vec::new(),
};

/// A pool is locked apart from its object.
fn lock_key(owner: &Key) -> Key {
    Key::new(&format!("{}/TEXTS", owner.kind()), owner.name())
}

/// Whether an activation's URI is a pool's. Refuses one that is absent or locked.
pub fn is_activatable(call: &Call, uri: &str) -> Result<bool, Refusal> {
    let segments = adt_segments(uri).unwrap_or_default();
    let Some((captures, [])) = match_prefix("textelements/*/*", &segments) else { return Ok(false) };
    call.locks.expect_free(&lock_key(&owner(call, captures[0], captures[1])?), call.caller).map(|()| true)
}

fn lock_or_unlock(call: &mut Call, captures: &[&str]) -> Outcome {
    let owner = owner(call, captures[0], captures[1])?;
    match call.request.required("_action")? {
        "LOCK" => grant(call, &call.repository.objects[&owner].clone(), &lock_key(&owner)),
        "UNLOCK" => {
            call.locks.release(&lock_key(&owner), call.caller, call.request.required("lockHandle")?);
            Ok(Reply::empty(200))
        }
        _ => Err(Refusal::ParameterInvalid("_action")),
    }
}

fn write(call: &mut Call, captures: &[&str]) -> Outcome {
    let [collection, name, part] = *captures else { return Err(Refusal::NoHandler) };
    let (owner, media_type) = (owner(call, collection, name)?, media_type(part)?);
    call.request.negotiate(&[media_type])?;
    call.request.expect_content_type(&[media_type])?;
    call.expect_lock(&lock_key(&owner))?;
    if owner.kind() == "CLAS" && part != "symbols" {
        return Err(Refusal::NotAcceptable(media_type.to_owned()));
    }
    let mut object = call.repository.objects[&owner].clone();
    object.extras.texts.insert(part.to_owned(), call.request.body.replace("\r\n", "\n"));
    call.record(&object)?;
    call.repository.insert(object);
    Ok(Reply::empty(200))
}

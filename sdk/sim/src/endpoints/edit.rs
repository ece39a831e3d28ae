//! Lock, write, unlock and delete.

use super::source::part_name;
use crate::http::{ASX, Reply};
use crate::kinds;
use crate::refusal::Refusal;
use crate::repository::{Key, Object, Revision, TEST_CLASSES, is_local};
use crate::routes::{Address, Call, Outcome};
use crate::xml::{Element, flag};

pub fn lock_or_unlock(call: &mut Call, address: &Address, _: &[&str]) -> Outcome {
    match call.request.required("_action")? {
        "LOCK" => grant(call, &call.object(address)?.clone(), &address.key()),
        "UNLOCK" => {
            call.locks.release(&address.key(), call.caller, call.request.required("lockHandle")?);
            Ok(Reply::empty(200))
        }
        _ => Err(Refusal::ParameterInvalid("_action")),
    }
}

/// Locks `key`, which is the object or its text pool.
pub fn grant(call: &mut Call, object: &Object, key: &Key) -> Outcome {
    call.request.negotiate(&[ASX])?;
    call.request.required("accessMode")?;
    let (is_local, transport_key) = (is_local(&object.package), object.transport_key());
    let handle = call.locks.acquire(key, call.caller)?;
    let holder = call.repository.holder(&transport_key);
    let data = Element::new("DATA")
        .leaf("LOCK_HANDLE", handle)
        .leaf("CORRNR", holder.map_or("", |request| &request.number))
        .leaf("CORRUSER", holder.map_or("", |request| &request.owner))
        .leaf("CORRTEXT", holder.map_or("", |request| &request.description))
        .leaf("IS_LOCAL", flag(is_local))
        .leaf("IS_LINK_UP", "")
        // Despite its name, this value comes with a lock that allows writing.
        .leaf("MODIFICATION_SUPPORT", "NoModification")
        .children(["LINK_UP_MODE", "CORR_LOCKS", "CORR_CONTENTS", "SCOPE_MESSAGES"].map(Element::new));
    Ok(Reply::asx("lock.Result", data))
}

pub fn write(call: &mut Call, address: &Address, captures: &[&str]) -> Outcome {
    let mut object = call.object(address)?.clone();
    call.request.expect_content_type(&[object.object_type.source_media_type()])?;
    call.expect_lock(&address.key())?;
    let name = part_name(captures);
    let part = object.parts.get_mut(name).ok_or_else(|| match name {
        TEST_CLASSES => Refusal::IncludeMissing(address.name.clone()),
        _ => Refusal::NoHandler,
    })?;
    part.inactive = Some(Revision::now(&call.request.body, &call.caller.user));
    // On 7.50 a table is reachable as a structure, and saving it there silently makes it one.
    if *address.collection.object_type == kinds::STRUCTURE {
        object.object_type = &kinds::STRUCTURE;
    }
    call.record(&object)?;
    call.repository.insert(object);
    Ok(Reply::empty(200))
}

/// The lock outlives the object, until UNLOCK or the end of the context.
pub fn delete(call: &mut Call, address: &Address, _: &[&str]) -> Outcome {
    let (object, key) = (call.object(address)?.clone(), address.key());
    call.locks.expect_free(&key, call.caller)?;
    call.expect_lock(&key)?;
    call.record(&object)?;
    call.repository.remove(&key);
    Ok(Reply::empty(200))
}

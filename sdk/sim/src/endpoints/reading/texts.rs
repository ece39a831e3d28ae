//! Text pools.

use super::expect_after_750;
use crate::http::Reply;
use crate::refusal::Refusal;
use crate::repository::Key;
use crate::routes::{Call, Outcome};

const OWNERS: [(&str, &str); 3] = [("programs", "PROG"), ("functiongroups", "FUGR"), ("classes", "CLAS")];
const PARTS: [(&str, &str); 3] = [
    ("symbols", "application/vnd.sap.adt.textelements.symbols.v1"),
    ("selections", "application/vnd.sap.adt.textelements.selections.v1"),
    ("headings", "application/vnd.sap.adt.textelements.headings.v1"),
];

/// The object whose pool lies at `textelements/{collection}/{name}`.
pub fn owner(call: &Call, collection: &str, name: &str) -> Result<Key, Refusal> {
    expect_after_750(call)?;
    let (_, kind) = OWNERS.iter().find(|(own, _)| *own == collection).ok_or(Refusal::NoHandler)?;
    let key = Key::new(kind, name);
    if call.repository.objects.contains_key(&key) { Ok(key) } else { Err(Refusal::ObjectAbsent(name.to_uppercase())) }
}

pub fn media_type(part: &str) -> Result<&'static str, Refusal> {
    PARTS.iter().find(|(own, _)| *own == part).map(|(_, media_type)| *media_type).ok_or(Refusal::NoHandler)
}

pub fn read(call: &mut Call, captures: &[&str]) -> Outcome {
    let [collection, name, part] = *captures else { return Err(Refusal::NoHandler) };
    let text = call.repository.objects[&owner(call, collection, name)?].extras.texts.get(part);
    Ok(Reply::ok(call.request.negotiate(&[media_type(part)?])?, text.map_or("", String::as_str).replace('\n', "\r\n")))
}

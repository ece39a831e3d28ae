//! Reading source text.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::http::{Reply, TEXT};
use crate::refusal::Refusal;
use crate::repository::{MAIN, Object, Part, Revision, Version};
use crate::routes::{Address, Call, Outcome};

/// The part that a route's star named, or the main source.
pub fn part_name<'a>(captures: &[&'a str]) -> &'a str {
    captures.first().copied().unwrap_or(MAIN)
}

/// Where a part's source lies below its object.
pub fn part_path(part: &str) -> String {
    let folder = if part == MAIN { "source" } else { "includes" };
    format!("{folder}/{part}")
}

pub fn find_part<'a>(object: &'a Object, name: &str) -> Result<&'a Part, Refusal> {
    object.parts.get(name).ok_or_else(|| Refusal::ObjectAbsent(object.name.clone()))
}

/// The version of a part that a request gets to see.
pub struct View {
    pub version: Version,
    pub revision: Revision,
}

impl View {
    pub fn requested(call: &Call, object: &Object, name: &str) -> Result<Self, Refusal> {
        let part = find_part(object, name)?;
        let draft = part.inactive.as_ref();
        let draft = match call.request.given("version") {
            Some("active") => None,
            Some("inactive") => draft,
            None | Some("workingArea") => draft.filter(|draft| draft.author == call.caller.user),
            Some(_) => return Err(Refusal::ParameterInvalid("version")),
        };
        Ok(match (draft, &part.active) {
            (Some(draft), _) => Self { version: Version::Inactive, revision: draft.clone() },
            (None, Some(active)) => Self { version: Version::Active, revision: active.clone() },
            (None, None) if let Some(draft) = part.inactive.as_ref().filter(|_| object.object_type.is_document()) => {
                Self { version: Version::Inactive, revision: draft.clone() }
            }
            // Never activated: all there is to show is the shell it was created with.
            (None, None) => {
                let shell = (name == MAIN).then(|| object.object_type.shell_for(&object.name));
                let revision = Revision::new(&shell.unwrap_or_default(), &object.created_by, object.created_at);
                Self { version: Version::Inactive, revision }
            }
        })
    }

    /// Starts with the time, like SAP's. The rest tells apart changes within one second.
    pub fn etag(&self) -> String {
        let mut hasher = DefaultHasher::new();
        (self.version, &self.revision.text).hash(&mut hasher);
        format!("{}{:09}", self.revision.time.digits(), hasher.finish() % 1_000_000_000)
    }
}

pub fn read(call: &mut Call, address: &Address, captures: &[&str]) -> Outcome {
    let view = View::requested(call, call.object(address)?, part_name(captures))?;
    let text = match address.collection.object_type.source_media_type() {
        TEXT => text_reply(call, &view.revision)?,
        other => Reply::ok(call.request.negotiate(&[other])?, &view.revision.text),
    };
    let etag = view.etag();
    let is_cached = call.request.header("if-none-match") == Some(&etag);
    let reply = if is_cached { Reply::empty(304) } else { text };
    Ok(reply.header("etag", etag).header("last-modified", view.revision.time.http_date()))
}

pub fn text_reply(call: &Call, revision: &Revision) -> Outcome {
    Ok(Reply::ok(call.request.negotiate(&[TEXT])?, revision.text.replace('\n', "\r\n")))
}

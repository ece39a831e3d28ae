//! The text pool of a program, a function group or a class. Each part is plain text, a `key=value` on each line.

use crate::{AdtPath, Error, ObjectRef, Request, Result};

const COLLECTIONS: [(&str, &str); 3] = [("PROG", "programs"), ("FUGR", "functiongroups"), ("CLAS", "classes")];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextPart {
    Symbols,
    Selections,
    Headings,
}

impl TextPart {
    pub const ALL: [Self; 3] = [Self::Symbols, Self::Selections, Self::Headings];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Symbols => "symbols",
            Self::Selections => "selections",
            Self::Headings => "headings",
        }
    }

    pub fn parse(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|part| part.as_str().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            Error::invalid_argument(format!("`{name:.60}` is not a part of a text pool"))
                .with_hint("use one of symbols, selections, headings")
        })
    }

    pub fn media_type(self) -> String {
        format!("application/vnd.sap.adt.textelements.{}.v1", self.as_str())
    }

    /// The pool is a resource of its own, beside its object.
    pub fn pool(object: &ObjectRef) -> Result<AdtPath> {
        let collection = COLLECTIONS.iter().find(|(code, _)| *code == object.kind().code).ok_or_else(|| {
            Error::invalid_argument(format!("{object} has no text elements")).with_hint("only PROG, FUGR and CLAS do")
        })?;
        Ok(AdtPath::new("textelements").join(collection.1).name(object.name()))
    }

    /// Splits the segments below `/sap/bc/adt` into the owner of a pool and what follows the pool.
    pub fn split(segments: &[String]) -> Option<(ObjectRef, &[String])> {
        let ([root, collection, name], rest) = segments.split_first_chunk()?;
        let (code, _) = COLLECTIONS.iter().find(|(_, own)| own.eq_ignore_ascii_case(collection))?;
        let is_pool = root.eq_ignore_ascii_case("textelements") && crate::is_object_name(name);
        Some((ObjectRef::new(code, name, None).ok().filter(|_| is_pool)?, rest))
    }

    pub fn request(self, object: &ObjectRef) -> Result<Request> {
        Ok(Request::get(Self::pool(object)?.join("source").join(self.as_str())).accept(&self.media_type()))
    }
}

//! Replies that need not travel again. Each belongs to one SAP identity, and is given only after the gate has
//! approved the request for it.

mod drafts;
mod memory;
mod sqlite;

use std::path::PathBuf;

use adtbox_adt::{ObjectRef, Request, Response, Result, Reuse};
use adtbox_policy::Approved;
use sha2::{Digest, Sha256};

use crate::audit::{Audit, Level};
use crate::call::Call;

/// A larger source would push out too many others.
const MAX_SOURCE_BYTES: usize = 8 << 20;

#[derive(Clone, Debug)]
pub enum CacheMode {
    None,
    Memory,
    Sqlite(PathBuf),
}

pub(crate) struct Cache {
    sources: Option<Sources>,
    drafts: drafts::Lists,
}

enum Sources {
    Memory(memory::Sources),
    Sqlite(sqlite::Sources),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    /// A digest of the identity, the path and the query.
    request: String,
    /// A change to this object drops the source, whoever read it.
    owner: String,
}

#[derive(Clone)]
struct Source {
    etag: String,
    body: Vec<u8>,
}

pub(crate) struct Counts {
    pub sources: u64,
    pub draft_lists: u64,
    pub drafts: u64,
}

impl Cache {
    pub fn new(mode: CacheMode) -> Self {
        let sources = match mode {
            CacheMode::None => None,
            CacheMode::Memory => Some(Sources::Memory(memory::Sources::default())),
            CacheMode::Sqlite(path) => Some(Sources::Sqlite(sqlite::Sources::new(path))),
        };
        Self { sources, drafts: drafts::Lists::default() }
    }

    /// Nothing if the cache is off.
    pub async fn counts(&self, audit: &Audit) -> Option<Counts> {
        let sources = match self.sources.as_ref()? {
            Sources::Memory(sources) => sources.count(),
            Sources::Sqlite(sources) => tolerated(sources.count().await, audit),
        };
        let (draft_lists, drafts) = self.drafts.counts();
        Some(Counts { sources, draft_lists, drafts })
    }

    /// An ETag may count whole seconds, so it cannot be trusted to show a change that follows a read at once.
    pub async fn forget(&self, object: &ObjectRef, audit: &Audit) {
        match &self.sources {
            Some(Sources::Memory(sources)) => sources.forget(owner_of(object)),
            Some(Sources::Sqlite(sources)) => tolerated(sources.forget(owner_of(object)).await, audit),
            None => {}
        }
    }
}

impl Sources {
    async fn get(&self, key: &Key, audit: &Audit) -> Option<Source> {
        match self {
            Self::Memory(sources) => sources.get(key),
            Self::Sqlite(sources) => tolerated(sources.get(key).await, audit),
        }
    }

    async fn set(&self, key: Key, source: Option<Source>, audit: &Audit) {
        match self {
            Self::Memory(sources) => sources.set(key, source),
            Self::Sqlite(sources) => tolerated(sources.set(key, source).await, audit),
        }
    }
}

impl Call {
    /// Sends a read. What cannot be kept in the way that was asked for is simply sent.
    pub async fn send_reusing(&self, approved: Approved, reuse: Reuse) -> Result<Response> {
        let (cache, audit) = (&self.scope.cache, &self.scope.audit);
        let Some(sources) = &cache.sources else { return self.send(&approved).await };
        let connection = self.connection()?;
        connection.prepare()?;
        let identity = connection.identity();
        if reuse == Reuse::Recent {
            return self.recent_drafts(&cache.drafts, approved, identity).await;
        }
        let Some(key) = Key::of(approved.request(), &identity) else { return self.send(&approved).await };
        let kept = if reuse == Reuse::Revalidate { sources.get(&key, audit).await } else { None };
        let approved = kept.iter().fold(approved, |approved, kept| approved.unless_unchanged(&kept.etag));
        let response = self.send(&approved).await?;
        match (response.status, kept) {
            (304, Some(Source { etag, body })) => return Ok(Response::revalidated(&etag, body)),
            // The cookie file was read again on the way, so the answer may be somebody else's.
            _ if connection.identity() != identity => {}
            (200, _) => sources.set(key, Source::of(&response), audit).await,
            (404 | 410, _) => sources.set(key, None, audit).await,
            _ => {}
        }
        Ok(response)
    }
}

impl Key {
    fn of(request: &Request, identity: &str) -> Option<Self> {
        let is_plain_read = request.method == "GET"
            && request.header_value("accept") == Some("text/plain")
            && request.header_value("if-none-match").is_none();
        let (object, _) = ObjectRef::split(request.path.below_adt()?).filter(|_| is_plain_read)?;
        let digest = Sha256::digest(format!("{identity} {} {:?}", request.path, request.query));
        Some(Self { request: format!("{digest:x}"), owner: owner_of(&object).to_owned() })
    }
}

impl Source {
    fn of(response: &Response) -> Option<Self> {
        let etag = response.header("etag").filter(|_| response.body.len() <= MAX_SOURCE_BYTES && !response.is_html());
        Some(Self { etag: etag?.to_owned(), body: response.body.clone() })
    }
}

/// By name alone, since a table is also served as a structure.
fn owner_of(object: &ObjectRef) -> &str {
    object.group().unwrap_or(object.name())
}

/// A cache that fails costs time and nothing else.
fn tolerated<T: Default>(result: sqlx::Result<T>, audit: &Audit) -> T {
    result.unwrap_or_else(|error| {
        audit.remark(Level::Warn, &format!("the source cache in ARC1_CACHE_FILE cannot be used: {error}"));
        T::default()
    })
}

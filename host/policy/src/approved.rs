//! The only value that the connection sends. Nothing outside this crate can make or change one.

use adtbox_adt::{AdtPath, Request};

/// How the connection must treat a request when things go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conduct {
    /// Changes nothing, so it can be sent again.
    Read,
    /// Starts or awaits a check. It changes nothing, but can take far longer than other requests.
    Check,
    /// A read of an optional service. One outside ADT may refuse a good logon.
    Probe,
    Lock,
    /// A change that is sent again only after SAP has said that it did not take it.
    Change,
    /// A change that can take far longer than other requests.
    LongChange,
    /// A change that is never sent again, even after 429 or 503.
    Create,
    /// As `Create`, and it can take far longer than other requests.
    LongCreate,
    /// Frees something, and is sent even when all else is refused.
    Cleanup,
}

impl Conduct {
    pub fn is_sent_once(self) -> bool {
        matches!(self, Self::Create | Self::LongCreate)
    }

    pub fn is_long_change(self) -> bool {
        matches!(self, Self::LongChange | Self::LongCreate)
    }

    pub fn mutates(self) -> bool {
        !matches!(self, Self::Read | Self::Check | Self::Probe | Self::Cleanup)
    }
}

/// It has no `Debug`, because its query may hold a lock handle.
pub struct Approved {
    pub(crate) request: Request,
    pub(crate) conduct: Conduct,
}

impl Approved {
    pub fn request(&self) -> &Request {
        &self.request
    }

    pub fn conduct(&self) -> Conduct {
        self.conduct
    }

    /// The condition can only make SAP say less.
    #[must_use]
    pub fn unless_unchanged(self, etag: &str) -> Self {
        Self { request: self.request.header("if-none-match", etag), ..self }
    }
}

/// The fixed requests that the connection needs for itself. Their bodies go to nobody.
#[derive(Clone, Copy, Debug)]
pub enum SessionRequest {
    HeadCoreDiscovery,
    GetCoreDiscovery,
    GetDiscovery,
    /// Sent without the stateful header, which ends a context and frees its locks.
    EndContext,
}

impl SessionRequest {
    pub fn approved(self) -> Approved {
        let (method, path, conduct) = match self {
            Self::HeadCoreDiscovery => ("HEAD", "core/discovery", Conduct::Read),
            Self::GetCoreDiscovery => ("GET", "core/discovery", Conduct::Read),
            Self::GetDiscovery => ("GET", "discovery", Conduct::Read),
            Self::EndContext => ("HEAD", "core/discovery", Conduct::Cleanup),
        };
        Approved { request: Request::new(method, AdtPath::new(path)).accept("application/atomsvc+xml"), conduct }
    }
}

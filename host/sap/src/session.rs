//! Cookies and the CSRF token that belongs to them.

use std::sync::Mutex;

use crate::cookies::{CONTEXT, Jar};
use crate::locked;

#[derive(Clone, Default)]
pub(crate) struct Secrets {
    pub jar: Jar,
    pub token: Option<String>,
}

#[derive(Default)]
pub(crate) struct Session {
    pub secrets: Mutex<Secrets>,
    /// Held while a token is fetched, so that concurrent requests share one.
    pub token_fetch: tokio::sync::Mutex<()>,
    pub stateful: bool,
}

impl Session {
    pub fn reset(&self, jar: Jar) {
        *locked(&self.secrets) = Secrets { jar, token: None };
    }

    pub fn token(&self) -> Option<String> {
        locked(&self.secrets).token.clone()
    }

    pub fn receive_cookie(&self, header: &str) {
        let jar = &mut locked(&self.secrets).jar;
        jar.receive(header);
        if !self.stateful {
            // A stateless request with this cookie would end somebody's context.
            jar.remove(CONTEXT);
        }
    }
}

/// A stateful SAP context with a cookie jar of its own. The locks taken in it die with it.
pub struct Context(pub(crate) Session);

impl Context {
    /// Starts from the logged-on session, so that SAP sees no second logon.
    pub(crate) fn forked_from(session: &Session) -> Self {
        let secrets = Secrets { jar: locked(&session.secrets).jar.clone(), token: None };
        Self(Session { secrets: Mutex::new(secrets), stateful: true, ..Session::default() })
    }

    /// Whether SAP has acknowledged the context. Some systems before 7.51 never do.
    pub fn is_established(&self) -> bool {
        locked(&self.0.secrets).jar.contains(CONTEXT)
    }
}

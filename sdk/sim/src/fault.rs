//! Faults that a test injects.

use std::time::Duration;

#[derive(Clone, Debug)]
pub enum FaultAction {
    /// Answer this instead of handling the request.
    Reply { status: u16, headers: Vec<(String, String)>, body: String },
    /// Wait before handling. The request is carried out even if the client has gone.
    Delay(Duration),
    /// Handle, then wait.
    DelayReply(Duration),
    /// Close the connection without handling.
    Drop,
    /// Handle, then close the connection.
    DropReply,
    /// Handle, then cut the body to this many bytes, with a matching `Content-Length`.
    Truncate(usize),
    /// Answer 200 and stream this many bytes.
    Oversize(usize),
    /// Answer 200 with an HTML logon page.
    LogonPage,
}

impl FaultAction {
    /// An empty reply.
    pub fn status(status: u16) -> Self {
        Self::Reply { status, headers: Vec::new(), body: String::new() }
    }

    pub fn xml(status: u16, body: impl Into<String>) -> Self {
        let headers = vec![("content-type".to_owned(), crate::http::XML.to_owned())];
        Self::Reply { status, headers, body: body.into() }
    }
}

#[derive(Clone, Debug)]
pub struct Fault {
    method: String,
    needle: String,
    action: FaultAction,
    skip: usize,
    remaining: Option<usize>,
}

impl Fault {
    /// Applies to `method` (or `*` for all) where `path?query`, as sent or percent-decoded,
    /// contains `needle` in any case.
    pub fn on(method: &str, needle: &str, action: FaultAction) -> Self {
        Self { method: method.to_uppercase(), needle: needle.to_lowercase(), action, skip: 0, remaining: None }
    }

    /// Acts this often, instead of always.
    #[must_use]
    pub fn times(mut self, times: usize) -> Self {
        self.remaining = Some(times);
        self
    }

    /// Lets this many matching requests pass first.
    #[must_use]
    pub fn skip(mut self, skip: usize) -> Self {
        self.skip = skip;
        self
    }

    /// Counts a request against this fault and says what to do to it.
    pub(crate) fn strike(&mut self, method: &str, target: &str) -> Option<FaultAction> {
        let names_target =
            [target, &crate::http::decode(target)].iter().any(|form| form.to_lowercase().contains(&self.needle));
        if !names_target || (self.method != "*" && self.method != method) {
            return None;
        }
        if self.skip > 0 {
            self.skip -= 1;
            return None;
        }
        if let Some(remaining) = &mut self.remaining {
            *remaining = remaining.checked_sub(1)?;
        }
        Some(self.action.clone())
    }
}

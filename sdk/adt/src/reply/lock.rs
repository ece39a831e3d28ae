//! The reply to a lock request.

use crate::{Error, Response, Result, code};

use super::non_empty;

/// It has no `Debug`, so that the handle cannot reach a log.
pub struct LockGrant {
    pub handle: String,
    /// The request that already holds the object.
    pub transport: Option<String>,
    pub is_local: bool,
}

impl LockGrant {
    pub fn parse(response: Response) -> Result<Self> {
        let data = response.xml()?.into_asx_data()?;
        // `MODIFICATION_SUPPORT` says `NoModification` on writable objects too; only the handle counts.
        let handle = non_empty(data.text_at("LOCK_HANDLE"))
            .ok_or_else(|| Error::new(code::SAP_HTTP_ERROR, "SAP gave no lock, so the object cannot be changed"))?;
        Ok(Self { handle, transport: non_empty(data.text_at("CORRNR")), is_local: data.text_at("IS_LOCAL") == "X" })
    }
}

//! The logon for one Git server.

use adtbox_adt::Result;
use adtbox_policy::{RemoteHost, RemoteLogon};
use adtbox_runtime::StoredLogon;

use super::Settings;
use super::table::{GIT_HOST, GIT_PASSWORD, GIT_TOKEN, GIT_USER};

impl Settings {
    pub fn git_logon(&self) -> Result<Option<StoredLogon>> {
        let logon = RemoteLogon::new(self.text(&GIT_USER), self.text(&GIT_PASSWORD), self.text(&GIT_TOKEN));
        let logon = logon.map_err(|error| {
            adtbox_adt::Error::config(error.message)
                .with_hint("set ADTBOX_GIT_USER and ADTBOX_GIT_PASSWORD, or ADTBOX_GIT_TOKEN")
        })?;
        let Some(logon) = logon else { return Ok(None) };
        let host = self.text(&GIT_HOST).and_then(RemoteHost::parse).ok_or_else(|| {
            self.invalid(&GIT_HOST, "must name the one Git server that gets the logon")
                .with_hint("set it in the environment as HOST or HOST:PORT, such as git.example.com")
        })?;
        Ok(Some(StoredLogon { host, logon }))
    }
}

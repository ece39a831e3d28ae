//! Which Git backends are used, and the logon for one Git server.

use adtbox_adt::Result;
use adtbox_policy::{ABAPGIT, GCTS, RemoteHost, RemoteLogon};
use adtbox_runtime::StoredLogon;

use super::Settings;
use super::table::{FEATURE_ABAPGIT, FEATURE_GCTS, GIT_HOST, GIT_PASSWORD, GIT_TOKEN, GIT_USER, Setting};

impl Settings {
    /// `on`, `off` or `auto`.
    pub(super) fn feature(&self, setting: &Setting) -> Result<&'static str> {
        self.choice(setting, &["on", "off", "auto"].map(|mode| (mode, mode)))
    }

    pub(super) fn features_off(&self) -> Result<Vec<&'static str>> {
        let mut off = Vec::new();
        for (name, setting) in [(ABAPGIT, &FEATURE_ABAPGIT), (GCTS, &FEATURE_GCTS)] {
            off.extend((self.feature(setting)? == "off").then_some(name));
        }
        Ok(off)
    }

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

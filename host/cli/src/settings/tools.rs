//! How tools are listed, and where their reads are kept.

use adtbox_adt::Result;
use adtbox_runtime::{CacheMode, ToolMode};

use super::Settings;
use super::table::{CACHE, CACHE_FILE, NULLABLE_OPTIONALS, TOOL_MODE};

impl Settings {
    pub fn tool_mode(&self) -> Result<ToolMode> {
        Ok(ToolMode {
            hyperfocused: self.choice(&TOOL_MODE, &[("standard", false), ("hyperfocused", true)])?,
            nullable_optionals: self.choice(&NULLABLE_OPTIONALS, &[("on", true), ("off", false), ("auto", false)])?,
        })
    }

    pub fn cache_mode(&self) -> Result<CacheMode> {
        let (memory, sqlite) = (CacheMode::Memory, CacheMode::Sqlite(self.path(&CACHE_FILE).unwrap_or_default()));
        let modes = [("auto", &memory), ("memory", &memory), ("sqlite", &sqlite), ("none", &CacheMode::None)];
        self.choice(&CACHE, &modes).cloned()
    }
}

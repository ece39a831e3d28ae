//! Where the journal is, and how much of it is kept.

use std::path::PathBuf;
use std::time::Duration;

use adtbox_adt::Result;
use adtbox_runtime::JournalSettings;

use super::{Settings, data_dir, table};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

impl Settings {
    pub fn journal(&self) -> Result<JournalSettings> {
        Ok(JournalSettings {
            folder: if self.demo { Self::demo_journal() } else { data_dir().map(|folder| folder.join("journal")) },
            // The demo has another port each time.
            system: self.demo.then(|| "demo".to_owned()),
            kept_for: DAY * self.count(&table::JOURNAL_DAYS)? as u32,
            max_bytes: self.count(&table::JOURNAL_MAX_BYTES)? as u64,
        })
    }

    pub fn demo_journal() -> Result<PathBuf> {
        Ok(data_dir()?.join("demo-journal"))
    }
}

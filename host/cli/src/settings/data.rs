//! The settings for table rows.

use adtbox_adt::Result;
use adtbox_policy::{SourceList, SourceLists};
use adtbox_sap::DataSettings;

use super::Settings;
use super::table::{self, Setting};

impl Settings {
    pub fn data_settings(&self) -> Result<DataSettings> {
        Ok(DataSettings {
            gzip_bodies: self.boolean(&table::GZIP_DATA_BODY)?,
            max_bytes: self.count(&table::MAX_DATA_BYTES)?,
            max_concurrent: self.count(&table::MAX_CONCURRENT_DATA)?,
        })
    }

    pub(super) fn data_sources(&self) -> Result<SourceLists> {
        Ok(SourceLists {
            blocked: self.source_list(&table::BLOCKED_DATA_SOURCES)?,
            allowed: self.source_list(&table::ALLOWED_DATA_SOURCES)?,
        })
    }

    /// An empty entry is an error, since it may be a variable that was not set.
    fn source_list(&self, setting: &Setting) -> Result<Option<SourceList>> {
        let Some(text) = self.text(setting) else { return Ok(None) };
        let names = text.split(',').zip(1..).map(|(entry, position)| {
            SourceList::entry(entry).map_err(|problem| {
                self.invalid(setting, &format!("cannot be used at entry {position}: {problem}"))
                    .with_hint("give exact names with one comma between them, as in USR02,PA0002")
            })
        });
        Ok(Some(SourceList::new(setting.name.to_owned(), names.collect::<Result<_>>()?)))
    }
}

//! Reads the journal.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader};

use adtbox_adt::{Error, Result, code};
use adtbox_sap::ConnectionSettings;
use serde::{Deserialize, Serialize};

use super::entry::{FORMAT_VERSION, Header, Record, SavedText};
use super::reversal::Reversal;
use super::{EXTENSION, Journal, is_id};
use crate::Dispatcher;
use crate::private_dir::PrivateDir;

const FIND_IDS: &str = "`adtbox history` lists the entries that are kept";

/// What one call changed.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub id: String,
    #[serde(flatten)]
    pub header: Header,
    /// The steps that were done.
    pub changes: Vec<String>,
    /// The steps that may or may not have happened.
    pub uncertain: Vec<String>,
    /// The code that the call failed with.
    pub error: Option<String>,
    pub can_undo: bool,
    /// The steps that an undo would leave as they are.
    pub irreversible: Vec<String>,
    pub undone_by: Option<String>,
    #[serde(skip)]
    pub(super) records: Vec<Record>,
}

impl Entry {
    fn new(id: String, header: Header, records: Vec<Record>) -> Self {
        let (changes, uncertain, error) = match records.last() {
            Some(Record::End { done, unknown, error }) => {
                (done.clone(), unknown.iter().cloned().collect(), error.clone())
            }
            // The process died, or is still at work.
            _ => {
                let mut steps: Vec<_> = records.iter().filter_map(Record::step).map(String::from).collect();
                steps.dedup();
                (Vec::new(), steps, None)
            }
        };
        let entry = Self {
            id,
            header,
            changes,
            uncertain,
            error,
            can_undo: false,
            irreversible: Vec::new(),
            undone_by: None,
            records,
        };
        let Reversal { objects, irreversible } = Reversal::of(&entry);
        Self { can_undo: !objects.is_empty(), irreversible, ..entry }
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &String> {
        self.changes.iter().chain(&self.uncertain)
    }

    /// The texts as they were before the call.
    pub fn previous_texts(&self) -> impl Iterator<Item = &SavedText> {
        self.records.iter().filter_map(|record| match record {
            Record::Text(text) if text.before.is_some() => Some(text),
            _ => None,
        })
    }
}

impl Journal {
    /// The newest first. With a connection, only the entries of its system and client.
    pub(super) fn entries<'a>(
        &'a self,
        connection: Option<&'a ConnectionSettings>,
    ) -> Result<impl Iterator<Item = Result<Entry>> + 'a> {
        let folder = self.folder().map_err(|error| unreadable("the journal", &error))?;
        let ids = Self::ids(&folder).map_err(|error| unreadable("the journal", &error))?;
        let mut undone = HashMap::new();
        Ok(ids.into_iter().filter_map(move |id| {
            let is_wanted = |header: &Header| connection.is_none_or(|it| self.is_about(header, it));
            let mut entry = match read(&folder, &id, is_wanted) {
                Ok(entry) => entry?,
                Err(error) => return Some(Err(unreadable(&format!("the journal's entry {id}"), &error))),
            };
            entry.undone_by = undone.remove(&id);
            // An undo that was undone has left its target in force.
            if entry.error.is_none() && entry.uncertain.is_empty() && entry.undone_by.is_none() {
                undone.extend(entry.header.undoes.clone().map(|target| (target, id)));
            }
            Some(Ok(entry))
        }))
    }

    pub(super) fn is_about(&self, header: &Header, connection: &ConnectionSettings) -> bool {
        header.system == self.system_name(connection) && header.client == connection.client
    }

    pub(super) fn entry(&self, id: &str) -> Result<Entry> {
        let id = id.trim().to_ascii_lowercase();
        if !is_id(&id) {
            return Err(Error::invalid_argument(format!("`{id:.60}` is no entry's id")).with_hint(FIND_IDS));
        }
        let entry = self.folder().and_then(|folder| read(&folder, &id, |_| true));
        entry
            .map_err(|error| unreadable(&format!("the journal's entry {id}"), &error))?
            .ok_or_else(|| Error::new(code::NOT_FOUND, format!("the journal has no entry {id}")).with_hint(FIND_IDS))
    }
}

/// Nothing if it is gone, has only just been made, or is not wanted.
fn read(folder: &PrivateDir, id: &str, is_wanted: impl Fn(&Header) -> bool) -> io::Result<Option<Entry>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let mut file = match folder.file(&format!("{id}{EXTENSION}")) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        file => BufReader::new(file?),
    };
    let mut next_line = || {
        let mut line = Vec::new();
        file.read_until(b'\n', &mut line)?;
        // A line without its end never reached the disk whole, so its step was not sent.
        io::Result::Ok(line.ends_with(b"\n").then_some(line))
    };
    let Some(first) = next_line()? else { return Ok(None) };
    if serde_json::from_slice::<Versioned>(&first)?.version != FORMAT_VERSION {
        return Err(io::Error::other("a newer adtbox wrote it"));
    }
    let (header, mut records) = (serde_json::from_slice(&first)?, Vec::new());
    if !is_wanted(&header) {
        return Ok(None);
    }
    while let Some(line) = next_line()? {
        records.push(serde_json::from_slice(&line)?);
    }
    Ok(Some(Entry::new(id.to_owned(), header, records)))
}

fn unreadable(what: &str, error: &io::Error) -> Error {
    Error::new(code::IO_ERROR, format!("{what} cannot be read: {error}"))
}

impl Dispatcher {
    /// The newest entries of this system, or of every system. One that cannot be read is an error in its place.
    pub fn history(&self, limit: usize, every_system: bool) -> Result<Vec<Result<Entry>>> {
        let scope = self.new_scope(self.limits, None);
        let connection = scope.system().ok().filter(|_| !every_system).map(|system| system.connection.settings());
        // The texts of a long list need not all be in memory.
        let brief = |entry: Result<Entry>| entry.map(|entry| Entry { records: Vec::new(), ..entry });
        Ok(self.journal.entries(connection)?.take(limit).map(brief).collect())
    }

    pub fn journal_entry(&self, id: &str) -> Result<Entry> {
        let entry = self.journal.entry(id)?;
        let mut newer = self.journal.entries(None)?.flatten().take_while(|other| other.id >= entry.id);
        let undone_by = newer.find(|other| other.id == entry.id).and_then(|own| own.undone_by);
        Ok(Entry { undone_by, ..entry })
    }
}

//! What of an entry can be taken back, from the entry alone.

use std::collections::HashSet;

use adtbox_adt::{ObjectRef, Part};

use super::entry::{Record, StoredObject};
use super::history::Entry;

pub(super) struct Reversal {
    pub objects: Vec<Reversed>,
    pub irreversible: Vec<String>,
}

/// What a call did to one object, all steps taken together.
pub(super) struct Reversed {
    pub object: ObjectRef,
    pub was_created: bool,
    /// Its package and description.
    pub was_deleted: Option<(String, String)>,
    pub sources: Vec<Source>,
    steps: Vec<String>,
    /// Whether the call changed a text of it that cannot be put back.
    has_other_text: bool,
}

pub(super) struct Source {
    pub part: Part,
    pub before: String,
    /// The fingerprint of each text that the call sent.
    pub after: Vec<String>,
}

impl Reversal {
    pub fn of(entry: &Entry) -> Self {
        let sent: HashSet<_> = entry.steps().map(String::as_str).collect();
        let mut objects = Vec::new();
        for record in entry.records.iter().filter(|record| record.step().is_some_and(|step| sent.contains(step))) {
            note(&mut objects, record);
        }
        objects.retain(Reversed::is_reversible);
        let covered: HashSet<_> = objects.iter().flat_map(|it| &it.steps).collect();
        let irreversible = entry.steps().filter(|step| !covered.contains(step)).cloned().collect();
        Self { objects, irreversible }
    }
}

fn note(objects: &mut Vec<Reversed>, record: &Record) -> Option<()> {
    let (step, own) = match record {
        Record::Created { step, object } => {
            let own = reversed(objects, object)?;
            own.was_created = true;
            (step, own)
        }
        Record::Deleted { step, object, package, description } => {
            let own = reversed(objects, object)?;
            own.was_deleted = Some((package.clone(), description.clone()));
            (step, own)
        }
        Record::Text(text) => {
            let own = reversed(objects, &text.object)?;
            let Ok(part) = Part::parse(&text.part) else {
                own.has_other_text = true;
                return None;
            };
            match own.sources.iter_mut().find(|source| source.part == part) {
                Some(source) => source.after.extend(text.after.clone()),
                None => {
                    let (before, after) =
                        (text.before.clone().unwrap_or_default(), text.after.iter().cloned().collect());
                    own.sources.push(Source { part, before, after });
                }
            }
            (&text.step, own)
        }
        Record::End { .. } => return None,
    };
    own.steps.push(step.clone());
    Some(())
}

fn reversed<'a>(objects: &'a mut Vec<Reversed>, stored: &StoredObject) -> Option<&'a mut Reversed> {
    let object = ObjectRef::new(&stored.kind, &stored.name, stored.group.as_deref()).ok()?;
    let at = objects.iter().position(|known| known.object == object).unwrap_or(objects.len());
    if at == objects.len() {
        let (was_created, was_deleted, sources, steps, has_other_text) = Default::default();
        objects.push(Reversed { object, was_created, was_deleted, sources, steps, has_other_text });
    }
    objects.get_mut(at)
}

impl Reversed {
    fn is_reversible(&self) -> bool {
        // Only then do the sources show that nobody has added to it, and bring all of it back.
        let is_its_sources = !self.has_other_text
            && self.object.kind().code != "FUGR"
            && self.sources.iter().any(|source| source.part == Part::Main);
        match (self.was_created, &self.was_deleted) {
            (true, Some(_)) => false,
            (false, None) => !self.sources.is_empty() && self.sources.iter().all(|source| !source.after.is_empty()),
            _ => is_its_sources,
        }
    }

    /// The action of SAPWrite that does the same as undoing this.
    pub fn action(&self) -> &'static str {
        match (self.was_created, &self.was_deleted) {
            (true, _) => "delete",
            (_, Some(_)) => "create",
            _ => "update",
        }
    }
}

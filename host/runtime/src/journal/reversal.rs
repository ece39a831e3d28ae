//! What of an entry can be taken back, from the entry alone.

use std::collections::HashSet;

use adtbox_adt::reply::TextPart;
use adtbox_adt::{ObjectRef, Part};

use super::entry::{Record, SavedText, StoredObject};
use super::history::Entry;

const NOT_RESTORED: &str = "A deleted object comes back with its package, description and latest sources or document. \
    Other attributes are not restored: an RFC or update function module comes back as a normal one, and a BDEF \
    extension as a plain BDEF. Nor are text symbols, documentation, versions and a table's rows.";

pub(super) struct Reversal {
    pub objects: Vec<Reversed>,
    pub irreversible: Vec<String>,
}

/// What a call did to one object, all steps taken together.
pub(super) struct Reversed {
    pub object: ObjectRef,
    pub was_created: bool,
    pub created_in: Option<String>,
    /// Its package and description.
    pub was_deleted: Option<(String, String)>,
    pub sources: Vec<Replaced<Part>>,
    pub pools: Vec<Replaced<TextPart>>,
    steps: Vec<String>,
    /// Whether the call changed a text of it that cannot be put back.
    has_other_text: bool,
}

pub(super) struct Replaced<P> {
    pub part: P,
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

    /// What a person should know before, and after, an undo.
    pub fn caveat(&self) -> Option<String> {
        let mut sentences = Vec::new();
        if !self.irreversible.is_empty() {
            sentences.push(format!("An undo cannot take back: {}.", self.irreversible.join(", ")));
        }
        if self.objects.iter().any(|it| it.was_deleted.is_some()) {
            sentences.push(NOT_RESTORED.to_owned());
        }
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}

fn note(objects: &mut Vec<Reversed>, record: &Record) -> Option<()> {
    let (step, own) = match record {
        Record::Created { step, object, package } => {
            let own = reversed(objects, object)?;
            own.was_created = true;
            own.created_in.clone_from(package);
            (step, own)
        }
        Record::Deleted { step, object, package, description } => {
            let own = reversed(objects, object)?;
            own.was_deleted = Some((package.clone(), description.clone()));
            (step, own)
        }
        Record::Text(text) => {
            let own = reversed(objects, &text.object)?;
            match (Part::parse(&text.part), TextPart::parse(&text.part)) {
                (Ok(part), _) => note_text(&mut own.sources, part, text),
                (_, Ok(part)) => {
                    note_text(&mut own.pools, part, text);
                    // Putting a pool back activates it.
                    own.steps.push(format!("activate the texts of {}", own.object));
                }
                _ => {
                    own.has_other_text = true;
                    return None;
                }
            }
            (&text.step, own)
        }
        Record::End { .. } => return None,
    };
    own.steps.push(step.clone());
    Some(())
}

fn note_text<P: PartialEq>(known: &mut Vec<Replaced<P>>, part: P, SavedText { before, after, .. }: &SavedText) {
    match known.iter_mut().find(|replaced| replaced.part == part) {
        Some(replaced) => replaced.after.extend(after.clone()),
        None => known.push(Replaced {
            part,
            before: before.clone().unwrap_or_default(),
            after: Vec::from_iter(after.clone()),
        }),
    }
}

fn reversed<'a>(objects: &'a mut Vec<Reversed>, stored: &StoredObject) -> Option<&'a mut Reversed> {
    let object = ObjectRef::new(&stored.kind, &stored.name, stored.group.as_deref()).ok()?;
    let at = objects.iter().position(|known| known.object == object).unwrap_or(objects.len());
    if at == objects.len() {
        let (was_created, created_in, was_deleted, sources, pools, steps, has_other_text) = Default::default();
        objects.push(Reversed { object, was_created, created_in, was_deleted, sources, pools, steps, has_other_text });
    }
    objects.get_mut(at)
}

impl Reversed {
    fn is_reversible(&self) -> bool {
        // Only then do the sources show that nobody has added to it, and bring all of it back.
        let is_its_sources = !self.has_other_text
            && self.pools.is_empty()
            && self.object.kind().code != "FUGR"
            && self.sources.iter().any(|source| source.part == Part::Main);
        match (self.was_created, &self.was_deleted) {
            (true, Some(_)) => false,
            (false, None) => !self.steps.is_empty() && self.sources.iter().all(|source| !source.after.is_empty()),
            _ => is_its_sources,
        }
    }

    /// The action of SAPWrite that does the same as undoing this.
    pub fn action(&self) -> &'static str {
        match (self.was_created, &self.was_deleted) {
            (true, _) => "delete",
            (_, Some(_)) => "create",
            _ if self.sources.is_empty() => "edit_text_symbols",
            _ => "update",
        }
    }
}

//! What a request holds at one moment: its objects with their active sources, and the entries that no check covers.

use std::collections::{BTreeSet, HashMap};

use adtbox_sdk::reply::SearchHit;
use adtbox_sdk::reply::transport::Transport;
use adtbox_sdk::{ObjectRef, Part, Response, Result, adt, code, short_type, system};
use sha2::{Digest, Sha256};

use super::model::Check::{self, Atc, Diff, Inactive, Lint, Syntax};
use super::model::{Object, Progress, Source, SourceId, Uncovered};
use crate::diff::objects::{self, Changed, Place};

/// The checks that apply to each type.
const CHECKS: &[(&[&str], &[Check])] = &[
    (&["CLAS", "PROG", "FUGR"], &Check::ALL),
    (&["INTF", "INCL", "FUNC", "DDLS"], &[Diff, Inactive, Syntax, Lint, Atc]),
    (&["DCLS", "DDLX", "BDEF", "SRVD", "TABL"], &[Diff, Inactive, Syntax, Atc]),
    (&["DTEL", "DOMA", "TTYP", "MSAG", "SRVB"], &[Inactive, Atc]),
];
/// The pieces that stand for the definition of a type without source.
const DEFINITIONS: [(&str, &str); 4] = [("DTED", "DTEL"), ("DOMD", "DOMA"), ("TTYD", "TTYP"), ("MSAD", "MSAG")];
const NO_CHECK: &str = "no check knows this type of entry";
const UNFOUND: &str = "SAP's search does not find it, so the request may delete it";
pub const DELETED: &str = "it no longer exists, so the request deletes it";

#[derive(Default)]
pub struct Inventory {
    pub objects: Vec<Object>,
    pub uncovered: Vec<Uncovered>,
    /// What the diff can compare.
    pub comparable: Vec<Changed>,
    /// Why not everything could be read.
    pub failure: Option<String>,
}

impl Inventory {
    pub fn of(request: &Transport) -> Self {
        Self::read(request).unwrap_or_else(|error| Self { failure: Some(error.message), ..Self::default() })
    }

    fn read(request: &Transport) -> Result<Self> {
        let (mut inventory, mut entries) = (Self::default(), entries_by_subject(request));
        let mut entries_of = |changed: &Changed| entries.remove(&(short_type(&changed.kind), changed.name.clone()));
        let (mut known, others): (Vec<_>, Vec<_>) =
            objects::of(request)?.into_iter().partition(|changed| !checks_for(&type_of(changed)).is_empty());
        others.iter().for_each(|changed| inventory.leave_uncovered(entries_of(changed).unwrap_or_default(), NO_CHECK));

        let searches = adt::send_all(known.iter().map(|changed| SearchHit::request(&changed.name, 100)));
        let hits: Vec<_> = known.iter_mut().zip(searches).map(|(changed, reply)| settle(changed, reply)).collect();
        let wanted = known.iter().flat_map(sources_of);
        let mut replies = adt::send_all(wanted.map(|id| id.request("active"))).into_iter();
        for (changed, hit) in known.into_iter().zip(hits) {
            let texts = sources_of(&changed).into_iter().zip(&mut replies);
            let texts: Vec<_> = texts.map(|(id, reply)| (id, reply.and_then(Response::source))).collect();
            let entries = entries_of(&changed).unwrap_or_default();
            if matches!(hit, Ok(None)) && lacks_source(&changed, &texts) {
                // Only a source that SAP says is absent proves a deletion.
                inventory.leave_uncovered(entries, if texts.is_empty() { UNFOUND } else { DELETED });
            } else {
                inventory.add(changed, hit.ok().flatten(), entries, texts);
            }
        }
        Ok(inventory)
    }

    fn leave_uncovered(&mut self, entries: BTreeSet<String>, reason: &'static str) {
        self.uncovered.extend(entries.into_iter().map(|entry| Uncovered { entry, reason }));
    }

    fn add(&mut self, changed: Changed, hit: Option<SearchHit>, entries: BTreeSet<String>, texts: Vec<Text>) {
        let (kind, name) = owner_of(&changed);
        let at = self.objects.iter().position(|it| it.kind == kind && it.name == name).unwrap_or_else(|| {
            let progress = checks_for(&kind).iter().map(|check| (*check, Progress::Due)).collect();
            self.objects.push(Object { kind, name, progress, ..Object::default() });
            self.objects.len() - 1
        });
        let object = &mut self.objects[at];
        object.entries.extend(entries);
        if let Some(hit) = hit.filter(|_| changed.name == object.name) {
            object.description = hit.description;
        }
        let mut failures = Vec::new();
        for (id, text) in texts {
            let is_optional = id.part != Part::Main;
            let text = text.map_err(|it| failures.extend((!(is_optional && it.is(code::NOT_FOUND))).then_some(it)));
            object.sources.push(Source { id, active: text.ok(), comparison: None });
        }
        let spoilt: &[Check] = match &changed.place {
            Place::Lost(error) => {
                failures.push(error.clone());
                checks_for(&object.kind)
            }
            _ => &[Diff, Inactive, Lint],
        };
        if let Some(error) = failures.first() {
            let applying = checks_for(&object.kind).iter().filter(|check| spoilt.contains(check));
            applying.for_each(|check| object.add_gap(*check, format!("the source cannot be read: {error}")));
            self.failure.get_or_insert_with(|| format!("{}: {error}", object.label()));
        } else if matches!(changed.place, Place::Found(_)) {
            self.comparable.push(changed);
        }
    }

    /// Stays the same when a task is released, which only copies its entries to the request.
    pub fn fingerprint(&self, request: &Transport) -> Option<String> {
        let ids = request.ids().map(|id| format!("id {id}"));
        let entries = request.entries().map(|(_, entry)| format!("entry {}", entry.key()));
        let sources =
            self.objects.iter().flat_map(|object| &object.sources).filter_map(|Source { id, active, .. }| {
                Some(format!("source {} {} {:x}", id.object, id.part.as_str(), Sha256::digest(active.as_ref()?)))
            });
        let facts: BTreeSet<_> = ids.chain(entries).chain(sources).chain([format!("to {}", request.target)]).collect();
        let digest = Sha256::digest(Vec::from_iter(facts).join("\0"));
        self.failure.is_none().then(|| format!("{digest:.32x}"))
    }
}

type Text = (SourceId, Result<String>);

fn entries_by_subject(request: &Transport) -> HashMap<(String, String), BTreeSet<String>> {
    let mut entries = HashMap::<_, BTreeSet<_>>::new();
    for (_, entry) in request.entries() {
        let (subject, key) = (entry.subject(), entry.key().split_whitespace().collect::<Vec<_>>().join(" "));
        entries.entry((short_type(&subject.kind), subject.name)).or_default().insert(key);
    }
    entries
}

fn checks_for(kind: &str) -> &'static [Check] {
    CHECKS.iter().find(|(kinds, _)| kinds.contains(&kind)).map_or(&[], |(_, checks)| checks)
}

fn type_of(changed: &Changed) -> String {
    let defined = DEFINITIONS.iter().find(|(piece, _)| *piece == changed.kind);
    defined.map_or_else(|| short_type(&changed.kind), |(_, kind)| (*kind).to_owned())
}

/// The members of a function group are compiled, checked and tested as that group.
fn owner_of(changed: &Changed) -> (String, String) {
    match &changed.place {
        Place::Found(object) => {
            let (kind, name) = object.group().map_or((object.kind().code, object.name()), |group| ("FUGR", group));
            (kind.to_owned(), name.to_owned())
        }
        _ => (type_of(changed), changed.name.clone()),
    }
}

/// The type in the object directory, which does not tell an include from a program.
pub fn directory_type(kind: &str) -> String {
    short_type(kind).split('/').next().unwrap_or_default().replace("INCL", "PROG")
}

/// Gives the search's hit for the object. An entry does not always tell a program from an include, or a table
/// from a structure, so for those the hit decides.
fn settle(changed: &mut Changed, reply: Result<Response>) -> Result<Option<SearchHit>> {
    let kind = directory_type(&type_of(changed));
    let is_it = |hit: &SearchHit| hit.object_name == changed.name && directory_type(&hit.object_type) == kind;
    let hit = SearchHit::parse_all(reply?)?.into_iter().find(is_it);
    let found = match kind.as_str() {
        // 7.50 serves tables as structures.
        "TABL" if !system::has_collection("ddic/tables")? => ObjectRef::new("TABL/DS", &changed.name, None).ok(),
        "TABL" | "PROG" => hit.as_ref().and_then(|hit| ObjectRef::owning(&hit.uri)),
        _ => None,
    };
    if let (Some(found), Place::Found(object)) = (found, &mut changed.place) {
        *object = found;
    }
    Ok(hit)
}

/// A class is checked whole, whichever of its pieces the request holds.
fn sources_of(changed: &Changed) -> Vec<SourceId> {
    let Place::Found(object) = &changed.place else { return Vec::new() };
    let parts = if object.kind().code == "CLAS" { &Part::ALL[..] } else { &[Part::Main] };
    parts.iter().map(|&part| SourceId { object: object.clone(), part }).collect()
}

fn lacks_source(changed: &Changed, texts: &[Text]) -> bool {
    match &changed.place {
        Place::Found(_) => texts.iter().all(|(_, text)| text.as_ref().is_err_and(|error| error.is(code::NOT_FOUND))),
        // It is unconfirmed that every release's search finds the includes of a function group.
        Place::Lost(error) => error.is(code::NOT_FOUND) && changed.kind != "FUGR/I",
        Place::NoSource => true,
    }
}

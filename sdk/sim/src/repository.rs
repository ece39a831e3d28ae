//! What the system stores: packages, objects with their versions, and transport requests.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::SYSTEM_ID;
use crate::endpoints::git::Remote;
use crate::endpoints::manage::{launchpad, packages};
use crate::kinds::{self, ObjectType};
use crate::refusal::Refusal;

pub const MAIN: &str = "main";
pub const TEST_CLASSES: &str = "testclasses";

#[derive(Clone, PartialEq)]
pub struct Repository {
    pub packages: BTreeMap<String, Package>,
    pub objects: BTreeMap<Key, Object>,
    pub requests: BTreeMap<String, TransportRequest>,
    /// Git remotes, by URL.
    pub remotes: BTreeMap<String, Remote>,
    /// The launchpad's catalogs and groups, by id.
    pub launchpad: BTreeMap<String, launchpad::Page>,
}

/// An object's kind and name, such as `CLAS ZCL_SCRATCH`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    pub fn new(kind: &str, name: &str) -> Self {
        Self(format!("{kind} {name}").to_uppercase())
    }

    pub fn kind(&self) -> &str {
        self.0.split_once(' ').unwrap_or_default().0
    }

    pub fn name(&self) -> &str {
        self.0.split_once(' ').unwrap_or_default().1
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Seconds since 1970. Displays in ISO 8601.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub i64);

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now().as_second())
    }

    pub fn digits(self) -> String {
        self.format("%Y%m%d%H%M%S")
    }

    pub fn http_date(self) -> String {
        self.format("%a, %d %b %Y %H:%M:%S GMT")
    }

    fn format(self, pattern: &str) -> String {
        Timestamp::from_second(self.0).unwrap_or_default().strftime(pattern).to_string()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.format("%Y-%m-%dT%H:%M:%SZ"))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Package {
    pub description: String,
    pub parent: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attributes: Option<packages::Attributes>,
}

/// Whether changes in a package stay out of transport requests.
pub fn is_local(package: &str) -> bool {
    package.starts_with('$')
}

pub fn software_component(package: &str) -> &'static str {
    if is_local(package) { "LOCAL" } else { "HOME" }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Object {
    #[serde(rename = "type")]
    pub object_type: &'static ObjectType,
    pub name: String,
    pub description: String,
    pub package: String,
    /// The function group of a function module or include.
    pub group: Option<String>,
    pub master_language: String,
    pub created_by: String,
    pub created_at: Time,
    pub parts: BTreeMap<String, Part>,
    #[serde(flatten)]
    pub extras: Extras,
}

/// What an object has beside its parts. None of it has an inactive version.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    /// Attributes of the document's root, such as `srvb:published`. They replace those of the type.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, String>,
    /// Text elements with LF line ends, by part: `symbols`, `selections` or `headings`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub texts: BTreeMap<String, String>,
    /// Release states by contract, such as `RELEASED` for `C1`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub api_states: BTreeMap<String, String>,
}

impl Object {
    pub fn key(&self) -> Key {
        Key::new(self.object_type.kind, &self.name)
    }

    /// What a transport request records when this object changes.
    pub fn transport_key(&self) -> Key {
        self.object_type.transport_key(self.group.as_deref(), &self.name)
    }

    /// The parts that have an inactive version, with that version.
    pub fn drafts(&self) -> impl Iterator<Item = (&str, &Revision)> {
        self.parts.iter().filter_map(|(name, part)| Some((name.as_str(), part.inactive.as_ref()?)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Version {
    Active,
    Inactive,
}

impl Version {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Inactive => "inactive",
        }
    }
}

/// One source text of an object: `main`, or an include of a class.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub active: Option<Revision>,
    pub inactive: Option<Revision>,
    /// Oldest first.
    pub history: Vec<Revision>,
}

impl Part {
    pub fn new(version: Version, revision: Revision) -> Self {
        let mut part = Self::default();
        part.set(version, revision);
        part
    }

    pub fn version(&self, version: Version) -> Option<&Revision> {
        match version {
            Version::Active => self.active.as_ref(),
            Version::Inactive => self.inactive.as_ref(),
        }
    }

    pub fn set(&mut self, version: Version, revision: Revision) {
        match version {
            Version::Active => self.active = Some(revision),
            Version::Inactive => self.inactive = Some(revision),
        }
    }

    /// The active source, unless the last version in the history has the same text.
    pub fn unversioned(&self) -> Option<&Revision> {
        self.active.as_ref().filter(|active| self.history.last().is_none_or(|last| last.text != active.text))
    }

    pub fn activate(&mut self) {
        self.active = self.inactive.take().or(self.active.take());
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// With LF line ends.
    pub text: String,
    pub author: String,
    pub time: Time,
    /// The transport request that a revision in the history went out with.
    pub request: Option<String>,
}

impl Revision {
    pub fn new(text: &str, author: &str, time: Time) -> Self {
        Self { text: text.replace("\r\n", "\n"), author: author.to_owned(), time, request: None }
    }

    pub fn now(text: &str, author: &str) -> Self {
        Self::new(text, author, Time::now())
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RequestStatus {
    Modifiable,
    Released,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TransportRequest {
    pub number: String,
    pub description: String,
    pub owner: String,
    pub status: RequestStatus,
    /// Empty for a local request.
    #[serde(default)]
    pub target: String,
    pub tasks: Vec<Task>,
}

impl TransportRequest {
    pub fn listed_tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| task.status != TaskStatus::Folded)
    }

    pub fn is_open(&self, task: &Task) -> bool {
        self.status == RequestStatus::Modifiable && task.status == TaskStatus::Modifiable
    }

    /// The number that a task's objects are locked in.
    pub fn holder_of<'a>(&'a self, task: &'a Task) -> &'a str {
        if self.is_open(task) { &task.number } else { &self.number }
    }

    pub fn task_with(&self, key: &Key) -> Option<&Task> {
        self.tasks.iter().find(|task| task.objects.contains(key))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub number: String,
    pub owner: String,
    pub objects: BTreeSet<Key>,
    /// Without meaning once the request is released.
    #[serde(default)]
    pub status: TaskStatus,
}

impl Task {
    pub fn new(number: &str, owner: &str) -> Self {
        let (objects, status) = Default::default();
        Self { number: number.to_owned(), owner: owner.to_owned(), objects, status }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TaskStatus {
    #[default]
    Modifiable,
    Released,
    /// Released, and no longer shown.
    Folded,
}

impl Repository {
    pub fn package(&self, name: &str) -> Result<&Package, Refusal> {
        self.packages.get(name).ok_or_else(|| Refusal::ObjectAbsent(name.to_owned()))
    }

    pub fn subpackages(&self, parent: &str) -> impl Iterator<Item = (&String, &Package)> {
        self.packages.iter().filter(move |(_, package)| package.parent.as_deref() == Some(parent))
    }

    /// The function modules and includes of a function group.
    pub fn members(&self, group: &str) -> impl Iterator<Item = &Object> {
        self.objects.values().filter(move |object| object.group.as_deref() == Some(group))
    }

    pub fn insert(&mut self, object: Object) {
        self.objects.insert(object.key(), object);
    }

    pub fn remove(&mut self, key: &Key) {
        self.objects.remove(key);
        if key.kind() == kinds::FUNCTION_GROUP.kind {
            self.objects.retain(|_, object| object.group.as_deref() != Some(key.name()));
        }
    }

    pub fn modifiable_requests(&self) -> impl Iterator<Item = &TransportRequest> {
        self.requests.values().filter(|request| request.status == RequestStatus::Modifiable)
    }

    /// The request that holds an object until it is released.
    pub fn holder(&self, key: &Key) -> Option<&TransportRequest> {
        self.modifiable_requests().find(|request| request.task_with(key).is_some())
    }

    pub fn expect_no_holder(&self, key: &Key) -> Result<(), Refusal> {
        self.holder(key).map_or(Ok(()), |holder| {
            let (request, owner) = (holder.number.clone(), holder.owner.clone());
            Err(Refusal::HeldByRequest { key: key.clone(), request, owner })
        })
    }

    /// Records a change by `user` in the request `number`, unless the object is local.
    pub fn record(&mut self, object: &Object, number: Option<&str>, user: &str) -> Result<(), Refusal> {
        if is_local(&object.package) {
            return Ok(());
        }
        self.record_key(object.transport_key(), number, user)
    }

    pub fn record_key(&mut self, key: Key, number: Option<&str>, user: &str) -> Result<(), Refusal> {
        let number = number.ok_or(Refusal::ParameterMissing("corrNr"))?;
        if self.holder(&key).is_some_and(|holder| holder.number == number) {
            return Ok(());
        }
        self.expect_no_holder(&key)?;

        let spare_number = self.next_number();
        // A task stands for its request here, but not once the request holds the object.
        let request = self
            .requests
            .values_mut()
            .filter(|request| request.status == RequestStatus::Modifiable)
            .find(|request| request.number == number || request.tasks.iter().any(|task| task.number == number))
            .ok_or_else(|| Refusal::RequestNotModifiable(number.to_owned()))?;
        match request.tasks.iter_mut().find(|task| task.owner == user && task.status == TaskStatus::Modifiable) {
            Some(task) => _ = task.objects.insert(key),
            None => request.tasks.push(Task { objects: BTreeSet::from([key]), ..Task::new(&spare_number, user) }),
        }
        Ok(())
    }

    /// A new request has one empty task.
    pub fn add_request(&mut self, description: &str, owner: &str, target: &str) -> TransportRequest {
        let mut request = TransportRequest {
            number: self.next_number(),
            description: description.to_owned(),
            owner: owner.to_owned(),
            status: RequestStatus::Modifiable,
            target: target.to_owned(),
            tasks: Vec::new(),
        };
        self.requests.insert(request.number.clone(), request.clone());
        request.tasks.push(Task::new(&self.next_number(), owner));
        self.requests.insert(request.number.clone(), request.clone());
        request
    }

    pub fn next_number(&self) -> String {
        let prefix = format!("{SYSTEM_ID}K");
        let tasks = self.requests.values().flat_map(|request| &request.tasks);
        let numbers = self.requests.keys().chain(tasks.map(|task| &task.number));
        let serials = numbers.filter_map(|number| number.strip_prefix(&prefix)?.parse::<u32>().ok());
        format!("{prefix}{}", serials.max().unwrap_or(900_000).saturating_add(1))
    }
}

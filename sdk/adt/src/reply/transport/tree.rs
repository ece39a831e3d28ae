//! Requests with their tasks.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use super::{COLLECTION, Entry, NAMESPACE, ORGANIZER, attribute, is_transport_id, path_of};
use crate::xml::Element;
use crate::{AdtPath, Error, Request, Response, Result, code};

const TREE: &str = "application/vnd.sap.adt.transportorganizertree.v1+xml";

pub type Contents = BTreeMap<String, BTreeSet<String>>;

/// What a status letter means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Modifiable,
    Releasing,
    Released,
    Unknown,
}

impl Phase {
    /// `L` and `N` are the protected forms of `D` and `R`.
    pub fn of(status: &str) -> Self {
        match status {
            "D" | "L" => Self::Modifiable,
            "O" => Self::Releasing,
            "R" | "N" => Self::Released,
            _ => Self::Unknown,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Transport {
    pub id: String,
    pub description: String,
    pub owner: String,
    pub status: String,
    /// `K` for workbench, `W` for customizing, `T` for a transport of copies.
    #[serde(rename = "type")]
    pub kind: String,
    pub target: String,
    pub target_desc: String,
    pub tasks: Vec<Task>,
    /// What the request holds itself, such as the objects of its released tasks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Task {
    pub id: String,
    pub description: String,
    pub owner: String,
    pub status: String,
    pub objects: Vec<Entry>,
}

impl Transport {
    pub fn request(id: &str) -> Request {
        Request::get(path_of(id)).accept(ORGANIZER)
    }

    /// `statuses` holds `D`, `R` or both. Without it, SAP leaves out the modifiable requests.
    pub fn list_request(user: Option<&str>, statuses: &str) -> Request {
        Self::tree_request().optional_query("user", user).query("requestType", "KWT").query("requestStatus", statuses)
    }

    pub(super) fn tree_request() -> Request {
        Request::get(AdtPath::new(COLLECTION)).query("targets", true).accept(&format!("{TREE}, {ORGANIZER}"))
    }

    /// The request with this number, or the request of this task with that task alone.
    pub fn parse(id: &str, response: Response) -> Result<Option<Self>> {
        let all = match Self::parse_all(response) {
            Err(error) if error.is(code::NOT_FOUND) => return Ok(None),
            all => all?,
        };
        // For an unknown number, 7.50 sends the user's whole list.
        let found = all.into_iter().find(|request| request.ids().any(|it| it == id));
        Ok(found.map(|mut request| {
            if request.id != id {
                request.objects.clear();
                request.tasks.retain(|task| task.id == id);
            }
            request
        }))
    }

    /// The requests at any depth, each once.
    pub fn parse_all(response: Response) -> Result<Vec<Self>> {
        let root = response.xml()?.expecting(NAMESPACE, "root")?;
        let (mut requests, mut seen, mut open) = (Vec::new(), HashSet::new(), vec![&root]);
        while let Some(element) = open.pop() {
            if element.name != "request" {
                open.extend(element.children.iter().rev());
            } else if seen.insert(number_of(element)?) {
                requests.push(Self::of(element, &root)?);
            }
        }
        Ok(requests)
    }

    fn of(request: &Element, root: &Element) -> Result<Self> {
        let id = number_of(request)?;
        // A task that was asked for stands beside its request.
        let beside = root.children("task").filter(|task| attribute(task, "parent") == id);
        let tasks = request.children("task").chain(beside).map(Task::of).collect::<Result<Vec<_>>>()?;
        let mut objects: Vec<_> = request.children("abap_object").map(Entry::of).collect();
        let known: HashSet<_> = objects.iter().chain(tasks.iter().flat_map(|it| &it.objects)).map(Entry::key).collect();
        let summed_up = request.select("all_objects/abap_object").into_iter().map(Entry::of);
        objects.extend(summed_up.filter(|entry| !known.contains(&entry.key())).collect::<Vec<_>>());
        let [description, owner, status, kind, target, target_desc] =
            ["desc", "owner", "status", "type", "target", "target_desc"].map(|name| attribute(request, name));
        Ok(Self { id, description, owner, status, kind, target, target_desc, tasks, objects })
    }

    /// The number in the reply to either way of creating a request.
    pub fn parse_created(response: Response) -> Result<String> {
        let text = response.clone().text()?;
        let number = match text.trim().strip_prefix("/com.sap.cts/object_record/") {
            Some(number) => Some(number.to_owned()).filter(|it| is_transport_id(it)),
            None => Self::parse_all(response)?.pop().map(|request| request.id),
        };
        number.ok_or_else(|| Error::invalid_response("it names no request"))
    }

    pub fn not_found(id: &str) -> Error {
        Error::new(code::NOT_FOUND, format!("Transport {id} not found.")).with_hint("check the number with a list")
    }

    pub fn phase(&self) -> Phase {
        Phase::of(&self.status)
    }

    pub fn task(&self, id: &str) -> Option<&Task> {
        self.tasks.iter().find(|task| task.id == id)
    }

    /// The status of the request or of one of its tasks.
    pub fn status_of(&self, id: &str) -> Option<&str> {
        if self.id == id { Some(&self.status) } else { self.task(id).map(|task| task.status.as_str()) }
    }

    /// The number of the request, and then those of its tasks.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        [self.id.as_str()].into_iter().chain(self.tasks.iter().map(|task| task.id.as_str()))
    }

    /// Every object with the number of what holds it: those of the tasks, then the request's own.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let holders = self.tasks.iter().map(|task| (&task.id, &task.objects)).chain([(&self.id, &self.objects)]);
        let entries = holders.flat_map(|(id, objects)| objects.iter().map(move |entry| (id.as_str(), entry)));
        entries.filter(|(_, entry)| !entry.is_remark())
    }

    /// Each number with the keys of the objects that it holds. Equal contents are equal here.
    pub fn contents(&self) -> Contents {
        let mut contents: Contents = self.ids().map(|id| (id.to_owned(), BTreeSet::new())).collect();
        for (holder, entry) in self.entries() {
            contents.entry(holder.to_owned()).or_default().insert(entry.key());
        }
        contents
    }

    /// An object that several tasks hold counts once.
    pub fn object_count(&self) -> usize {
        self.entries().map(|(_, entry)| entry.key()).collect::<HashSet<_>>().len()
    }
}

impl Task {
    fn of(task: &Element) -> Result<Self> {
        let [description, owner, status] = ["desc", "owner", "status"].map(|name| attribute(task, name));
        let objects = task.children("abap_object").map(Entry::of).collect();
        Ok(Self { id: number_of(task)?, description, owner, status, objects })
    }

    pub fn phase(&self) -> Phase {
        Phase::of(&self.status)
    }
}

fn number_of(element: &Element) -> Result<String> {
    let number = Some(attribute(element, "number").to_ascii_uppercase()).filter(|it| is_transport_id(it));
    number.ok_or_else(|| Error::invalid_response(format!("a {} in it has no number", element.name)))
}

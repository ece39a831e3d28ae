//! Linking and pulling.

use std::time::{Duration, Instant};

use super::remote::{Files, Link, MAIN_BRANCH};
use super::{REPOSITORIES, expect_installed, failure, field, linked, reach};
use crate::endpoints::create;
use crate::http::Reply;
use crate::refusal::Refusal;
use crate::repository::{Key, MAIN, Object, Package, Revision, Time, Version, is_local};
use crate::routes::{Call, Outcome};
use crate::xml::{Element, Namespace, Node, namespace};
use crate::{Profile, kinds};

const OBJECTS: Namespace = namespace("abapObjects", "http://www.sap.com/adt/abapgit/abapObjects");
const OBJECTS_TYPE: &str = "application/abapgit.adt.repo.object.v2+xml";
const JOB_TIME: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct State {
    jobs: Vec<Job>,
}

pub struct Job {
    pub id: String,
    repository: String,
    ends: Instant,
    rows: Vec<Row>,
}

/// An object, and why it was not imported.
type Row = (Key, Option<&'static str>);

impl State {
    pub(super) fn last_job(&self, repository: &str) -> Option<&Job> {
        self.jobs.iter().rfind(|job| job.repository == repository)
    }

    pub(super) fn forget(&mut self, repository: &str) {
        self.jobs.iter_mut().filter(|job| job.repository == repository).for_each(|job| job.repository.clear());
    }
}

impl Job {
    pub fn status(&self) -> (&'static str, &'static str) {
        match self.rows.iter().any(|(_, problem)| problem.is_some()) {
            _ if Instant::now() < self.ends => ("R", "Pull running"),
            true => ("E", "Pulled with errors"),
            false => ("S", "Pulled successfully"),
        }
    }
}

struct Given {
    body: Node,
    password: Option<String>,
    branch: Option<String>,
    transport: Option<String>,
}

fn given(call: &Call) -> Result<Given, Refusal> {
    expect_installed(call)?;
    call.request.expect_content_type(&["application/abapgit.adt.repo.v3+xml"])?;
    call.request.negotiate(&[OBJECTS_TYPE])?;
    let body = Node::parse(&call.request.body, REPOSITORIES, "repository")?;
    let [user, password, branch, transport] =
        ["remoteUser", "remotePassword", "branchName", "transportRequest"].map(|name| field(&body, REPOSITORIES, name));
    Ok(Given { body, password: user.and(password), branch, transport })
}

fn expect_transport(call: &Call, package: &str, number: Option<&str>) -> Result<(), Refusal> {
    let number = number.unwrap_or_default();
    let is_open = call.repository.modifiable_requests().any(|request| request.number == number);
    if is_local(package) || is_open { Ok(()) } else { Err(failure(format!("Transport {number} not found"))) }
}

pub fn clone(call: &mut Call, _: &[&str]) -> Outcome {
    let Given { body, password, branch, transport } = given(call)?;
    let [url, package] = ["url", "package"].map(|name| field(&body, REPOSITORIES, name).unwrap_or_default());
    let links: Vec<_> = call.repository.remotes.iter().filter_map(|(url, it)| Some((url, it.link.as_ref()?))).collect();
    if let Some((url, link)) = links.iter().find(|(linked, link)| **linked == url || link.package == package) {
        return Err(failure(format!("Repository {url} is already linked to package {}", link.package)));
    }
    if package == "$TMP" || !is_local(&package) && !call.repository.packages.contains_key(&package) {
        return Err(failure(format!("Package {package} cannot be used")));
    }
    expect_transport(call, &package, transport.as_deref())?;
    let highest = links.iter().filter_map(|(_, link)| link.key.parse::<u64>().ok()).max().unwrap_or_default();
    let branch = branch.unwrap_or_else(|| MAIN_BRANCH.to_owned());
    let remote = reach(call, &url, password.as_deref(), false)?;
    let files = remote.files(&branch)?;
    remote.link = Some(Link { key: format!("{:012}", highest + 1), package: package.clone(), branch });
    call.repository.packages.entry(package.clone()).or_insert(Package {
        description: url,
        parent: None,
        attributes: None,
    });
    if call.profile != Profile::Btp {
        deserialize(call, files, &package, transport.as_deref());
    }
    Ok(objects(&[]))
}

pub fn pull(call: &mut Call, captures: &[&str]) -> Outcome {
    let (Given { password, branch, transport, .. }, (url, mut link)) = (given(call)?, linked(call, captures[0])?);
    expect_transport(call, &link.package, transport.as_deref())?;
    let is_cloud = call.profile == Profile::Btp;
    link.branch = branch.filter(|_| is_cloud).unwrap_or(link.branch);
    let remote = reach(call, &url, password.as_deref(), false)?;
    let files = remote.files(&link.branch)?;
    remote.link = Some(link.clone());
    let rows = deserialize(call, files, &link.package, transport.as_deref());
    if !is_cloud {
        // The add-on keeps its log to itself, errors included.
        return Ok(objects(&[]));
    }
    let jobs = &mut call.states.git.jobs;
    let id = format!("0A7C{:028X}", jobs.len() + 1);
    jobs.push(Job { id, repository: link.key, ends: Instant::now() + JOB_TIME, rows });
    Ok(Reply::empty(202))
}

pub fn log(call: &mut Call, captures: &[&str]) -> Outcome {
    linked(call, captures[0])?;
    call.request.negotiate(&[OBJECTS_TYPE])?;
    let job = call.states.git.jobs.iter().find(|job| job.id == captures[1]).ok_or(Refusal::NoHandler)?;
    Ok(objects(if Instant::now() < job.ends { &[] } else { &job.rows }))
}

/// An object that exists is overwritten, whichever package it is in.
fn deserialize(call: &mut Call, files: Files, package: &str, transport: Option<&str>) -> Vec<Row> {
    let user = &call.caller.user;
    let rows = files.into_iter().filter_map(|(key, source)| {
        let mut object = call.repository.objects.get(&key).cloned().or_else(|| new_object(&key, package, user))?;
        let main = object.parts.entry(MAIN.to_owned()).or_default();
        if main.version(Version::Active).is_some_and(|active| active.text == source) {
            return None;
        }
        main.set(Version::Active, Revision::now(&source, user));
        if key.name().starts_with("/OTHER/") {
            return Some((key, Some("Objects cannot be created in foreign namespaces")));
        }
        if call.repository.record(&object, transport, user).is_err() {
            return Some((key, Some("The object is locked in another request")));
        }
        create::complete(&mut object);
        call.repository.insert(object);
        Some((key, None))
    });
    rows.collect()
}

fn new_object(key: &Key, package: &str, user: &str) -> Option<Object> {
    Some(Object {
        object_type: kinds::ALL.into_iter().find(|object_type| object_type.kind == key.kind())?,
        name: key.name().to_owned(),
        description: key.name().to_owned(),
        package: package.to_owned(),
        group: None,
        master_language: "EN".to_owned(),
        created_by: user.to_owned(),
        created_at: Time::now(),
        parts: Default::default(),
        extras: Default::default(),
    })
}

fn objects(rows: &[Row]) -> Reply {
    let rows = rows.iter().map(|(key, problem)| {
        let status = if problem.is_some() { "E" } else { "S" };
        Element::new("abapObjects:abapObject")
            .leaf("abapObjects:type", key.kind())
            .leaf("abapObjects:name", key.name())
            .leaf("abapObjects:status", status)
            .leaf("abapObjects:msgType", status)
            .leaf(
                "abapObjects:msgText",
                problem.map_or_else(|| format!("Object {} imported", key.name()), String::from),
            )
    });
    Reply::xml(OBJECTS_TYPE, &Element::new("abapObjects:abapObjects").declare(&[OBJECTS]).children(rows))
}

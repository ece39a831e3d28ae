//! Creating and deleting packages.

use serde::{Deserialize, Serialize};

use super::refactoring::child;
use crate::endpoints::packages::{PAK, media_types};
use crate::http::{ASX, Reply, adt_segments};
use crate::kinds::{PACKAGE_KIND, package_uri};
use crate::refusal::Refusal;
use crate::repository::{Key, Package, is_local, software_component};
use crate::routes::{Call, Outcome};
use crate::xml::{CORE, Element, Node, flag};
use crate::{COLLEAGUE, Profile, USER};

const MAX_NAME_LENGTH: usize = 30;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Attributes {
    pub kind: String,
    pub software_component: String,
    pub transport_layer: String,
    pub records_changes: bool,
    pub responsible: String,
}

impl Package {
    /// Those that it was created with, or else what its name suggests.
    pub fn attributes(&self, name: &str) -> Attributes {
        self.attributes.clone().unwrap_or_else(|| Attributes {
            kind: "development".to_owned(),
            software_component: software_component(name).to_owned(),
            transport_layer: if is_local(name) { "" } else { "ZDEV" }.to_owned(),
            records_changes: !is_local(name),
            responsible: USER.to_owned(),
        })
    }
}

/// The key of the package that a URI names, if it names one.
pub fn key_at(uri: &str) -> Option<Key> {
    match &adt_segments(uri)?[..] {
        [collection, name] if collection == "packages" => Some(Key::new(PACKAGE_KIND, name)),
        _ => None,
    }
}

fn served(call: &Call) -> Result<&'static [&'static str], Refusal> {
    media_types(call.profile).ok_or_else(|| Refusal::EndpointAbsent(call.request.path.clone()))
}

pub fn create(call: &mut Call, _: &[&str]) -> Outcome {
    call.request.expect_content_type(served(call)?)?;
    let root = Node::parse(&call.request.body, PAK, "package")?;
    let name = root.required_attr(CORE, "name")?.to_uppercase();
    let (flags, transport) = (child(&root, PAK, "attributes")?, child(&root, PAK, "transport")?);
    let parent = child(&root, PAK, "superPackage")?.attr(CORE, "name").map(str::to_uppercase);
    let attributes = Attributes {
        kind: flags.attr(PAK, "packageType").unwrap_or("development").to_owned(),
        software_component: child(transport, PAK, "softwareComponent")?.required_attr(PAK, "name")?.to_uppercase(),
        transport_layer: child(transport, PAK, "transportLayer")?.attr(PAK, "name").unwrap_or_default().to_uppercase(),
        records_changes: flags.attr(PAK, "recordChanges") == Some("true"),
        responsible: root.attr(CORE, "responsible").unwrap_or_default().to_uppercase(),
    };

    let key = Key::new(PACKAGE_KIND, &name);
    if call.repository.packages.contains_key(&name) {
        return Err(Refusal::AlreadyExists(key));
    }
    let Attributes { responsible, software_component, .. } = &attributes;
    let problem = match &parent {
        _ if name.len() > MAX_NAME_LENGTH => Some(format!("The name {name} is too long")),
        _ if ![USER, COLLEAGUE].contains(&responsible.as_str()) => {
            Some(format!("Enter a valid user, not {responsible}, as the person responsible"))
        }
        None if call.profile == Profile::Btp => Some(format!("{software_component} is not a valid software component")),
        Some(parent) if !call.repository.packages.contains_key(parent) => {
            Some(format!("Package {parent} does not exist"))
        }
        _ => None,
    };
    problem.map_or(Ok(()), |text| Err(Refusal::CreationFailed(text)))?;
    let description = root.required_attr(CORE, "description")?.to_owned();
    if attributes.records_changes {
        call.repository.record_key(key, call.request.given("corrNr"), &call.caller.user)?;
    }
    call.repository.packages.insert(name.clone(), Package { description, parent, attributes: Some(attributes) });
    Ok(Reply::empty(201).header("location", package_uri(&name, call.profile)))
}

pub fn lock_or_unlock(call: &mut Call, captures: &[&str]) -> Outcome {
    served(call)?;
    let key = Key::new(PACKAGE_KIND, &captures.concat());
    match call.request.required("_action")? {
        "LOCK" => {
            call.request.negotiate(&[ASX])?;
            let is_recorded = call.repository.package(key.name())?.attributes(key.name()).records_changes;
            let data = Element::new("DATA")
                .leaf("LOCK_HANDLE", call.locks.acquire(&key, call.caller)?)
                .leaf("CORRNR", call.repository.holder(&key).map_or("", |request| &request.number))
                .leaf("IS_LOCAL", flag(!is_recorded));
            Ok(Reply::asx("lock.Result", data))
        }
        "UNLOCK" => {
            call.locks.release(&key, call.caller, call.request.required("lockHandle")?);
            Ok(Reply::empty(200))
        }
        _ => Err(Refusal::ParameterInvalid("_action")),
    }
}

pub fn delete(call: &mut Call, captures: &[&str]) -> Outcome {
    served(call)?;
    let key = Key::new(PACKAGE_KIND, &captures.concat());
    let name = key.name().to_owned();
    let is_recorded = call.repository.package(&name)?.attributes(&name).records_changes;
    call.expect_lock(&key)?;
    let repository = &mut *call.repository;
    if repository.subpackages(&name).next().is_some() || repository.objects.values().any(|it| it.package == name) {
        return Err(Refusal::InvalidData(format!("Package {name} is not empty")));
    }
    if is_recorded {
        repository.record_key(key, call.request.given("corrNr"), &call.caller.user)?;
    }
    repository.packages.remove(&name);
    Ok(Reply::empty(200))
}

//! Activation and the list of inactive objects. Most failures arrive inside a 200.

use super::reference;
use super::source::part_path;
use super::transports::request_uri;
use crate::http::{Reply, XML};
use crate::refusal::Refusal;
use crate::repository::{MAIN, Object, Part, is_local};
use crate::routes::{Address, Call, Outcome};
use crate::xml::{CORE, Element, Namespace, Node, namespace};
use crate::{Profile, kinds, syntax};

const CHECKLIST: Namespace = namespace("chkl", "http://www.sap.com/abapxml/checklist");
const INACTIVE: Namespace = namespace("ioc", "http://www.sap.com/abapxml/inactiveCtsObjects");
const INACTIVE_LIST: &str = "application/vnd.sap.adt.inactivectsobjects.v1+xml";
/// The public, protected and private sections, which SAP activates as separate parts.
const CLASS_SECTIONS: [&str; 3] = ["OSU", "OSO", "OSI"];

pub fn activate(call: &mut Call, _: &[&str]) -> Outcome {
    call.request.negotiate(&[XML])?;
    if call.request.required("method")? != "activate" {
        return Err(Refusal::ParameterInvalid("method"));
    }
    let body = Node::parse(&call.request.body, CORE, "objectReferences")?;
    let mut addresses = Vec::new();
    for reference in body.children(CORE, "objectReference") {
        let uri = reference.required_attr(CORE, "uri")?;
        if !super::text_pools::is_activatable(call, uri)? {
            addresses.push(Address::parse(uri, call.profile)?);
        }
    }

    let mut pending: Vec<&Object> = Vec::new();
    let mut errors = Vec::new();
    for address in &addresses {
        call.locks.expect_free(&address.key(), call.caller)?;
        match call.object(address) {
            Ok(object) if object.drafts().next().is_none() || pending.contains(&object) => {}
            Ok(object) => pending.push(object),
            Err(_) => {
                let description = format!("{} {}", address.collection.object_type.label, address.name);
                errors.push(error(&description, &address.uri(), &format!("{description} does not exist")));
            }
        }
    }

    let needs_audit = |object: &&Object| {
        let names_a_part = |address: &Address| address.key() == object.key() && !address.rest.is_empty();
        *object.object_type == kinds::CLASS && !is_local(&object.package) && !addresses.iter().any(names_a_part)
    };
    if call.request.param("preauditRequested") == Some("true") && pending.iter().any(needs_audit) {
        return Ok(Reply::xml(XML, &inactive_list(call, &pending)));
    }

    errors.extend(pending.iter().flat_map(|object| syntax_errors(object, call.profile)));
    let keys: Vec<_> = pending.iter().map(|object| object.key()).collect();
    let succeeded = errors.is_empty();
    if succeeded {
        let objects = call.repository.objects.iter_mut().filter(|(key, _)| keys.contains(key));
        objects.flat_map(|(_, object)| object.parts.values_mut()).for_each(Part::activate);
    }

    let is_750 = call.profile == Profile::Nw750;
    if is_750 && succeeded {
        return Ok(Reply::empty(200));
    }
    let properties = Element::new("chkl:properties")
        .attr("checkExecuted", !(succeeded && keys.is_empty()))
        .attr("activationExecuted", succeeded && !keys.is_empty())
        .attr("generationExecuted", succeeded);
    let messages = Element::new("chkl:messages").declare(&[CHECKLIST]);
    Ok(Reply::xml(XML, &messages.children((!is_750).then_some(properties)).children(errors)))
}

fn syntax_errors(object: &Object, profile: Profile) -> impl Iterator<Item = Element> {
    object.drafts().filter_map(move |(part, draft)| {
        let found = syntax::check(object.object_type.grammar, &draft.text).err()?;
        let (line, column) = found.position;
        let href = format!("{}/{}#start={line},{column}", object.uri(profile), part_path(part));
        Some(error(&format!("{} {}", object.object_type.label, object.name), &href, &found.text))
    })
}

fn error(object: &str, href: &str, text: &str) -> Element {
    Element::new("msg")
        .attr("objDescr", object)
        .attr("type", "E")
        // Not the source line, which only `href` gives.
        .attr("line", 1)
        .attr("href", href)
        .attr("forceSupported", true)
        .child(Element::new("shortText").leaf("txt", text))
}

pub fn inactive_objects(call: &mut Call, _: &[&str]) -> Outcome {
    let profile = call.profile;
    let offers: &[_] = if profile == Profile::Nw750 { &[XML] } else { &[INACTIVE_LIST, XML] };
    let media_type = call.request.negotiate(offers)?;
    let objects = call.repository.objects.values().filter(|object| {
        object.object_type.is_known(profile) && object.drafts().any(|(_, draft)| draft.author == call.caller.user)
    });
    let objects: Vec<_> = objects.collect();
    let root = if media_type == INACTIVE_LIST {
        inactive_list(call, &objects)
    } else {
        let references = objects.iter().map(|object| {
            reference("adtcore:objectReference", &object.uri(profile), object.object_type.id, &object.name)
                .attr("adtcore:packageName", &object.package)
        });
        Element::new("adtcore:objectReferences").declare(&[CORE]).children(references)
    };
    Ok(Reply::xml(media_type, &root))
}

/// First an entry for each request involved, then the objects, each with its task.
fn inactive_list(call: &Call, objects: &[&Object]) -> Element {
    let requests = call
        .repository
        .modifiable_requests()
        .filter(|request| objects.iter().any(|object| request.task_with(&object.transport_key()).is_some()));
    let requests = requests.map(|request| {
        let link = reference("ioc:ref", &request_uri(&request.number), "/RQ", &request.number)
            .attr("adtcore:description", &request.description);
        entry(Element::new("ioc:object"), transport(&request.owner, false, link))
    });
    let objects = objects.iter().flat_map(|object| {
        let author = object.drafts().next().map_or("", |(_, draft)| &draft.author);
        let task = task_of(call, object).unwrap_or_else(|| Element::new("ioc:transport"));
        inactive_references(object, call.profile).into_iter().map(move |link| {
            let object = Element::new("ioc:object").attr("ioc:user", author).attr("ioc:deleted", false);
            entry(object.child(link), task.clone())
        })
    });
    Element::new("ioc:inactiveObjects").declare(&[INACTIVE, CORE]).children(requests).children(objects)
}

fn entry(object: Element, transport: Element) -> Element {
    Element::new("ioc:entry").child(object).child(transport)
}

fn transport(user: &str, linked: bool, link: Element) -> Element {
    Element::new("ioc:transport").attr("ioc:user", user).attr("ioc:linked", linked).child(link)
}

fn task_of(call: &Call, object: &Object) -> Option<Element> {
    let key = object.transport_key();
    let request = call.repository.holder(&key)?;
    let task = request.task_with(&key)?;
    let link = reference("ioc:ref", &request_uri(&task.number), "/RQ", &task.number)
        .attr("adtcore:parentUri", request_uri(&request.number))
        .attr("adtcore:description", &request.description);
    Some(transport(&task.owner, true, link))
}

/// The object itself and, for a class, each of its inactive parts.
fn inactive_references(object: &Object, profile: Profile) -> Vec<Element> {
    let uri = object.uri(profile);
    let link = |uri: &str, type_id: &str| {
        reference("ioc:ref", uri, type_id, &object.name).attr("adtcore:packageName", &object.package)
    };
    let part_link =
        |path: String, type_id: String| link(&format!("{uri}/{path}"), &type_id).attr("adtcore:parentUri", &uri);
    let mut links = vec![link(&uri, object.object_type.id)];
    for (part, _) in object.drafts().filter(|_| *object.object_type == kinds::CLASS) {
        if part == MAIN {
            links.extend(
                CLASS_SECTIONS
                    .map(|section| part_link(format!("source/main#type=CLAS%2F{section}"), format!("CLAS/{section}"))),
            );
        } else {
            links.push(part_link(part_path(part), format!("CLAS/OCN/{part}")));
        }
    }
    links
}

//! Which request a change would go into.

use crate::endpoints::manage::packages;
use crate::http::{ASX, Reply};
use crate::repository::{Key, TransportRequest, is_local, software_component};
use crate::routes::{Address, Call, Outcome};
use crate::xml::{Element, Node, flag};

pub fn check(call: &mut Call, _: &[&str]) -> Outcome {
    call.request.expect_content_type(&[ASX])?;
    call.request.negotiate(&[ASX])?;
    let body = Node::parse_asx(&call.request.body)?;
    let (own_key, key) = match packages::key_at(body.field("URI")) {
        Some(key) => (key.clone(), key),
        None => {
            let address = Address::parse(body.field("URI"), call.profile)?;
            let collection = &address.collection;
            (address.key(), collection.object_type.transport_key(collection.group.as_deref(), &address.name))
        }
    };
    let repository = &*call.repository;
    let existing = repository.objects.get(&own_key).or(repository.objects.get(&key));
    let package = existing.map_or_else(|| body.field("DEVCLASS").to_uppercase(), |object| object.package.clone());

    let is_known = repository.packages.contains_key(&package);
    let is_transported = is_known && !is_local(&package);
    let holder = repository.holder(&key).filter(|_| is_transported);
    let needs_request = is_transported && holder.is_none();
    let candidates = repository
        .modifiable_requests()
        .filter(|request| needs_request && request.tasks.iter().any(|task| task.owner == call.caller.user));
    let candidates = candidates.map(|request| headers("CTS_REQUEST", request, []));
    let message = (!is_known).then(|| {
        Element::new("CTS_MESSAGE").leaf("SEVERITY", "E").leaf("TEXT", format!("Package {package} does not exist"))
    });
    let data = object_key("DATA", "OBJECTNAME", &key)
        .leaf("OPERATION", body.field("OPERATION"))
        .leaf("DEVCLASS", &package)
        .leaf("KORRFLAG", flag(is_transported))
        .leaf("DLVUNIT", if is_known { software_component(&package) } else { "" })
        .leaf("RESULT", if is_known { "S" } else { "E" })
        .leaf("RECORDING", flag(needs_request))
        .leaf("EXISTING_REQ_ONLY", "")
        .child(Element::new("MESSAGES").children(message))
        .child(Element::new("REQUESTS").children(candidates))
        .child(Element::new("LOCKS").children(holder.map(|request| object_lock(&key, request))))
        .leaf("TADIRDEVC", &package)
        .leaf("URI", body.field("URI"));
    Ok(Reply::asx("transport.service.checkData", data))
}

/// Has the shape of a lock's reply, and no body if no request holds the class.
pub fn holder(call: &mut Call, address: &Address, _: &[&str]) -> Outcome {
    call.request.negotiate(&[ASX])?;
    let Some(request) = call.repository.holder(&call.object(address)?.transport_key()) else {
        return Ok(Reply::empty(200));
    };
    let data = Element::new("DATA")
        .leaf("LOCK_HANDLE", "")
        .leaf("CORRNR", &request.number)
        .leaf("CORRUSER", &request.owner)
        .leaf("CORRTEXT", &request.description);
    Ok(Reply::asx("lock.result2", data))
}

fn object_key(element: &str, name_field: &str, key: &Key) -> Element {
    Element::new(element).leaf("PGMID", "R3TR").leaf("OBJECT", key.kind()).leaf(name_field, key.name())
}

fn object_lock(key: &Key, request: &TransportRequest) -> Element {
    let tasks = request.tasks.iter();
    let tasks = tasks.map(|task| header("CTS_TASK_HEADER", &task.number, "S", &task.owner, request));
    Element::new("CTS_OBJECT_LOCK").child(object_key("OBJECT_KEY", "OBJ_NAME", key)).child(headers(
        "LOCK_HOLDER",
        request,
        tasks,
    ))
}

fn headers(element: &str, request: &TransportRequest, tasks: impl IntoIterator<Item = Element>) -> Element {
    Element::new(element)
        .child(header("REQ_HEADER", &request.number, "K", &request.owner, request))
        .child(Element::new("REQ_ATTRS"))
        .child(Element::new("TASK_HEADERS").children(tasks))
}

fn header(element: &str, number: &str, function: &str, owner: &str, request: &TransportRequest) -> Element {
    Element::new(element)
        .leaf("TRKORR", number)
        .leaf("TRFUNCTION", function)
        .leaf("TRSTATUS", "D")
        .leaf("AS4USER", owner)
        .leaf("AS4TEXT", &request.description)
}

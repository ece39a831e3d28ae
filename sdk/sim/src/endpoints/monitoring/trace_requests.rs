//! Armed profiler traces. No run ever fulfils one.

use jiff::Timestamp;

use super::profiler::{TRACES, uri};
use super::{ATOM_TYPE, HOST, INSTANCE, author, feed};
use crate::http::{Reply, XML};
use crate::refusal::Refusal;
use crate::repository::Time;
use crate::routes::{Call, Outcome};
use crate::xml::{Element, Node};

const TITLE: &str = "ABAP Trace Requests DEV";
const PROCESS_TYPES: [&str; 5] = ["any", "http", "dialog", "batch", "rfc"];
const OBJECT_TYPES: [&str; 5] = ["any", "url", "transaction", "report", "functionmodule"];

#[derive(Default)]
pub struct State {
    parameters: Vec<String>,
    created: usize,
    armed: Vec<Armed>,
}

struct Armed {
    id: String,
    user: String,
    entry: Element,
}

pub fn store_parameters(call: &mut Call, _: &[&str]) -> Outcome {
    call.request.expect_content_type(&[XML])?;
    Node::parse(&call.request.body, TRACES, "parameters")?;
    let stored = &mut call.states.monitoring.profiler.parameters;
    let location = uri(&format!("parameters/{:032X}", stored.len() + 1));
    stored.push(location.clone());
    Ok(Reply::empty(201).header("location", location))
}

pub fn create(call: &mut Call, _: &[&str]) -> Outcome {
    let (request, state) = (call.request, &mut call.states.monitoring.profiler);
    let valid = |name, test: &dyn Fn(&str) -> bool| {
        Some(request.required(name)?).filter(|value| test(value)).ok_or(Refusal::ParameterInvalid(name))
    };
    let is_in = |list: &str, known: &[&str], value: &str| known.iter().any(|it| uri(&format!("{list}/{it}")) == value);
    valid("parametersId", &|id| state.parameters.iter().any(|stored| stored == id))?;
    let process_type = valid("processType", &|value| is_in("processtypes", &PROCESS_TYPES, value))?;
    let object_type = valid("objectType", &|value| is_in("objecttypes", &OBJECT_TYPES, value))?;
    let expires = valid("expires", &|time| time.parse::<Timestamp>().is_ok())?;
    let executions = valid("maximalExecutions", &|count| count.parse::<u32>().is_ok())?;
    let (user, client) = (request.required("traceUser")?, request.required("traceClient")?);
    let description = request.given("description").unwrap_or_default();

    state.created += 1;
    let (index, now) = (state.created, Time::now());
    let id = format!("{},{index},{}", INSTANCE.to_lowercase(), now.digits());
    let own_uri = uri(&format!("requests/{}", id.replace(',', "%2c")));
    let in_client = |role, client| Element::new("trc:client").attr("trc:role", role).text(client);
    let details = Element::new("trc:extendedData")
        .leaf("trc:host", HOST)
        .leaf("trc:requestIndex", index)
        .children([in_client("admin", call.caller.client.as_str()), in_client("trace", client)])
        .leaf("trc:description", description)
        .leaf("trc:isAggregated", true)
        .leaf("trc:expires", expires)
        .child(Element::new("trc:processType").attr("trc:processTypeId", process_type))
        .child(Element::new("trc:object").attr("trc:objectTypeId", object_type))
        .child(Element::new("trc:executions").attrs(&[("trc:maximal", executions), ("trc:completed", "0")]));
    let entry = Element::new("atom:entry")
        .attr("xml:lang", "EN")
        .declare(&[TRACES])
        .children([author(&call.caller.user).attr("trc:role", "admin"), author(user).attr("trc:role", "trace")])
        .child(Element::new("atom:content").attr("type", ATOM_TYPE).attr("src", &own_uri))
        .leaf("atom:id", &own_uri)
        .leaf("atom:published", now)
        .leaf("atom:title", description)
        .leaf("atom:updated", now)
        .child(details);
    state.armed.push(Armed { id, user: user.to_owned(), entry: entry.clone() });
    feed(call, TITLE, [entry])
}

pub fn list(call: &mut Call, _: &[&str]) -> Outcome {
    let user = call.request.given("user").unwrap_or(&call.caller.user);
    let own = call.states.monitoring.profiler.armed.iter().filter(|armed| armed.user == user);
    feed(call, TITLE, own.map(|armed| armed.entry.clone()))
}

pub fn cancel(call: &mut Call, captures: &[&str]) -> Outcome {
    let (id, armed) = (captures.concat(), &mut call.states.monitoring.profiler.armed);
    let position = armed.iter().position(|armed| armed.id == id).ok_or(Refusal::ObjectAbsent(id))?;
    armed.remove(position);
    Ok(Reply::empty(200))
}

//! The switches of ST05, on one application server.

use super::{HOST, INSTANCE};
use crate::Profile;
use crate::http::{Reply, XML};
use crate::refusal::Refusal;
use crate::routes::{Call, Outcome};
use crate::xml::{Element, Namespace, Node, namespace};

const STATE: Namespace = namespace("ts", "http://www.sap.com/adt/tools/performance/tracestate");
const MEDIA_TYPE: &str = "application/vnd.sap.adt.perf.trace.state.v1+xml";
const TYPES: [&str; 8] = ["sqlOn", "bufOn", "enqOn", "rfcOn", "httpOn", "apcOn", "amcOn", "authOn"];
const FILTERS: [&str; 6] = ["traceUser", "transactionCode", "program", "rfcFunction", "url", "wpId"];

#[derive(Default)]
pub struct State {
    on: [bool; TYPES.len()],
    filter: [String; FILTERS.len()],
}

/// 7.40 lacks it, and nothing shows that 7.50 has it.
pub fn is_served(profile: Profile) -> bool {
    profile != Profile::Nw750
}

fn expect_served(call: &Call) -> Result<(), Refusal> {
    is_served(call.profile).then_some(()).ok_or_else(|| Refusal::EndpointAbsent(call.request.path.clone()))
}

pub fn state(call: &mut Call, _: &[&str]) -> Outcome {
    expect_served(call)?;
    let State { on, filter } = &call.states.monitoring.sql_trace;
    let field = |name: &str, value: &dyn std::fmt::Display| Element::new(format!("ts:{name}")).text(value);
    let instance = Element::new("ts:traceStateInstance")
        .leaf("ts:instance", INSTANCE)
        .leaf("ts:host", HOST)
        .leaf("ts:isLocal", true)
        .leaf("ts:isSelected", false)
        .child(Element::new("ts:traceTypes").children(TYPES.iter().zip(on).map(|(name, on)| field(name, on))))
        .child(Element::new("ts:traceFilter").children(FILTERS.iter().zip(filter).map(|(name, it)| field(name, it))));
    let table = Element::new("ts:traceStateInstanceTable").declare(&[STATE]).child(instance);
    Ok(Reply::xml(call.request.negotiate(&[MEDIA_TYPE])?, &table))
}

pub fn switch(call: &mut Call, captures: &[&str]) -> Outcome {
    expect_served(call)?;
    call.request.expect_content_type(&[MEDIA_TYPE])?;
    let table = Node::parse(&call.request.body, STATE, "traceStateInstanceTable")?;
    let field = |group, name| {
        let found = ["traceStateInstance", group, name]
            .into_iter()
            .try_fold(&table, |it, name| it.children(STATE, name).next());
        found
            .map(|it| it.text.clone())
            .ok_or_else(|| Refusal::InvalidData(format!("System expected the element '{name}'")))
    };
    let mut new = State::default();
    for (on, name) in new.on.iter_mut().zip(TYPES) {
        *on = field("traceTypes", name)? == "true";
    }
    for (value, name) in new.filter.iter_mut().zip(FILTERS) {
        *value = field("traceFilter", name)?;
    }
    call.states.monitoring.sql_trace = new;
    state(call, captures)
}

pub fn directory(call: &mut Call, _: &[&str]) -> Outcome {
    expect_served(call)?;
    let link =
        format!("http://{HOST}.example:50000/sap/bc/stmc/ui5/#domain_id=AS_ABAP&navigation_id=SQL_TRACE_ANALYSIS");
    let directory = Element::new("td:traceDirectory")
        .declare(&[namespace("td", "http://www.sap.com/adt/tools/performance/tracedirectory")])
        .leaf("td:uri", link);
    Ok(Reply::xml(call.request.negotiate(&[XML])?, &directory))
}

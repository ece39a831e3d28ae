//! One recorded run of ZDEMO_REPORT.

use super::{HOST, INSTANCE, at, entry, feed};
use crate::USER;
use crate::http::{ADT_ROOT, Reply, XML};
use crate::refusal::Refusal;
use crate::routes::{Call, Outcome};
use crate::xml::{ATOM, CORE, Element, Namespace, namespace};

pub const TRACES: Namespace = namespace("trc", "http://www.sap.com/adt/runtime/traces/abaptraces");
const PROGRAM: &str = "ZDEMO_REPORT";
const FILE: &str = "AT000001.DAT";
const RUNTIME: u32 = 48_210;
/// Description, call level, hits, gross and net microseconds.
const EVENTS: [(&str, u32, u32, u32, u32); 3] = [
    ("Event START-OF-SELECTION", 0, 1, RUNTIME, 1_030),
    ("DB: Fetch ZDEMO_ORDER", 1, 1, 44_870, 44_870),
    ("Write", 1, 360, 2_310, 2_310),
];

pub fn uri(below: &str) -> String {
    format!("{ADT_ROOT}runtime/traces/abaptraces/{below}")
}

fn own_uri() -> String {
    uri(&format!("{}%2c{FILE}", INSTANCE.to_lowercase()))
}

pub fn list(call: &mut Call, _: &[&str]) -> Outcome {
    let details = Element::new("trc:extendedData")
        .declare(&[TRACES])
        .leaf("trc:host", HOST)
        .leaf("trc:size", 4)
        .leaf("trc:runtime", RUNTIME)
        .leaf("trc:runtimeABAP", RUNTIME - EVENTS[1].3)
        .leaf("trc:runtimeSystem", 0)
        .leaf("trc:runtimeDatabase", EVENTS[1].3)
        .leaf("trc:expiration", at(30, 0))
        .leaf("trc:system", crate::SYSTEM_ID)
        .leaf("trc:client", crate::CLIENT)
        .leaf("trc:isAggregated", false)
        .leaf("trc:objectName", PROGRAM)
        .child(Element::new("trc:state").attrs(&[("value", "R"), ("text", "Finished")]));
    let trace = entry(USER, own_uri(), at(2, 20))
        .child(Element::new("atom:link").attr("href", own_uri()).attr("rel", "self"))
        .leaf("atom:title", "Slow order list")
        .child(details);
    let user = call.request.given("user").unwrap_or(&call.caller.user);
    feed(call, "ABAP Traces in DEV", (user == USER).then_some(trace))
}

fn analysis(call: &Call, captures: &[&str], root: &str, rows: impl IntoIterator<Item = Element>) -> Outcome {
    if captures != [format!("{},{FILE}", INSTANCE.to_lowercase())] {
        return Err(Refusal::ObjectAbsent(captures.concat()));
    }
    let parent = Element::new("atom:link").attr("rel", "parent").attr("href", own_uri());
    let root = Element::new(root).declare(&[TRACES, ATOM, CORE]).child(parent).children(rows);
    Ok(Reply::xml(call.request.negotiate(&[XML])?, &root))
}

fn caller() -> Element {
    Element::new("trc:callingProgram").attr("adtcore:context", PROGRAM).attr("byteCodeOffset", 12)
}

fn events(name: &str) -> impl Iterator<Item = (Element, u32)> {
    let time = |name, time: u32| Element::new(name).attr("time", time).attr("percentage", time * 100 / RUNTIME);
    (1..).zip(EVENTS).map(move |(index, (description, level, hits, gross, net))| {
        let event = Element::new(name).attr("index", index).attr("description", description).attr("hitCount", hits);
        let times =
            [time("trc:grossTime", gross), time("trc:traceEventNetTime", net), time("trc:proceduralNetTime", net)];
        (event.child(caller()).children(times), level)
    })
}

pub fn hitlist(call: &mut Call, captures: &[&str]) -> Outcome {
    let called = || Element::new("trc:calledProgram").attr("adtcore:context", "");
    analysis(call, captures, "trc:hitlist", events("trc:entry").map(|(entry, _)| entry.child(called())))
}

pub fn statements(call: &mut Call, captures: &[&str]) -> Outcome {
    let rows =
        events("trc:statement").map(|(row, level)| row.attr("callLevel", level).attr("isProceduralUnit", level == 0));
    analysis(call, captures, "trc:statements", rows)
}

pub fn db_accesses(call: &mut Call, captures: &[&str]) -> Outcome {
    let time = Element::new("trc:accessTime")
        .attr("total", EVENTS[1].3)
        .attr("applicationServer", 0)
        .attr("database", EVENTS[1].3);
    let access = Element::new("trc:dbAccess")
        .attrs(&[("index", "1"), ("tableName", "ZDEMO_ORDER"), ("statement", "select"), ("type", "OpenSQL")])
        .attrs(&[("totalCount", "1"), ("bufferedCount", "0")])
        .children([time, caller()]);
    analysis(call, captures, "trc:dbAccesses", [access])
}

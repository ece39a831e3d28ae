//! One recorded run of ZDEMO_REPORT.

use super::{HOST, INSTANCE, at, entry, feed};
use crate::USER;
use crate::http::{ADT_ROOT, Reply, XML};
use crate::refusal::Refusal;
use crate::routes::{Call, Outcome};
use crate::xml::{ATOM, CORE, Element, Namespace, namespace};

pub const TRACES: Namespace = namespace("trc", "http://www.sap.com/adt/runtime/traces/abaptraces");
const HITLIST_TYPE: &str = "application/vnd.sap.adt.runtime.traces.abaptraces.hitlist+xml";
const PROGRAM: &str = "ZDEMO_REPORT";
const FILE: &str = "AT000001.DAT";
const RUNTIME: u32 = 48_210;
const DATABASE_TIME: u32 = 44_870;
/// Description, call level, hits, gross and net microseconds.
const EVENTS: [(&str, u32, u32, u32, u32); 3] = [
    ("Event START-OF-SELECTION", 0, 1, RUNTIME, 1_030),
    ("DB: Fetch ZDEMO_ORDER", 1, 1, DATABASE_TIME, DATABASE_TIME),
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
        .leaf("trc:runtimeABAP", RUNTIME - DATABASE_TIME)
        .leaf("trc:runtimeSystem", 0)
        .leaf("trc:runtimeDatabase", DATABASE_TIME)
        .leaf("trc:expiration", at(30, 0))
        .leaf("trc:system", crate::SYSTEM_ID)
        .leaf("trc:client", crate::CLIENT)
        .leaf("trc:isAggregated", false)
        .leaf("trc:objectName", PROGRAM)
        .child(Element::new("trc:state").attrs(&[("value", "R"), ("text", "Finished")]));
    let link = |below, relation, media_type, title| {
        let attributes = [("rel", relation), ("type", media_type), ("title", title)];
        Element::new("atom:link").attr("href", own_uri() + below).attrs(&attributes)
    };
    let trace = entry(USER, own_uri(), at(2, 20))
        .child(Element::new("atom:content").attr("type", HITLIST_TYPE).attr("src", own_uri() + "/hitlist"))
        .child(link("", "self", "application/atom+xml;type=entry", "Trace File Self Link"))
        .child(link("/hitlist", "alternate", HITLIST_TYPE, "Display Hitlist"))
        .leaf("atom:title", "Slow order list")
        .child(details);
    let user = call.request.given("user").unwrap_or(&call.caller.user);
    feed(call, "ABAP Traces in DEV", (user == USER).then_some(trace))
}

fn analysis(call: &Call, captures: &[&str], root: Element, rows: impl IntoIterator<Item = Element>) -> Outcome {
    if captures != [format!("{},{FILE}", INSTANCE.to_lowercase())] {
        return Err(Refusal::ObjectAbsent(captures.concat()));
    }
    let parent = Element::new("atom:link").attr("rel", "parent").attr("href", own_uri());
    let root = root.declare(&[TRACES, ATOM, CORE]).child(parent).children(rows);
    Ok(Reply::xml(call.request.negotiate(&[XML])?, &root))
}

fn caller() -> Element {
    Element::new("trc:callingProgram").attr("adtcore:context", PROGRAM).attr("byteCodeOffset", 12)
}

fn events(name: &str) -> impl Iterator<Item = (Element, u32, u32)> {
    let time = |name, time: u32| Element::new(name).attr("time", time).attr("percentage", time * 100 / RUNTIME);
    (1..).zip(EVENTS).map(move |(index, (description, level, hits, gross, net))| {
        let event = Element::new(name).attr("index", index).attr("description", description).attr("hitCount", hits);
        let times =
            [time("trc:grossTime", gross), time("trc:traceEventNetTime", net), time("trc:proceduralNetTime", net)];
        (event.child(caller()).children(times), index, level)
    })
}

pub fn hitlist(call: &mut Call, captures: &[&str]) -> Outcome {
    let rows = events("trc:entry").map(|(entry, index, _)| {
        let entry = entry.attr("topDownIndex", index).attrs(&[("stackCount", "1"), ("recursionDepth", "0")]);
        entry.child(Element::new("trc:calledProgram").attr("adtcore:context", ""))
    });
    analysis(call, captures, Element::new("trc:hitlist"), rows)
}

pub fn statements(call: &mut Call, captures: &[&str]) -> Outcome {
    let rows = events("trc:statement").map(|(statement, index, level)| {
        let (is_root, below) = (level == 0, if level == 0 { EVENTS.len() - 1 } else { 0 });
        let statement = statement.attr("id", index).attr("hitlistAnchor", index).attr("callLevel", level);
        statement
            .attrs(&[
                ("callerId", "1"),
                ("hasProcedureLikeSubnodes", "false"),
                ("directSubnodeCountProcedureLike", "0"),
            ])
            .attr("subnodeCount", below)
            .attr("directSubnodeCount", below)
            .attr("hasDetailSubnodes", is_root)
            .attr("isProceduralUnit", is_root)
    });
    let root = Element::new("trc:statements")
        .attrs(&[("withDetails", "false"), ("withSysEvents", "false")])
        .attr("m:count", EVENTS.len())
        .declare(&[namespace("m", "http://schema.microsoft.com/ado/2007/08/dataservices/metadata")]);
    analysis(call, captures, root, rows)
}

pub fn db_accesses(call: &mut Call, captures: &[&str]) -> Outcome {
    let time = Element::new("trc:accessTime")
        .attr("total", DATABASE_TIME)
        .attr("applicationServer", 0)
        .attr("database", DATABASE_TIME)
        .attr("ratioOfTraceTotal", DATABASE_TIME * 100 / RUNTIME);
    let access = Element::new("trc:dbAccess")
        .attrs(&[("index", "1"), ("tableName", "ZDEMO_ORDER"), ("statement", "select"), ("type", "OpenSQL")])
        .attrs(&[("totalCount", "1"), ("bufferedCount", "0")])
        .children([time, caller()]);
    let table = Element::new("trc:table")
        .attrs(&[("name", "ZDEMO_ORDER"), ("type", "TRANSP"), ("description", "Sales orders")])
        .attrs(&[("bufferMode", "Not buffered"), ("storageType", ""), ("adtcore:package", "ZDEMO_CORE")]);
    let root = Element::new("trc:dbAccesses").attr("totalDbTime", DATABASE_TIME);
    analysis(call, captures, root, [access, Element::new("trc:tables").child(table)])
}

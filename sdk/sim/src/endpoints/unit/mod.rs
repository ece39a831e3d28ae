//! ABAP Unit runs and their coverage. No ABAP runs: `script` says what happens.

mod coverage;
mod public;
mod script;

use super::reference;
use crate::Profile;
use crate::http::{ADT_ROOT, Reply};
use crate::refusal::Refusal;
use crate::repository::{Key, Object};
use crate::routes::{Address, Area, Call, Outcome};
use crate::xml::{CORE, Element, Namespace, Node, UNQUALIFIED, namespace};
use script::{Fate, TestClass, TestMethod};

const AUNIT: Namespace = namespace("aunit", "http://www.sap.com/adt/aunit");
const CONFIGURATION: &str = "application/vnd.sap.adt.abapunit.testruns.config.v4+xml";
const RESULT: &str = "application/vnd.sap.adt.abapunit.testruns.result.v2+xml";

pub const AREA: Area = Area {
    queries: &[
        ("POST", "abapunit/testruns", run),
        ("POST", "api/abapunit/runs", public::start),
        ("GET", "api/abapunit/runs/*", public::status),
        ("GET", "api/abapunit/results/*", public::result),
        ("POST", "runtime/traces/coverage/measurements/*", coverage::measurement),
        ("POST", "runtime/traces/coverage/results/*/statements", coverage::statements),
    ],
    commands: &[],
    collections: |_| vec![("abapunit/testruns", "ABAP Unit Test Runs", "unittestruns", "abapunit")],
};

/// A position in either list, counted from 1, is an id.
#[derive(Default)]
pub struct State {
    /// The objects in which a test ran.
    measurements: Vec<Vec<Key>>,
    public_runs: Vec<Element>,
}

fn id(number: usize) -> String {
    format!("{number:032X}")
}

fn by_id<'a, T>(list: &'a [T], id: &str) -> Result<&'a T, Refusal> {
    let found = usize::from_str_radix(id, 16).ok().and_then(|number| list.get(number.checked_sub(1)?));
    found.ok_or_else(|| Refusal::ObjectAbsent(id.to_owned()))
}

fn nested<'a>(parent: &'a Node, path: &[(Namespace, &'a str)]) -> Vec<&'a Node> {
    let below = |nodes: Vec<&'a Node>, &(namespace, name): &(Namespace, &'a str)| {
        nodes.into_iter().flat_map(|node| node.children(namespace, name)).collect()
    };
    path.iter().fold(vec![parent], below)
}

/// The existing objects that a body's `objectSets` name.
fn named_objects<'a>(call: &'a Call, body: &Node) -> Result<Vec<&'a Object>, Refusal> {
    let path =
        [(CORE, "objectSets"), (UNQUALIFIED, "objectSet"), (CORE, "objectReferences"), (CORE, "objectReference")];
    let address = |reference: &Node| Address::parse(reference.required_attr(CORE, "uri")?, call.profile);
    let addresses = nested(body, &path).into_iter().map(address).collect::<Result<Vec<_>, _>>()?;
    Ok(addresses.iter().filter_map(|address| call.object(address).ok()).collect())
}

/// Whether the request's element for risk levels lets a class run.
fn admits(levels: Option<&Node>, class: &TestClass) -> bool {
    levels.is_none_or(|levels| levels.attr(UNQUALIFIED, &class.risk) == Some("true"))
}

fn run(call: &mut Call, _: &[&str]) -> Outcome {
    call.request.expect_content_type(&[CONFIGURATION])?;
    let media_type = call.request.negotiate(&[RESULT])?;
    let body = Node::parse(&call.request.body, AUNIT, "runConfiguration")?;
    let levels = nested(&body, &[(UNQUALIFIED, "options"), (UNQUALIFIED, "testRiskLevels")]).pop();
    let coverage = nested(&body, &[(UNQUALIFIED, "external"), (UNQUALIFIED, "coverage")]).pop();

    let (mut programs, mut tested) = (Vec::new(), Vec::new());
    for object in named_objects(call, &body)? {
        let classes = script::test_classes(call.repository, object);
        tested.extend(classes.iter().any(|class| admits(levels, class)).then(|| object.key()));
        let classes: Vec<_> =
            classes.iter().map(|class| test_class(call.profile, object, class, admits(levels, class))).collect();
        let program = reference("program", &object.uri(call.profile), object.object_type.id, &object.name);
        programs.extend((!classes.is_empty()).then(|| program.child(Element::new("testClasses").children(classes))));
    }
    let mut root = Element::new("aunit:runResult").declare(&[AUNIT, CORE]);
    if programs.is_empty() {
        root = root.child(alerts("noTestClasses", "tolerable", "The task definition does not refer to any test", None));
    } else if coverage.is_some_and(|coverage| coverage.attr(UNQUALIFIED, "active") == Some("true")) {
        let measurements = &mut call.states.unit.measurements;
        measurements.push(tested);
        let uri = format!("{ADT_ROOT}runtime/traces/coverage/measurements/{}", id(measurements.len()));
        root = root.child(Element::new("external").child(Element::new("coverage").attr("adtcore:uri", uri)));
    }
    Ok(Reply::xml(media_type, &root.children(programs)))
}

fn test_class(profile: Profile, object: &Object, class: &TestClass, is_admitted: bool) -> Element {
    let is_old = profile == Profile::Nw750;
    let uri = |line: usize, fragment: String| match is_old {
        true => format!("{}#start={line},0", class.source_uri),
        false => format!("{}#testclass={fragment}", object.uri(profile)),
    };
    let element = reference("testClass", &uri(class.line, class.name.clone()), "CLAS/OP", &class.name)
        .attr_if("durationCategory", (!is_old).then_some("short"))
        .attr_if("riskLevel", (!is_old).then_some(&class.risk));
    if !is_admitted {
        return element.child(alerts(
            "warning",
            "tolerable",
            "No execution, risk level of test class exceeds upper limit",
            None,
        ));
    }
    let method = |TestMethod { name, line, fate }: &TestMethod| {
        let frame = |line: usize| {
            reference(
                "stackEntry",
                &format!("{}#start={line},0", class.source_uri),
                object.object_type.id,
                &object.name,
            )
            .attr("adtcore:description", format!("Include: <{}> Line: <{line}> ({name})", object.name))
        };
        let alerts = match *fate {
            Fate::Passes => None,
            Fate::Fails(line) => {
                Some(alerts("failedAssertion", "critical", "Critical Assertion Error", Some(frame(line))))
            }
            Fate::IsSkipped(line) => Some(alerts("abortion", "tolerable", "Missing Prerequisites", Some(frame(line)))),
        };
        reference("testMethod", &uri(*line, format!("{};testmethod={name}", class.name)), "CLAS/OLI", name)
            .attrs(&[("executionTime", "0.01"), ("unit", "s")])
            .children(alerts)
    };
    element.child(Element::new("testMethods").children(class.methods.iter().map(method)))
}

fn alerts(kind: &str, severity: &str, title: &str, frame: Option<Element>) -> Element {
    let alert = Element::new("alert").attrs(&[("kind", kind), ("severity", severity)]).leaf("title", title);
    Element::new("alerts").child(alert.children(frame.map(|frame| Element::new("stack").child(frame))))
}

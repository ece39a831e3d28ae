//! ABAP Unit runs and their coverage.

use adtbox_adt::xml::{Element, ns};

use super::{Body, Route, get, query};
use crate::{Conduct, Effect, Effects, Family};

pub const ROUTES: &[Route] = &[
    start("abapunit/testruns").body(Body::Checked(|root| check(root, &SYNCHRONOUS))),
    start("api/abapunit/runs").body(Body::Checked(|root| check(root, &ASYNCHRONOUS))),
    follow(get("api/abapunit/runs/{id}")).parameters(&["withLongPolling"]),
    follow(get("api/abapunit/results/{id}")),
    follow(get("abapunit/results/{id}")),
    follow(query("runtime/traces/coverage/measurements/{id}")),
    follow(query("runtime/traces/coverage/results/{id}/statements")),
];

const fn start(path: &'static str) -> Route {
    Route { effects: Effects::NONE.with(Effect::Test), ..follow(query(path)) }
}

const fn follow(route: Route) -> Route {
    Route { conduct: Conduct::Check, ..route }.family(Family::Diagnose)
}

/// All that a run's body may hold. Anything else might widen the run in a way that we cannot see.
struct Shape {
    name: &'static str,
    occurs: Occurs,
    attributes: Attributes,
    children: &'static [Shape],
}

#[derive(Clone, Copy)]
enum Occurs {
    Once,
    AtMostOnce,
    Often,
}

/// Each name with the value that it must have, if it must have one.
type Attributes = &'static [(&'static str, Option<&'static str>)];

const fn once(name: &'static str, attributes: Attributes, children: &'static [Shape]) -> Shape {
    Shape { name, occurs: Occurs::Once, attributes, children }
}

const fn optional(name: &'static str, attributes: Attributes, children: &'static [Shape]) -> Shape {
    Shape { occurs: Occurs::AtMostOnce, ..once(name, attributes, children) }
}

const fn list(name: &'static str, attributes: Attributes) -> Shape {
    Shape { occurs: Occurs::Often, ..once(name, attributes, &[]) }
}

const HARMLESS_ONLY: Attributes =
    &[("harmless", Some("true")), ("dangerous", Some("false")), ("critical", Some("false"))];
const DURATIONS: Attributes = &[("short", None), ("medium", None), ("long", None)];

/// A root, with the namespace that its options must have for SAP to see them.
struct Form {
    root: Shape,
    root_namespace: &'static str,
    options_namespace: &'static str,
}

#[rustfmt::skip]
const SYNCHRONOUS: Form = Form {
    root_namespace: "http://www.sap.com/adt/aunit",
    options_namespace: ns::NONE,
    root: once("runConfiguration", &[], &[
        optional("external", &[], &[optional("coverage", &[("active", None)], &[])]),
        once("options", &[], &[
            optional("uriType", &[("value", None)], &[]),
            optional("testDeterminationStrategy", &[("sameProgram", None), ("assignedTests", None), ("publicApi", None)], &[]),
            once("testRiskLevels", HARMLESS_ONLY, &[]),
            optional("testDurations", DURATIONS, &[]),
        ]),
        once("objectSets", &[], &[
            once("objectSet", &[("kind", None)], &[once("objectReferences", &[], &[list("objectReference", &[("uri", None)])])]),
        ]),
    ]),
};

#[rustfmt::skip]
const ASYNCHRONOUS: Form = Form {
    root_namespace: "http://www.sap.com/adt/api/aunit",
    options_namespace: "http://www.sap.com/adt/api/aunit",
    root: once("run", &[("title", None), ("context", None)], &[
        once("options", &[], &[
            optional("measurements", &[("type", None)], &[]),
            optional("scope", &[("ownTests", None), ("foreignTests", None)], &[]),
            once("riskLevel", HARMLESS_ONLY, &[]),
            optional("duration", DURATIONS, &[]),
        ]),
        once("objectSet", &[("type", None)], &[
            list("package", &[("name", None), ("includeSubpackages", None)]),
            list("object", &[("name", None), ("type", None)]),
        ]),
    ]),
};

fn check(root: &Element, form: &Form) -> Result<(), String> {
    let mut options = root.children("options").flat_map(|options| options.children.iter().chain([options]));
    let outcome = if !root.is(form.root_namespace, form.root.name) {
        Err(format!("its root is not <{}>", form.root.name))
    } else if options.any(|element| element.namespace != form.options_namespace) {
        Err("its options are in another namespace".to_owned())
    } else {
        conform(root, &form.root)
    };
    outcome.map_err(|why| format!("only harmless ABAP Unit tests may run, and {why}"))
}

fn conform(element: &Element, shape: &Shape) -> Result<(), String> {
    let name = shape.name;
    for attribute in &element.attributes {
        let is_known = shape.attributes.iter().any(|(known, _)| *known == attribute.name);
        if !is_known || element.attributes.iter().filter(|other| other.name == attribute.name).count() > 1 {
            return Err(format!("<{name}> may not have the attribute `{:.40}`", attribute.name));
        }
    }
    for (attribute, value) in shape.attributes {
        if let Some(value) = value.filter(|value| element.plain(attribute) != *value) {
            return Err(format!("<{name}> does not say {attribute}=\"{value}\""));
        }
    }
    for child in &element.children {
        let known = shape.children.iter().find(|known| known.name == child.name);
        conform(child, known.ok_or_else(|| format!("<{name}> may not hold <{:.40}>", child.name))?)?;
    }
    shape.children.iter().try_for_each(|child| match (child.occurs, element.children(child.name).count()) {
        (Occurs::Often, _) | (_, 1) | (Occurs::AtMostOnce, 0) => Ok(()),
        (_, count) => Err(format!("<{name}> holds <{}> {count} times", child.name)),
    })
}

//! Scripted coverage of a class's main source: if a test ran, so did every statement outside `ELSEIF` and `ELSE`.

use super::script::{source_uri, statements as statements_of};
use super::{by_id, named_objects};
use crate::endpoints::reference;
use crate::http::{ADT_ROOT, Reply, XML, decode, upper_segment};
use crate::repository::{Key, MAIN, Object};
use crate::routes::{Call, Outcome};
use crate::xml::{ATOM, CORE, Element, Namespace, Node, UNQUALIFIED, namespace};

const COV: Namespace = namespace("cov", "http://www.sap.com/adt/cov");
const RESULTS: &str = "runtime/traces/coverage/results";

struct Method {
    name: String,
    line: usize,
    has_run: bool,
    steps: Vec<Step>,
}

struct Step {
    line: usize,
    has_run: bool,
    /// Only its true branch is ever taken.
    is_condition: bool,
}

fn methods(object: &Object, was_tested: bool) -> Vec<Method> {
    let (mut methods, mut is_inside, mut is_reached) = (Vec::<Method>::new(), false, was_tested);
    for statement in statements_of(object, MAIN) {
        let (line, mut words) = (statement.position.0, statement.code.split_whitespace());
        match (words.next(), methods.last_mut()) {
            (Some("METHOD"), _) => {
                let name = words.next().unwrap_or_default().to_owned();
                methods.push(Method { name, line, has_run: was_tested, steps: Vec::new() });
                is_inside = true;
            }
            (Some("ENDMETHOD"), _) => is_inside = false,
            (Some("ENDIF"), _) => is_reached = was_tested,
            (Some(word), Some(method)) if is_inside => {
                is_reached &= !word.starts_with("ELSE");
                method.steps.push(Step { line, has_run: is_reached, is_condition: matches!(word, "IF" | "ELSEIF") });
            }
            _ => {}
        }
    }
    methods
}

fn coverages(methods: &[Method]) -> Element {
    let steps = || methods.iter().flat_map(|method| &method.steps);
    let conditions = || steps().filter(|step| step.is_condition);
    let entered = methods.iter().filter(|method| method.has_run).count();
    let counts = [
        ("branch", methods.len() + 2 * conditions().count(), entered + conditions().filter(|it| it.has_run).count()),
        ("procedure", methods.len(), entered),
        ("statement", steps().count(), steps().filter(|step| step.has_run).count()),
    ];
    let coverage = |(kind, total, executed)| {
        Element::new("coverage").attr("type", kind).attr("total", total).attr("executed", executed)
    };
    Element::new("coverages").children(counts.map(coverage))
}

fn place(object: &Object, line: usize, kind: &str, name: &str) -> Element {
    reference("adtcore:objectReference", &format!("{}#start={line},0", source_uri(object, MAIN)), kind, name)
}

pub fn measurement(call: &mut Call, captures: &[&str]) -> Outcome {
    let media_type = call.request.negotiate(&[XML])?;
    let tested = by_id(&call.states.unit.measurements, captures[0])?;
    let bulk = format!("{ADT_ROOT}{RESULTS}/{}/statements", captures[0]);
    let node = |object: &Object| {
        let methods = methods(object, tested.contains(&object.key()));
        let leaf = |method: &Method| {
            let counts = coverages(std::slice::from_ref(method));
            Element::new("node").child(place(object, method.line, "CLAS/OM", &method.name)).child(counts)
        };
        let href = format!("{bulk}/ADT_ROOT_NODE/{}", upper_segment(&object.name));
        Element::new("node")
            .child(place(object, 1, "CLAS/OCI", &object.name))
            .child(coverages(&methods))
            .child(Element::link(href, &format!("{RESULTS}/statements")))
            .child(Element::new("nodes").children(methods.iter().map(leaf)))
    };
    let objects = named_objects(call, &Node::parse(&call.request.body, COV, "query")?)?;
    let classes = objects.into_iter().filter(|object| object.object_type.kind == "CLAS");
    let root = Element::new("cov:result").attr("name", "ADT_ROOT_NODE").declare(&[COV, CORE, ATOM]);
    let link = Element::link(&bulk, &format!("{RESULTS}/bulkstatements"));
    Ok(Reply::xml(media_type, &root.child(link).child(Element::new("nodes").children(classes.map(node)))))
}

pub fn statements(call: &mut Call, captures: &[&str]) -> Outcome {
    let tested = by_id(&call.states.unit.measurements, captures[0])?;
    let mut root = Element::new("cov:statementsBulkResponse").declare(&[COV, CORE]);
    for request in
        Node::parse(&call.request.body, COV, "statementsBulkRequest")?.children(UNQUALIFIED, "statementsRequest")
    {
        let key = Key::new(
            "CLAS",
            &decode(request.required_attr(UNQUALIFIED, "get")?.rsplit('/').next().unwrap_or_default()),
        );
        let Some(object) = call.repository.objects.get(&key) else { continue };
        for method in methods(object, tested.contains(&key)) {
            let statement = |step: &Step| {
                let times = u8::from(step.has_run);
                let branch = Element::new("branch")
                    .attr("kind", "conditional")
                    .attr("executedTrue", times)
                    .attr("executedFalse", 0);
                let statement = Element::new("statement").attr("executed", times);
                statement
                    .child(place(object, step.line, "CLAS/OM", &method.name))
                    .children(step.is_condition.then_some(branch))
            };
            let response =
                Element::new("cov:statementsResponse").attr("name", format!("{}.{}", object.name, method.name));
            root = root.child(response.children(method.steps.iter().map(statement)));
        }
    }
    Ok(Reply::xml("application/xml+scov", &root))
}

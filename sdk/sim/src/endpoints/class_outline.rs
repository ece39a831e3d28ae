//! Where a class and its methods are in its main source. Attributes, and methods declared in a chain, are left out.

use super::source::View;
use crate::refusal::Refusal;
use crate::repository::MAIN;
use crate::routes::{Address, Call};
use crate::syntax::{Statement, split_statements};
use crate::xml::{ATOM, CORE, Element, SOURCE};

pub fn of(call: &Call, address: &Address) -> Result<Element, Refusal> {
    let class = call.object(address)?;
    let (statements, _) = split_statements(&View::requested(call, class, MAIN)?.revision.text);
    let link = |relation: &str, first: &Statement, last: &Statement| {
        let ((line, column), (end_line, end_column)) = (first.position, last.end);
        let href = format!("{}/source/main#start={line},{column};end={end_line},{end_column}", class.uri(call.profile));
        // As SAP orders the two, which clients rely on.
        Element::new("atom:link")
            .attr("rel", format!("http://www.sap.com/adt/relations/source/{relation}"))
            .attr("href", href)
    };
    let starts = |statement: &Statement, words: &[&str]| {
        statement.code.split_whitespace().take(words.len()).eq(words.iter().copied())
    };
    let block = |relation: &str, opener: &[&str]| {
        let from = &statements[statements.iter().position(|it| starts(it, opener))?..];
        let closer = format!("END{}", opener[0]);
        Some(link(relation, &from[0], from.iter().find(|it| starts(it, &[&closer]))?))
    };
    let element = |name: &str, type_id: &str| {
        Element::new("abapsource:objectStructureElement").attr("adtcore:type", type_id).attr("adtcore:name", name)
    };
    let mut root = element(&class.name, class.object_type.id)
        .declare(&[CORE, SOURCE, ATOM])
        .children(block("definitionBlock", &["CLASS", &class.name, "DEFINITION"]))
        .children(block("implementationBlock", &["CLASS", &class.name, "IMPLEMENTATION"]));
    let mut visibility = String::new();
    for statement in &statements {
        match statement.code.split_whitespace().collect::<Vec<_>>()[..] {
            [section, "SECTION"] => visibility = section.to_lowercase(),
            [keyword @ ("METHODS" | "CLASS-METHODS"), name, ..] => {
                let method = element(name, "CLAS/OM")
                    .attr("level", if keyword == "METHODS" { "instance" } else { "static" })
                    .attr("visibility", &visibility)
                    .child(link("definitionBlock", statement, statement))
                    .children(block("implementationBlock", &["METHOD", name]));
                root = root.child(method);
            }
            _ => {}
        }
    }
    Ok(root)
}

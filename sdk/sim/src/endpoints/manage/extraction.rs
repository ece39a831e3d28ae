//! Extracting statements into a method of a global class. It never has parameters, since no data flow is known.

use super::refactoring::{Source, Span, child, generic, subject};
use crate::refusal::Refusal;
use crate::routes::Call;
use crate::xml::{Element, Namespace, Node, namespace};

const EXTRACT: Namespace = namespace("extractmethod", "http://www.sap.com/adt/refactoring/extractmethodrefactoring");
const TITLE: &str = "Extract Method";

pub fn evaluate(call: &Call) -> Result<Element, Refusal> {
    let uri = call.request.required("uri")?;
    let (source, span) = Source::selected(call, uri)?;
    end_of_method(&source, span)?;
    Ok(Element::new("extractmethod:extractMethodRefactoring")
        .declare(&[EXTRACT])
        .leaf("extractmethod:name", "new_method")
        .leaf("extractmethod:isStatic", false)
        .leaf("extractmethod:visibility", "private")
        .leaf("extractmethod:classBasedExceptions", true)
        .children(["extractmethod:parameters", "extractmethod:exceptions"].map(Element::new))
        .leaf("extractmethod:content", source.within(span))
        .child(generic(TITLE, uri, [source.affected([])], ""))
        .leaf("extractmethod:className", &source.object.name)
        .leaf("extractmethod:isEventAllowed", false)
        .leaf("extractmethod:isEvent", false)
        .child(Element::new("extractmethod:userContent")))
}

pub fn preview(call: &Call) -> Result<Element, Refusal> {
    let draft = Node::parse(&call.request.body, EXTRACT, "extractMethodRefactoring")?;
    let (uri, transport) = subject(&draft)?;
    let (source, span) = Source::selected(call, uri)?;
    let (name, visibility) = (&child(&draft, EXTRACT, "name")?.text, &child(&draft, EXTRACT, "visibility")?.text);
    let after_method = end_of_method(&source, span)?;
    let section = format!("{} SECTION.", visibility.to_uppercase());
    let declaration = format!("\n    METHODS {name}.");
    let (place, declaration) = match (line_with(&source, 1, &section), line_with(&source, 1, "ENDCLASS.")) {
        (Some(place), _) => (place, declaration),
        (None, Some((line, _))) => ((line, 0), format!("  {section}{declaration}\n")),
        (None, None) => return Err(Refusal::InvalidData("The source has no class definition".to_owned())),
    };
    let selected = source.within(span);
    let indentation = &selected[..selected.len() - selected.trim_start().len()];
    let edits = [
        ([place; 2], declaration),
        (span, format!("{indentation}{name}( ).")),
        ([after_method; 2], format!("\n\n  METHOD {name}.\n    {}\n  ENDMETHOD.", selected.trim())),
    ];
    Ok(generic(TITLE, uri, [source.affected(edits)], transport))
}

/// Refuses a selection that is not of whole statements within one method.
fn end_of_method(source: &Source, span @ [(first, _), (last, _)]: Span) -> Result<(usize, usize), Refusal> {
    let before = source.text.lines().take(first - 1).map(|line| line.trim().to_uppercase());
    let boundary = before.filter(|line| line.starts_with("METHOD ") || line == "ENDMETHOD.").last();
    let is_inside = boundary.is_some_and(|line| line != "ENDMETHOD.") && source.within(span).trim().ends_with('.');
    let end = line_with(source, first, "ENDMETHOD.").filter(|(line, _)| is_inside && *line > last);
    end.ok_or_else(|| Refusal::InvalidData("Select whole statements within one method".to_owned()))
}

/// The end of the first line from `from` on that holds just this statement.
fn line_with(source: &Source, from: usize, statement: &str) -> Option<(usize, usize)> {
    let mut lines = (1..).zip(source.text.lines()).skip(from - 1);
    lines.find(|(_, text)| text.trim().eq_ignore_ascii_case(statement)).map(|(line, text)| (line, text.chars().count()))
}

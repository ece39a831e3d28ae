//! A function module's signature, which ADT keeps in its source, and its processing type, which it does not.

use adtbox_abap::{Token, TokenKind, lex};
use adtbox_sdk::xml::Element;
use adtbox_sdk::{Error, ObjectRef, Result};

use super::fields::{Fields, Parameter, ParameterKind, ProcessingType, UpdateTaskKind};

const NAMESPACE: &str = "http://www.sap.com/adt/functions/fmodules";
const SECTIONS: [(ParameterKind, &str); 6] = [
    (ParameterKind::Importing, "IMPORTING"),
    (ParameterKind::Exporting, "EXPORTING"),
    (ParameterKind::Changing, "CHANGING"),
    (ParameterKind::Tables, "TABLES"),
    (ParameterKind::Exceptions, "EXCEPTIONS"),
    (ParameterKind::Raising, "RAISING"),
];
pub const COMMENT_REMOVED: &str =
    "The parameter comment block (*\") was left out, because SAP refuses it. Give the signature as `parameters`.";

/// What to amend a new module's document with. SAP creates every module as a normal one.
pub fn processing(fields: &Fields) -> Result<Option<Element>> {
    let root = |processing_type| {
        Element::new(NAMESPACE, "abapFunctionModule").with_attribute(NAMESPACE, "processingType", processing_type)
    };
    match (fields.processing_type, fields.update_task_kind) {
        (None | Some(ProcessingType::Normal), None) => Ok(None),
        (Some(ProcessingType::Rfc), None) => Ok(Some(root("rfc"))),
        (Some(ProcessingType::Update), Some(kind)) => {
            let kind = match kind {
                UpdateTaskKind::StartImmediate => "startImmediate",
                UpdateTaskKind::ImmediateStartNoRestart => "immediateStartNoRestart",
                UpdateTaskKind::StartDelayed => "startDelayed",
            };
            Ok(Some(root("update").with_attribute(NAMESPACE, "updateTaskKind", kind)))
        }
        _ => Err(Error::invalid_argument("processingType=update needs `updateTaskKind`, and no other type takes it")),
    }
}

/// Replaces the FUNCTION statement. A source without one is taken as the body.
pub fn with_signature(module: &ObjectRef, source: &str, parameters: &[Parameter]) -> Result<String> {
    let mut statement = format!("FUNCTION {}", module.name());
    for (kind, keyword) in SECTIONS {
        let lines = parameters.iter().filter(|it| it.kind == kind).map(declaration).collect::<Result<Vec<_>>>()?;
        if !lines.is_empty() {
            statement += &format!("\n  {keyword}\n    {}", lines.join("\n    "));
        }
    }
    Ok(match header(source)? {
        Some((start, end)) => format!("{}{statement}.{}", &source[..start], &source[end..]),
        None if source.trim().is_empty() => format!("{statement}.\nENDFUNCTION.\n"),
        None => framed(&format!("{statement}."), source)?,
    })
}

/// Puts `body` under the FUNCTION statement of `current`, if that has one.
pub fn with_body(current: &str, body: &str) -> Result<String> {
    match header(current)? {
        Some((_, end)) => framed(&current[..end], body),
        None => Ok(body.to_owned()),
    }
}

pub fn is_body(source: &str) -> Result<bool> {
    Ok(!has_statement(source, "FUNCTION")?)
}

fn framed(head: &str, body: &str) -> Result<String> {
    let foot = if has_statement(body, "ENDFUNCTION")? { "" } else { "ENDFUNCTION.\n" };
    Ok(format!("{head}\n{}\n{foot}", body.trim_end()))
}

/// A variable can be called like the keyword, but then an operator follows it.
fn has_statement(source: &str, keyword: &str) -> Result<bool> {
    let mut code = tokens(source)?;
    code.retain(|token| token.kind != TokenKind::Comment);
    let is_name = |token: &Token| token.text.starts_with(|letter: char| letter.is_alphabetic() || letter == '/');
    let is_wanted =
        |words: &[Token]| words.first().is_some_and(|first| first.is(keyword)) && words.get(1).is_none_or(is_name);
    Ok(code.split(|token| token.kind == TokenKind::Period).any(is_wanted))
}

/// The source without the block that SAP GUI shows after the FUNCTION statement, if it has one.
pub fn without_parameter_comment(source: &str) -> Result<Option<String>> {
    let Some((_, end)) = header(source)? else { return Ok(None) };
    let mut lines = source[end..].split_inclusive('\n');
    let mut kept = source[..end].to_owned() + lines.next().unwrap_or_default();
    let mut is_before_code = true;
    for line in lines {
        let text = line.trim_start();
        is_before_code &= text.is_empty() || text.starts_with(['*', '"']);
        if !(is_before_code && text.starts_with("*\"")) {
            kept += line;
        }
    }
    Ok((kept.len() < source.len()).then_some(kept))
}

/// Where the FUNCTION statement starts and ends, if the source begins with one.
fn header(source: &str) -> Result<Option<(usize, usize)>> {
    let tokens = tokens(source)?;
    let mut code = tokens.iter().filter(|token| token.kind != TokenKind::Comment);
    let Some(first) = code.next().filter(|token| token.is("FUNCTION")) else { return Ok(None) };
    let period = code.find(|token| token.kind == TokenKind::Period);
    let period = period.ok_or_else(|| Error::invalid_argument("the FUNCTION statement does not end with a period"))?;
    Ok(Some((first.span().bytes().start, period.span().bytes().end)))
}

fn tokens(source: &str) -> Result<Vec<Token<'_>>> {
    lex(source).map_err(|error| Error::invalid_argument(format!("the source cannot be read: {}", error.message)))
}

fn declaration(parameter: &Parameter) -> Result<String> {
    let name = ObjectRef::checked_name(&parameter.name)?;
    if matches!(parameter.kind, ParameterKind::Exceptions | ParameterKind::Raising) {
        return Ok(name);
    }
    let passed = if parameter.by_value == Some(true) { format!("VALUE({name})") } else { name.clone() };
    let untyped = if parameter.kind == ParameterKind::Tables { "STANDARD TABLE" } else { "any" };
    let typing = parameter.typing.as_deref().map_or(untyped, str::trim);
    let first_word = typing.split(' ').next().unwrap_or_default().to_uppercase();
    let keyword = if matches!(&*first_word, "TYPE" | "LIKE") { "" } else { "TYPE " };
    // A default makes a parameter optional, and ABAP refuses to be told so twice.
    let suffix = match (&parameter.default, parameter.optional) {
        (Some(value), _) => format!(" DEFAULT {}", value.trim()),
        (None, Some(true)) => " OPTIONAL".to_owned(),
        _ => String::new(),
    };
    let line = format!("{passed} {keyword}{typing}{suffix}");
    let breaks_out =
        |token: &Token| matches!(token.kind, TokenKind::Period | TokenKind::Comment) || token.is_unclosed();
    if line.contains(char::is_control) || tokens(&line)?.iter().any(breaks_out) {
        return Err(Error::invalid_argument(format!("the type or default of parameter {name} is not one expression"))
            .with_hint("write a text literal in quotes, as in 'X'"));
    }
    Ok(line)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn signed(source: &str, parameters: serde_json::Value) -> Result<String> {
        let parameters: Vec<Parameter> = serde_json::from_value(parameters).unwrap();
        with_signature(&ObjectRef::new("FUNC", "Z_F", Some("ZG")).unwrap(), source, &parameters)
    }

    #[test]
    fn only_the_function_statement_changes() {
        let (before, after) = ("* FUNCTION a.\n", " \" kept.\n  WRITE 'ENDFUNCTION.'.\nENDFUNCTION.\n* end\n");
        let source = format!("{before}function z_f \" old.\n IMPORTING a TYPE c DEFAULT '.'.{after}");
        let parameters = json!([
            { "kind": "exceptions", "name": "failed" },
            { "kind": "importing", "name": "b", "type": "c", "byValue": true, "default": "'.'", "optional": true },
        ]);
        let statement = "FUNCTION Z_F\n  IMPORTING\n    VALUE(B) TYPE c DEFAULT '.'\n  EXCEPTIONS\n    FAILED.";
        assert_eq!(signed(&source, parameters).unwrap(), format!("{before}{statement}{after}"));
    }

    #[test]
    fn a_type_cannot_end_the_statement() {
        for typing in ["i. WRITE 1", "i \" x", "i\nb TYPE i", "'open"] {
            assert!(signed("", json!([{ "kind": "importing", "name": "a", "type": typing }])).is_err(), "{typing}");
        }
    }

    #[test]
    fn comments_in_the_body_stay() {
        let source = "FUNCTION z_f.\n*\"----\n*\"  IMPORTING\n  WRITE 1.\n*\" mine\nENDFUNCTION.\n";
        let cleaned = without_parameter_comment(source).unwrap().unwrap();
        assert_eq!(cleaned, "FUNCTION z_f.\n  WRITE 1.\n*\" mine\nENDFUNCTION.\n");
        assert_eq!(without_parameter_comment(&cleaned).unwrap(), None);
    }
}

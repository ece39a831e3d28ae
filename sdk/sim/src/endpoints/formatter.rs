//! The pretty printer and its settings.
//!
//! The simulator has no ABAP grammar. It indents by the first word of each line and sets that word's case.

use super::discovery::Service;
use crate::http::{Reply, TEXT};
use crate::refusal::Refusal;
use crate::routes::{Area, Call, Outcome};
use crate::xml::{Element, Namespace, Node, namespace};

const FORMATTER: Namespace = namespace("abapformatter", "http://www.sap.com/adt/prettyprintersettings");
const MEDIA_TYPES: &[&str] = &[
    "application/vnd.sap.adt.ppsettings.v5+xml",
    "application/vnd.sap.adt.ppsettings.v4+xml",
    "application/vnd.sap.adt.ppsettings.v3+xml",
    "application/vnd.sap.adt.ppsettings.v2+xml",
];
const STYLES: &[&str] = &["keywordUpper", "keywordLower", "keywordAuto", "toUpper", "toLower", "none"];

/// Each is closed by its name after `END`.
const BLOCKS: &[&str] = &["CASE", "CLASS", "DO", "FORM", "IF", "INTERFACE", "LOOP", "METHOD", "TRY", "WHILE"];
const BRANCHES: &[&str] = &["CATCH", "ELSE", "ELSEIF", "WHEN"];
const STATEMENTS: &[&str] = &["CLEAR", "DATA", "METHODS", "REPORT", "RETURN", "TYPES", "WRITE"];

const SERVICES: [Service; 2] = [
    ("abapsource/prettyprinter", "Pretty Printer", "prettyprinter", "abapsource"),
    ("abapsource/prettyprinter/settings", "Pretty Printer Settings", "settings", "abapsource/prettyprinter"),
];

pub const AREA: Area = Area {
    queries: &[("POST", "abapsource/prettyprinter", format), ("GET", "abapsource/prettyprinter/settings", settings)],
    commands: &[("PUT", "abapsource/prettyprinter/settings", save_settings)],
    collections: |_| SERVICES.into(),
};

pub struct State {
    indentation: bool,
    style: &'static str,
}

impl Default for State {
    fn default() -> Self {
        Self { indentation: true, style: STYLES[0] }
    }
}

fn format(call: &mut Call, _: &[&str]) -> Outcome {
    call.request.expect_content_type(&[TEXT])?;
    let (state, mut depth) = (&call.states.formatter, 0_usize);
    let lines = call.request.body.split('\n').map(|line| {
        let (line, code) = (line.trim_end(), line.trim());
        if code.is_empty() || line.starts_with('*') {
            return line.to_owned();
        }
        let (word, rest) = code.split_at(code.find([' ', '.', ':']).unwrap_or(code.len()));
        let upper = word.to_uppercase();
        let (opens, branches) = (BLOCKS.contains(&&*upper), BRANCHES.contains(&&*upper));
        let closes = upper.strip_prefix("END").is_some_and(|block| BLOCKS.contains(&block));
        depth = depth.saturating_sub(usize::from(closes || branches));
        let indent =
            if state.indentation { "  ".repeat(depth.min(100)) } else { line[..line.len() - code.len()].into() };
        depth += usize::from(opens || branches);
        let word = match state.style {
            _ if !(opens || branches || closes || STATEMENTS.contains(&&*upper)) => word.to_owned(),
            "keywordUpper" | "toUpper" => upper,
            "keywordLower" | "toLower" => word.to_lowercase(),
            _ => word.to_owned(),
        };
        format!("{indent}{word}{rest}")
    });
    let formatted = lines.collect::<Vec<_>>().join("\r\n");
    Ok(Reply::ok(call.request.negotiate(&[TEXT])?, formatted))
}

fn settings(call: &mut Call, _: &[&str]) -> Outcome {
    let State { indentation, style } = call.states.formatter;
    let root = Element::new("abapformatter:PrettyPrinterSettings")
        .attr("abapformatter:indentation", indentation)
        .attr("abapformatter:style", style)
        .declare(&[FORMATTER]);
    Ok(Reply::xml(call.request.negotiate(MEDIA_TYPES)?, &root))
}

fn save_settings(call: &mut Call, _: &[&str]) -> Outcome {
    call.request.expect_content_type(MEDIA_TYPES)?;
    let root = Node::parse(&call.request.body, FORMATTER, "PrettyPrinterSettings")?;
    let wanted = root.required_attr(FORMATTER, "style")?;
    let style = STYLES.iter().find(|style| **style == wanted).ok_or(Refusal::ParameterInvalid("style"))?;
    call.states.formatter = State { indentation: root.required_attr(FORMATTER, "indentation")? == "true", style };
    Ok(Reply::empty(200))
}

//! The source that a caller's arguments come to.

use adtbox_sdk::{Content, Error, ObjectRef, Result, normalize_source};
use serde::de::IgnoredAny;

use super::fields::Fields;
use super::function;

/// Nothing if there is nothing to write.
pub fn prepare(
    object: &ObjectRef,
    fields: &Fields,
    given: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<Option<String>> {
    let mut source = given.map(normalize_source);
    if object.kind().code == "FUNC" {
        if let Some(parameters) = &fields.parameters {
            source = Some(function::with_signature(object, &source.unwrap_or_default(), parameters)?);
        } else if let Some(text) = &source
            && function::is_body(text)?
        {
            source = Some(function::with_signature(object, text, &[])?);
        }
        if let Some(cleaned) = function::without_parameter_comment(source.as_deref().unwrap_or_default())? {
            notes.push(function::COMMENT_REMOVED.to_owned());
            source = Some(cleaned);
        }
    }
    if let Some(json) = source.as_ref().filter(|_| object.kind().content == Content::ServerDrivenJson) {
        serde_json::from_str::<IgnoredAny>(json).map_err(|error| {
            Error::invalid_argument(format!("the source of {object} must be JSON: {error}"))
                .with_hint("it follows ABAP File Formats; read an object of this type for an example")
        })?;
    }
    Ok(source)
}

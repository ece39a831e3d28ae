//! Data elements.

use adtbox_sdk::xml::Element;
use adtbox_sdk::{Error, ObjectRef, Result};

use super::{Content, at, filled, flag, length, line, name, set_texts, six_digits};
use crate::edit::fields::{Fields, TypeKind};

const BLANK: &str = r#"<wbobj xmlns="http://www.sap.com/wbobj/dictionary/dtel">
<dataElement xmlns="http://www.sap.com/adt/dictionary/dataelements">
  <typeKind>domain</typeKind><typeName/>
  <dataType/><dataTypeLength>000000</dataTypeLength><dataTypeDecimals>000000</dataTypeDecimals>
  <shortFieldLabel/><shortFieldLength>10</shortFieldLength><shortFieldMaxLength>10</shortFieldMaxLength>
  <mediumFieldLabel/><mediumFieldLength>20</mediumFieldLength><mediumFieldMaxLength>20</mediumFieldMaxLength>
  <longFieldLabel/><longFieldLength>40</longFieldLength><longFieldMaxLength>40</longFieldMaxLength>
  <headingFieldLabel/><headingFieldLength>55</headingFieldLength><headingFieldMaxLength>55</headingFieldMaxLength>
  <searchHelp/><searchHelpParameter/><setGetParameter/><defaultComponentName/>
  <deactivateInputHistory>false</deactivateInputHistory><changeDocument>false</changeDocument>
  <leftToRightDirection>false</leftToRightDirection><deactivateBIDIFiltering>false</deactivateBIDIFiltering>
</dataElement></wbobj>"#;

/// SAP keeps only the type from a create.
pub fn create(_: &ObjectRef, fields: &Fields) -> Result<Content> {
    let whole = filled(BLANK, fields, update)?;
    let has_more = whole != filled(BLANK, fields, set_type)?;
    Ok(Content { amendment: has_more.then(|| whole.clone()), initial: Some(whole) })
}

pub fn update(fields: &Fields, document: &mut Element) -> Result<()> {
    set_type(fields, document)?;
    let element = at(document, "dataElement")?;
    set_label(element, "short", &fields.short_label, fields.short_length, 10)?;
    set_label(element, "medium", &fields.medium_label, fields.medium_length, 20)?;
    set_label(element, "long", &fields.long_label, fields.long_length, 40)?;
    set_label(element, "heading", &fields.heading_label, fields.heading_length, 55)?;
    let texts = [
        ("searchHelp", name(&fields.search_help)?),
        ("searchHelpParameter", name(&fields.search_help_parameter)?),
        ("setGetParameter", name(&fields.set_get_parameter)?),
        ("defaultComponentName", name(&fields.default_component_name)?),
        ("deactivateInputHistory", flag(fields.deactivate_input_history)),
        ("changeDocument", flag(fields.change_document)),
    ];
    set_texts(element, texts)
}

fn set_type(fields: &Fields, document: &mut Element) -> Result<()> {
    let element = at(document, "dataElement")?;
    let domain = name(&fields.type_name)?.or(name(&fields.domain_name)?);
    // A reference type has a name too, and stays a reference.
    let is_predefined = element.text_at("typeKind") == "predefinedAbapType";
    let implied = match (&domain, &fields.data_type) {
        (Some(_), _) => (is_predefined || fields.domain_name.is_some()).then_some(TypeKind::Domain),
        (None, Some(_)) => Some(TypeKind::Predefined),
        (None, None) => None,
    };
    let (kind, type_name) = match fields.type_kind.or(implied) {
        Some(TypeKind::Predefined) => (Some("predefinedAbapType"), Some(String::new())),
        Some(TypeKind::Domain) => (Some("domain"), domain),
        None => (None, domain),
    };
    let texts = [
        ("typeKind", kind.map(String::from)),
        ("typeName", type_name),
        ("dataType", name(&fields.data_type)?),
        ("dataTypeLength", six_digits("length", fields.length)?),
        ("dataTypeDecimals", six_digits("decimals", fields.decimals)?),
    ];
    set_texts(element, texts)
}

/// Without a width, a first label gets its own length, and a later one keeps the width that screens have for it.
fn set_label(
    element: &mut Element,
    size: &str,
    label: &Option<String>,
    width: Option<u32>,
    limit: usize,
) -> Result<()> {
    let (label_path, width_path) = (format!("{size}FieldLabel"), format!("{size}FieldLength"));
    let label = label.as_deref().map(|text| line(&format!("`{size}Label`"), text, limit)).transpose()?;
    let old_label = element.text_at(&label_path);
    let needed = length(label.as_deref().unwrap_or(old_label));
    let old_width = element.text_at(&width_path).parse().ok().filter(|_| !old_label.is_empty());
    let width = match width.map(|width| width as usize) {
        Some(width) if !(needed..=limit).contains(&width) => {
            return Err(Error::invalid_argument(format!("`{size}Length` must be from {needed} to {limit}")));
        }
        None if label.is_some() => Some(needed.max(old_width.unwrap_or(0))),
        width => width,
    };
    set_texts(element, [(&label_path, label), (&width_path, width.map(|width| format!("{width:02}")))])
}

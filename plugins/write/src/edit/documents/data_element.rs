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
    let whole = filled(BLANK, fields, set_all)?;
    let has_more = whole != filled(BLANK, fields, set_type)?;
    Ok(Content { amendment: has_more.then(|| whole.clone()), initial: Some(whole) })
}

pub fn update(fields: &Fields, document: &mut Element) -> Result<()> {
    let old = at(document, "dataElement")?.clone();
    set_all(fields, document)?;
    let new = at(document, "dataElement")?;
    let is_new_kind = new.text_at("typeKind") != old.text_at("typeKind");
    let is_named = fields.type_name.is_some() || fields.domain_name.is_some();
    let has_domain = new.text_at("typeKind") == "domain" && !new.text_at("typeName").is_empty();
    match fields.type_kind {
        Some(TypeKind::Predefined) if is_new_kind && fields.data_type.is_none() => {
            Err(Error::invalid_argument("a predefined type needs `dataType`").with_hint("as in CHAR, with a `length`"))
        }
        Some(TypeKind::Domain) if !has_domain || (is_new_kind && !is_named) => {
            Err(Error::invalid_argument("typeKind=domain needs `domainName`"))
        }
        _ if has_domain && !is_new_kind && new.text_at("typeName") == old.text_at("typeName") => {
            keep_size(fields, &old, new)
        }
        _ => Ok(()),
    }
}

/// The domain decides it. A zero is filler.
fn keep_size(fields: &Fields, old: &Element, new: &mut Element) -> Result<()> {
    let sizes = [("length", fields.length, "dataTypeLength"), ("decimals", fields.decimals, "dataTypeDecimals")];
    for (argument, given, path) in sizes {
        let Some(given) = given else { continue };
        if given != 0 && old.text_at(path).parse::<u32>().ok() != Some(given) {
            let domain = old.text_at("typeName");
            return Err(Error::invalid_argument(format!("the domain {domain} decides `{argument}`"))
                .with_hint("update the domain, or give `dataType` to do without it"));
        }
        at(new, path)?.text = old.text_at(path).to_owned();
    }
    Ok(())
}

fn set_all(fields: &Fields, document: &mut Element) -> Result<()> {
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

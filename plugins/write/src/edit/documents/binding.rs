//! Service bindings for OData.

use adtbox_sdk::xml::{Element, ns};
use adtbox_sdk::{Error, ObjectRef, Result};

use super::{Content, at, filled, name, required};
use crate::edit::fields::{Category, Fields, ODataVersion};

const NAMESPACE: &str = "http://www.sap.com/adt/ddic/ServiceBindings";
const BLANK: &str = r#"<s:serviceBinding xmlns:s="http://www.sap.com/adt/ddic/ServiceBindings"
    xmlns:core="http://www.sap.com/adt/core">
  <s:services><s:content s:version="0001"><s:serviceDefinition/></s:content></s:services>
  <s:binding s:category="0" s:type="ODATA" s:version="V2"><s:implementation core:name=""/></s:binding>
</s:serviceBinding>"#;

pub fn create(binding: &ObjectRef, fields: &Fields) -> Result<Content> {
    required("serviceDefinition", &fields.service_definition, "give the name of the SRVD to expose")?;
    let mut document = filled(BLANK, fields, update)?;
    at(&mut document, "services")?.set_attribute(NAMESPACE, "name", binding.name());
    Ok(Content { initial: Some(document), amendment: None })
}

pub fn update(fields: &Fields, document: &mut Element) -> Result<()> {
    let (definition, version) = (name(&fields.service_definition)?, fields.version.as_deref().map(four_digits));
    let version = version.transpose()?;
    if definition.is_some() || version.is_some() {
        let service = service(document, version.as_deref())?;
        version.iter().for_each(|version| service.set_attribute(NAMESPACE, "version", version));
        let reference = at(service, "serviceDefinition")?;
        if let Some(definition) = definition.filter(|new| new != reference.core("name")) {
            // The old URI goes too.
            *reference = Element::new(NAMESPACE, "serviceDefinition").with_attribute(ns::CORE, "name", &definition);
        }
    }
    let (implied_version, implied_category) = fields.binding_type.as_deref().map_or(Ok((None, None)), implied)?;
    let binding = at(document, "binding")?;
    match fields.odata_version.or(implied_version) {
        Some(ODataVersion::V2) => binding.set_attribute(NAMESPACE, "version", "V2"),
        Some(ODataVersion::V4) => binding.set_attribute(NAMESPACE, "version", "V4"),
        None => {}
    }
    match fields.category.or(implied_category) {
        Some(Category::Ui) => binding.set_attribute(NAMESPACE, "category", "0"),
        Some(Category::WebApi) => binding.set_attribute(NAMESPACE, "category", "1"),
        None => {}
    }
    Ok(())
}

/// The binding's only service, or the one that has this version.
fn service<'a>(document: &'a mut Element, version: Option<&str>) -> Result<&'a mut Element> {
    let groups = document.children.iter_mut().filter(|it| it.name == "services");
    let mut services: Vec<_> = groups.flat_map(|it| &mut it.children).filter(|it| it.name == "content").collect();
    if services.len() > 1 {
        services.retain(|it| it.attribute(NAMESPACE, "version") == version);
    }
    match <[_; 1]>::try_from(services) {
        Ok([service]) => Ok(service),
        Err(_) => Err(Error::invalid_argument("it is unclear which of the binding's services is meant")
            .with_hint("give the `version` of exactly one")),
    }
}

/// Reads a label such as `OData V4 - Web API`.
fn implied(label: &str) -> Result<(Option<ODataVersion>, Option<Category>)> {
    let letters = label.to_uppercase().replace([' ', '-', '_'], "");
    let rest = letters.strip_prefix("ODATA").unwrap_or(&letters);
    let (version, rest) = match rest.split_at_checked(2) {
        Some(("V2", rest)) => (Some(ODataVersion::V2), rest),
        Some(("V4", rest)) => (Some(ODataVersion::V4), rest),
        _ => (None, rest),
    };
    match rest {
        "" => Ok((version, None)),
        "UI" => Ok((version, Some(Category::Ui))),
        "API" | "WEBAPI" => Ok((version, Some(Category::WebApi))),
        _ => Err(Error::invalid_argument(format!("`bindingType` cannot be `{label:.60}`"))
            .with_hint("use ODATA, or a form such as ODataV4-UI or ODataV2-WebAPI")),
    }
}

fn four_digits(version: &str) -> Result<String> {
    match version.trim().parse::<u16>() {
        Ok(number @ 1..=9999) => Ok(format!("{number:04}")),
        _ => Err(Error::invalid_argument("a service's `version` is a number from 0001 to 9999")),
    }
}

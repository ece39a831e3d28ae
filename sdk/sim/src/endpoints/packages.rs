//! Packages and the repository tree.

use std::collections::{BTreeMap, BTreeSet};

use super::reference;
use crate::http::{ASX, Reply};
use crate::kinds::{self, Category, PACKAGE_TYPE, gui_uri, package_uri};
use crate::refusal::Refusal;
use crate::repository::Object;
use crate::routes::{Call, Outcome};
use crate::xml::{CORE, Element, Namespace, Node, UNQUALIFIED, flag, namespace};
use crate::{Profile, SYSTEM_ID, USER, demo};

pub const PAK: Namespace = namespace("pak", "http://www.sap.com/adt/packages");
const V1: &str = "application/vnd.sap.adt.packages.v1+xml";
const V2: &str = "application/vnd.sap.adt.packages.v2+xml";
const ROOT_NODE: &str = "000000";

/// `None` where the release has no package resource.
pub fn media_types(profile: Profile) -> Option<&'static [&'static str]> {
    match profile {
        Profile::Nw750 => None,
        Profile::S4758 | Profile::Abap816 => Some(&[V2, V1]),
        Profile::Btp => Some(&[V2]),
    }
}

pub fn package_reference(call: &Call, element: &str, name: &str) -> Element {
    let description = call.repository.packages.get(name).map(|package| &package.description);
    reference(element, &package_uri(name, call.profile), PACKAGE_TYPE, name).attr_if("adtcore:description", description)
}

pub fn read(call: &mut Call, captures: &[&str]) -> Outcome {
    let offers = media_types(call.profile);
    let offers = offers.ok_or_else(|| Refusal::EndpointAbsent(call.request.path.clone()))?;
    let name = captures.concat().to_uppercase();
    let package = call.repository.package(&name)?;
    let attributes = package.attributes(&name);
    let named = |element, value| Element::new(element).attr("pak:name", value);
    let parent = match &package.parent {
        Some(parent) => package_reference(call, "pak:superPackage", parent),
        None => Element::new("pak:superPackage"),
    };
    let children = call.repository.subpackages(&name);
    let children = children.map(|(child, _)| package_reference(call, "pak:packageRef", child));
    let root = Element::new("pak:package")
        .declare(&[PAK, CORE])
        .attr("adtcore:responsible", &attributes.responsible)
        .attr("adtcore:masterLanguage", "EN")
        .attr("adtcore:masterSystem", SYSTEM_ID)
        .attr("adtcore:name", &name)
        .attr("adtcore:type", PACKAGE_TYPE)
        .attr("adtcore:changedAt", demo::CREATED)
        .attr("adtcore:version", "active")
        .attr("adtcore:createdAt", demo::CREATED)
        .attr("adtcore:changedBy", USER)
        .attr("adtcore:createdBy", USER)
        .attr("adtcore:description", &package.description)
        .attr("adtcore:language", call.caller.language.code())
        // A package refers to itself here, except for $TMP.
        .children((name != "$TMP").then(|| package_reference(call, "adtcore:packageRef", &name)))
        .child(
            Element::new("pak:attributes")
                .attr("pak:packageType", &attributes.kind)
                .attr("pak:isEncapsulated", false)
                .attr("pak:recordChanges", attributes.records_changes),
        )
        .child(parent)
        .child(named("pak:applicationComponent", ""))
        .child(
            Element::new("pak:transport")
                .child(named("pak:softwareComponent", attributes.software_component.as_str()))
                .child(named("pak:transportLayer", &attributes.transport_layer)),
        )
        .child(Element::new("pak:subPackages").children(children));
    Ok(Reply::xml(call.request.negotiate(offers)?, &root))
}

struct Row<'a> {
    /// The key of the folder that holds all rows of this type.
    folder: String,
    type_id: &'a str,
    label: &'a str,
    category: Category,
    name: &'a str,
    uri: String,
    description: &'a str,
    expandable: bool,
}

/// The root node lists subpackages and folders; objects come when their folder is asked for, or
/// when the request has no body.
pub fn tree(call: &mut Call, _: &[&str]) -> Outcome {
    let request = call.request;
    request.negotiate(&[ASX])?;
    let parent = request.given("parent_name").unwrap_or_default().to_uppercase();
    let rows = rows_below(call, request.required("parent_type")?, &parent);
    let keys = (!request.body.is_empty()).then(|| Node::parse_asx(&request.body)).transpose()?;
    if rows.is_empty() {
        return Ok(Reply::empty(200));
    }
    let is_open = |row: &&Row| {
        keys.as_ref().is_none_or(|keys| {
            keys.children(UNQUALIFIED, "TV_NODEKEY")
                .any(|key| key.text == row.folder || (key.text == ROOT_NODE && row.type_id == PACKAGE_TYPE))
        })
    };

    let categories: BTreeSet<_> = rows.iter().map(|row| row.category).collect();
    let categories = categories.iter().map(|category| {
        Element::new("SEU_ADT_OBJECT_CATEGORY_INFO")
            .leaf("CATEGORY", category.tag)
            .leaf("CATEGORY_LABEL", category.label)
    });
    let folders: BTreeMap<_, _> = rows.iter().map(|row| (row.type_id, row)).collect();
    let folders = folders.values().map(|row| {
        Element::new("SEU_ADT_OBJECT_TYPE_INFO")
            .leaf("OBJECT_TYPE", row.type_id)
            .leaf("CATEGORY_TAG", row.category.tag)
            .leaf("OBJECT_TYPE_LABEL", row.label)
            .leaf("NODE_ID", &row.folder)
    });
    let data = Element::new("DATA")
        .child(Element::new("TREE_CONTENT").children(rows.iter().filter(is_open).map(Row::to_element)))
        .child(Element::new("CATEGORIES").children(categories))
        .child(Element::new("OBJECT_TYPES").children(folders));
    Ok(Reply::asx("RepositoryObjectTreeContent", data))
}

fn rows_below<'a>(call: &'a Call, parent_type: &str, parent: &'a str) -> Vec<Row<'a>> {
    let is_package = parent_type == PACKAGE_TYPE;
    let is_child = |object: &Object| match &object.group {
        Some(group) => parent_type == kinds::FUNCTION_GROUP.id && group == parent,
        None => is_package && object.package == parent,
    };
    let subpackages = call.repository.subpackages(parent).filter(|_| is_package);
    let mut rows: Vec<_> = subpackages
        .map(|(name, package)| Row {
            folder: "000001".to_owned(),
            type_id: PACKAGE_TYPE,
            label: "Subpackages",
            category: Category { tag: "packages", label: "Package" },
            name,
            uri: package_uri(name, call.profile),
            description: &package.description,
            expandable: true,
        })
        .collect();
    for (folder, object_type) in (2..).zip(kinds::ALL).filter(|(_, t)| t.is_known(call.profile)) {
        let objects = call.repository.objects.values();
        let objects = objects.filter(|object| object.object_type == object_type && is_child(object));
        rows.extend(objects.map(|object| Row {
            folder: format!("{folder:06}"),
            type_id: object_type.id,
            label: object_type.label,
            category: object_type.category,
            name: &object.name,
            uri: object.uri(call.profile),
            description: &object.description,
            expandable: [kinds::CLASS, kinds::PROGRAM, kinds::FUNCTION_GROUP].contains(object_type),
        }));
    }
    rows
}

impl Row<'_> {
    fn to_element(&self) -> Element {
        Element::new("SEU_ADT_REPOSITORY_OBJ_NODE")
            .leaf("OBJECT_TYPE", self.type_id)
            .leaf("OBJECT_NAME", self.name)
            .leaf("TECH_NAME", self.name)
            .leaf("OBJECT_URI", &self.uri)
            .leaf("OBJECT_VIT_URI", gui_uri(self.type_id, self.name))
            .leaf("EXPANDABLE", flag(self.expandable))
            .leaf("NODE_ID", "")
            .leaf("PARENT_NAME", "")
            .leaf("DESCRIPTION", self.description)
    }
}

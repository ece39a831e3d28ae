//! Creating objects and a class's test include.

use std::collections::BTreeMap;

use super::document;
use super::metadata::{self, CLASS_PARTS};
use crate::Profile;
use crate::http::Reply;
use crate::kinds::{self, ObjectType, group_include_prefix};
use crate::refusal::Refusal;
use crate::repository::{Key, MAIN, Object, Part, Revision, TEST_CLASSES, Time, Version};
use crate::routes::{Address, Call, Collection, Outcome};
use crate::syntax::Grammar;
use crate::xml::{CORE, Node};

const CLASS_INCLUDE: &str = "application/vnd.sap.adt.oo.classincludes+xml";

pub fn object(call: &mut Call, collection: &Collection) -> Outcome {
    let object_type = collection.object_type;
    let accepted = object_type.accepted(call.profile);
    call.request.expect_content_type(&accepted)?;
    let body = Node::parse(&call.request.body, object_type.namespace, object_type.root)?;
    if call.profile == Profile::Btp {
        check_cloud_rules(call, collection, &body)?;
    }
    let name = body.required_attr(CORE, "name")?.to_uppercase();
    check_name(call, object_type, &name)?;

    let user = &call.caller.user;
    let shell = Revision::now(&object_type.shell_for(&name), user);
    let mut object = Object {
        object_type,
        name,
        description: body.attr(CORE, "description").unwrap_or_default().to_owned(),
        package: package_of(call, collection, &body)?,
        group: collection.group.clone(),
        master_language: body.attr(CORE, "masterLanguage").unwrap_or(call.caller.language.code()).to_owned(),
        created_by: user.clone(),
        created_at: Time::now(),
        parts: BTreeMap::from([(MAIN.to_owned(), Part::new(Version::Inactive, shell))]),
        extras: Default::default(),
    };
    if object_type.is_document() {
        object.parts.insert(MAIN.to_owned(), document::created(call, object_type, &object.name, body)?);
    }
    call.record(&object)?;
    for include in complete(&mut object) {
        call.repository.insert(include);
    }
    if *object_type == kinds::FUNCTION_INCLUDE {
        add_to_main_program(call, &object);
    }
    call.repository.insert(object.clone());

    match accepted.first().filter(|_| object_type.grammar != Grammar::Abap) {
        Some(media_type) => {
            let reply = Reply::xml(media_type, &metadata::document(call, object_type, &object)?);
            Ok(reply.status(201).header("location", object.uri(call.profile)))
        }
        None => Ok(Reply::empty(200)),
    }
}

/// Adds what SAP generates with an object: a class's local includes, but not its test include.
/// Returns the includes of a function group, which are objects of their own.
pub fn complete(object: &mut Object) -> Vec<Object> {
    let (author, time) = (object.created_by.clone(), object.created_at);
    let generated = |text: &str| Part::new(Version::Active, Revision::new(text, &author, time));
    if *object.object_type == kinds::CLASS {
        for part in CLASS_PARTS.into_iter().filter(|part| *part != TEST_CLASSES) {
            let comment = format!("*\"* Local {part} of this class\n");
            object.parts.entry(part.to_owned()).or_insert_with(|| generated(&comment));
        }
    }
    if *object.object_type != kinds::FUNCTION_GROUP {
        return Vec::new();
    }
    let includes = [
        ("TOP", "Global data", format!("FUNCTION-POOL {}.\n", object.name.to_lowercase())),
        ("UXX", "Function modules", "* Generated list of function modules. Do not change.\n".to_owned()),
    ];
    let includes = includes.map(|(suffix, description, text)| Object {
        object_type: &kinds::FUNCTION_INCLUDE,
        name: group_include_prefix(&object.name) + suffix,
        description: description.to_owned(),
        group: Some(object.name.clone()),
        parts: BTreeMap::from([(MAIN.to_owned(), generated(&text))]),
        ..object.clone()
    });
    includes.into()
}

/// SAP itself keeps the `INCLUDE` lines of a function group's main program.
fn add_to_main_program(call: &mut Call, include: &Object) {
    let group = call.repository.objects.get_mut(&include.transport_key());
    if let Some(main) = group.and_then(|group| group.parts.get_mut(MAIN)) {
        let current = main.inactive.as_ref().or(main.active.as_ref()).map_or("", |revision| revision.text.trim_end());
        let text = format!("{current}\nINCLUDE {}.\n", include.name.to_lowercase());
        main.inactive = Some(Revision::now(&text, &call.caller.user));
    }
}

fn check_cloud_rules(call: &Call, collection: &Collection, body: &Node) -> Result<(), Refusal> {
    let is_cloud = body.attr(CORE, "abapLanguageVersion") == Some("cloudDevelopment");
    if *collection.object_type == kinds::INTERFACE && call.request.content_type().ends_with('*') {
        return Err(Refusal::CreationFailed("The ABAP language version is not allowed".to_owned()));
    }
    if body.attr(CORE, "responsible").is_some() || (!is_cloud && collection.group.is_none()) {
        return Err(Refusal::InvalidData("An error occurred when deserializing the body".to_owned()));
    }
    Ok(())
}

fn check_name(call: &Call, object_type: &ObjectType, name: &str) -> Result<(), Refusal> {
    let is_word =
        |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_well_formed = match name.strip_prefix('/').and_then(|rest| rest.split_once('/')) {
        Some((namespace, rest)) => is_word(namespace) && is_word(rest),
        None => is_word(name),
    };
    if !is_well_formed || name.len() > object_type.max_name_length {
        return Err(Refusal::InvalidData(format!("{name} is not a valid name")));
    }
    // Within each pair of kinds a name can be used only once.
    let programs = [kinds::PROGRAM.kind, kinds::INCLUDE.kind];
    let rivals = [programs, [kinds::CLASS.kind, kinds::INTERFACE.kind]];
    let rivals = rivals.into_iter().find(|pair| pair.contains(&object_type.kind));
    let mut keys = rivals.unwrap_or([object_type.kind; 2]).map(|kind| Key::new(kind, name)).into_iter();
    match keys.find(|key| call.repository.objects.contains_key(key)) {
        Some(key) if programs.contains(&key.kind()) => Err(Refusal::ProgramExists(name.to_owned())),
        Some(key) => Err(Refusal::AlreadyExists(key)),
        None => Ok(()),
    }
}

/// A member of a function group lands in the package of the group in the path, whatever the
/// body says.
fn package_of(call: &Call, collection: &Collection, body: &Node) -> Result<String, Refusal> {
    if let Some(name) = &collection.group {
        let group = call.repository.objects.get(&Key::new(kinds::FUNCTION_GROUP.kind, name));
        return Ok(group.ok_or_else(|| Refusal::ObjectAbsent(name.clone()))?.package.clone());
    }
    let reference = body.children(CORE, "packageRef").next();
    let reference = reference
        .ok_or_else(|| Refusal::InvalidData(format!("System expected the element '{{{}}}packageRef'", CORE.uri)))?;
    let name = reference.required_attr(CORE, "name")?.to_uppercase();
    call.repository.package(&name)?;
    Ok(name)
}

/// The include is named either in the path or in a body.
pub fn class_include(call: &mut Call, address: &Address, captures: &[&str]) -> Outcome {
    let mut class = call.object(address)?.clone();
    let part = match captures.first() {
        Some(part) => (*part).to_owned(),
        None => {
            call.request.expect_content_type(&[CLASS_INCLUDE])?;
            let body = Node::parse(&call.request.body, kinds::CLASS.namespace, "abapClassInclude")?;
            body.required_attr(kinds::CLASS.namespace, "includeType")?.to_owned()
        }
    };
    call.expect_lock(&address.key())?;
    if class.parts.contains_key(&part) {
        return Err(Refusal::CreationFailed(format!("Include {part} of {} already exists", class.name)));
    }
    if part != TEST_CLASSES {
        return Err(Refusal::InvalidData(format!("{part} is not an include type")));
    }
    // Without a request SAP picks one of its own here, which collides with the holder.
    if call.request.given("corrNr").is_none() {
        call.repository.expect_no_holder(&class.transport_key())?;
    }
    call.record(&class)?;
    class.parts.insert(part, Part::new(Version::Inactive, Revision::now("", &call.caller.user)));
    call.repository.insert(class);
    Ok(Reply::empty(201))
}

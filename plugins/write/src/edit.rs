//! Creating, updating and deleting.

use adtbox_sdk::objects::ChangeSet;
use adtbox_sdk::{Error, ObjectRef, Output, Part, Result, action, arguments};
use serde::Serialize;

use crate::lint;

#[arguments]
#[derive(Clone, Copy, PartialEq)]
pub enum Writable {
    #[arg(rename = "PROG")]
    Program,
    #[arg(rename = "CLAS")]
    Class,
    #[arg(rename = "INTF")]
    Interface,
}

impl Writable {
    fn named(self, name: &str) -> Result<ObjectRef> {
        let kind = match self {
            Self::Program => "PROG",
            Self::Class => "CLAS",
            Self::Interface => "INTF",
        };
        ObjectRef::new(kind, name, None)
    }
}

#[arguments]
pub struct CreateArguments {
    /// The object's type.
    #[arg(rename = "type")]
    kind: Writable,
    /// The object's name, in upper case.
    name: String,
    /// The whole source.
    source: Option<String>,
    /// create: the package.
    #[arg(default = "$TMP")]
    package: String,
    /// create: the short text. The default is the name.
    description: Option<String>,
    /// The transport request, not a task. Not needed in a local package, or if a request already holds the object.
    transport: Option<String>,
    /// false saves a source that the linter refuses.
    lint_before_write: Option<bool>,
}

/// make a new object, with `source` if given.
#[action(effects(write))]
pub fn create(arguments: CreateArguments) -> Result<Output> {
    let object = arguments.kind.named(&arguments.name)?;
    if object.name() != arguments.name.trim() {
        let message = format!("the name `{}` must be in upper case", arguments.name);
        return Err(Error::invalid_argument(message)
            .with_hint(format!("use {}; the source may spell it in any case", object.name())));
    }
    let package = ObjectRef::checked_name(&arguments.package)?;
    let mut changes = ChangeSet::new(arguments.transport.as_deref());
    changes.create(&object, &package, arguments.description.as_deref().unwrap_or(object.name()));
    let mut note = None;
    if let Some(source) = &arguments.source {
        note = lint::check(&object, Part::Main, source, arguments.lint_before_write)?;
        changes.write_source(&object, Part::Main, source);
    }
    let and_source = if arguments.source.is_some() { " and wrote source code" } else { "" };
    let text = format!("Created {object} in package {package}{and_source}.");
    Ok(report(changes, "create", &object, text)?.with_notes(note))
}

#[arguments]
pub struct UpdateArguments {
    #[arg(rename = "type")]
    kind: Writable,
    name: String,
    source: String,
    /// update of a CLAS: definitions, implementations, macros or testclasses instead of the main source.
    include: Option<String>,
    transport: Option<String>,
    lint_before_write: Option<bool>,
}

/// replace the whole source, or one include of a class.
#[action(effects(write), destructive, idempotent)]
pub fn update(arguments: UpdateArguments) -> Result<Output> {
    let object = arguments.kind.named(&arguments.name)?;
    // Only a class has includes. For other types the argument is filler.
    let include = arguments.include.filter(|_| arguments.kind == Writable::Class);
    let part = include.as_deref().map_or(Ok(Part::Main), Part::parse)?;
    let note = lint::check(&object, part, &arguments.source, arguments.lint_before_write)?;
    let mut changes = ChangeSet::new(arguments.transport.as_deref());
    changes.write_source(&object, part, &arguments.source);
    let include = if part == Part::Main { String::new() } else { format!(" include {}", part.as_str()) };
    Ok(report(changes, "update", &object, format!("Successfully updated {object}{include}."))?.with_notes(note))
}

#[arguments]
pub struct DeleteArguments {
    #[arg(rename = "type")]
    kind: Writable,
    name: String,
    // Declared only to be refused: dropped as filler, it would cost somebody the whole class.
    include: Option<String>,
    transport: Option<String>,
}

/// delete the object.
#[action(effects(write), destructive)]
pub fn delete(arguments: DeleteArguments) -> Result<Output> {
    let object = arguments.kind.named(&arguments.name)?;
    if arguments.kind == Writable::Class && arguments.include.is_some() {
        return Err(Error::invalid_argument("delete removes the whole class, not one include")
            .with_hint("leave `include` out, or empty the include by updating it with a comment"));
    }
    let mut changes = ChangeSet::new(arguments.transport.as_deref());
    changes.delete(&object);
    report(changes, "delete", &object, format!("Deleted {object}."))
}

#[derive(Serialize)]
struct Changed<'a> {
    action: &'a str,
    #[serde(rename = "type")]
    kind: &'a str,
    name: &'a str,
    transport: Option<String>,
}

pub fn report(changes: ChangeSet, action: &str, object: &ObjectRef, text: String) -> Result<Output> {
    let transport = changes.apply()?.transports.pop();
    Output::text(text).with_data(&Changed { action, kind: object.kind().code, name: object.name(), transport })
}

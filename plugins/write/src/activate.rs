//! Activation.

use adtbox_sdk::objects::ChangeSet;
use adtbox_sdk::reply::{Message, Severity};
use adtbox_sdk::{Error, ObjectRef, Output, Result, action, adt, arguments};
use serde::Serialize;

#[arguments]
pub struct ActivateArguments {
    /// Any type that SAPWrite takes.
    #[arg(rename = "type")]
    kind: Option<String>,
    /// The object's name.
    name: Option<String>,
    /// The function group of a FUNC (searched for if omitted) or INCL.
    group: Option<String>,
    /// Instead of type and name: objects that depend on each other, to activate together.
    objects: Option<Vec<Named>>,
    /// Let SAP first name the inactive parts of the objects.
    #[arg(default = true)]
    preaudit: bool,
}

#[arguments]
pub struct Named {
    #[arg(rename = "type")]
    kind: String,
    name: String,
    group: Option<String>,
}

#[derive(Serialize)]
struct Activated<'a> {
    activated: &'a [Status<'a>],
    messages: &'a [Message],
}

#[derive(Serialize)]
struct Status<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<&'a str>,
    /// `active`, or `warning` if it is active with one. The host reports the others, as a failure.
    status: &'a str,
}

/// make drafts active. It fails, with lines and messages, if anything stays inactive.
#[action(effects(write), idempotent)]
pub fn activate(arguments: ActivateArguments) -> Result<Output> {
    let named = match (arguments.objects, arguments.kind, arguments.name) {
        (Some(objects), ..) if !objects.is_empty() => objects,
        (_, Some(kind), Some(name)) => vec![Named { kind, name, group: None }],
        _ => {
            return Err(
                Error::invalid_argument("name what to activate").with_hint("give `type` and `name`, or `objects`")
            );
        }
    };
    let mut objects = Vec::new();
    for Named { kind, name, group } in &named {
        let object = locate(kind, name, group.as_deref().or(arguments.group.as_deref()))?;
        objects.extend((!objects.contains(&object)).then_some(object));
    }
    let mut changes = ChangeSet::new(None);
    changes.set_preaudit(arguments.preaudit);
    changes.activate(&objects);
    let messages = changes.apply()?.messages;

    let statuses: Vec<_> = objects.iter().map(|object| status(object, &messages)).collect();
    let mut text = match &objects[..] {
        [object] => format!("Successfully activated {object}."),
        _ => {
            let names: Vec<_> = objects.iter().map(ObjectRef::name).collect();
            let lines: String =
                statuses.iter().map(|it| format!("\n- {} ({}): {}", it.name, it.kind, it.status)).collect();
            format!("Successfully activated {} objects: {}.{lines}", names.len(), names.join(", "))
        }
    };
    if !messages.is_empty() {
        text.push_str("\nWarnings:");
        text.extend(messages.iter().map(|message| format!("\n- {message}")));
    }
    Output::text(text).with_data(&Activated { activated: &statuses, messages: &messages })
}

fn status<'a>(object: &'a ObjectRef, messages: &[Message]) -> Status<'a> {
    let has_warning = messages.iter().any(|it| it.severity == Severity::Warning && it.concerns(object));
    let status = if has_warning { "warning" } else { "active" };
    Status { kind: object.kind().code, name: object.name(), group: object.group(), status }
}

fn locate(kind: &str, name: &str, group: Option<&str>) -> Result<ObjectRef> {
    // Only SAP knows whether a bare TABL is a table or a structure.
    if kind.trim().eq_ignore_ascii_case("TABL") { adt::find(kind, name) } else { adt::locate(kind, name, group) }
}

//! Activation.

use adtbox_sdk::objects::ChangeSet;
use adtbox_sdk::reply::Message;
use adtbox_sdk::{Error, ObjectRef, Output, Result, action, adt, arguments};
use serde::Serialize;

#[arguments]
pub struct ActivateArguments {
    /// Any type that SAPRead gives source for.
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
#[derive(Serialize)]
pub struct Named {
    #[arg(rename = "type")]
    kind: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
}

#[derive(Serialize)]
struct Activated {
    activated: Vec<Named>,
    messages: Vec<Message>,
}

/// make drafts active. It fails, with lines and messages, if anything stays inactive.
#[action(effects(write), idempotent)]
pub fn activate(arguments: ActivateArguments) -> Result<Output> {
    let named = match (arguments.objects, arguments.kind, arguments.name) {
        (Some(objects), ..) if !objects.is_empty() => objects,
        (_, Some(kind), Some(name)) => vec![Named { kind, name, group: arguments.group }],
        _ => {
            return Err(
                Error::invalid_argument("name what to activate").with_hint("give `type` and `name`, or `objects`")
            );
        }
    };
    let objects = named.iter().map(locate).collect::<Result<Vec<_>>>()?;
    let mut changes = ChangeSet::new(None);
    changes.set_preaudit(arguments.preaudit);
    changes.activate(&objects);
    let messages = changes.apply()?.messages;

    let mut text = match &objects[..] {
        [object] => format!("Successfully activated {object}."),
        _ => {
            let names: Vec<_> = objects.iter().map(ObjectRef::name).collect();
            let lines: String =
                objects.iter().map(|it| format!("\n- {} ({}): active", it.name(), it.kind().code)).collect();
            format!("Successfully activated {} objects: {}.{lines}", names.len(), names.join(", "))
        }
    };
    if !messages.is_empty() {
        text.push_str("\nWarnings:");
        text.extend(messages.iter().map(|message| format!("\n- {message}")));
    }
    let activated = objects.iter().map(|object| Named {
        kind: object.kind().code.to_owned(),
        name: object.name().to_owned(),
        group: object.group().map(String::from),
    });
    Output::text(text).with_data(&Activated { activated: activated.collect(), messages })
}

fn locate(Named { kind, name, group }: &Named) -> Result<ObjectRef> {
    // Only SAP knows whether a bare TABL is a table or a structure.
    if kind.trim().eq_ignore_ascii_case("TABL") {
        adt::find(kind, name)
    } else {
        adt::locate(kind, name, group.as_deref())
    }
}

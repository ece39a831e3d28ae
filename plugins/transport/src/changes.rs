//! Creating, deleting and editing requests. The host does the work; this words the results.

use adtbox_sdk::reply::transport::transport_id;
use adtbox_sdk::serde_json::json;
use adtbox_sdk::{Command, Flag, Output, Result, action, arguments, transports};

use crate::requests;

const TOOL: &str = "SAPTransport";

pub const CREATE_COMMAND: Command = Command::new("transport create", TOOL, "Create a workbench request")
    .flags(&[
        Flag::new("description", "description").description("What the request is for."),
        Flag::new("package", "package").description("The package whose transport layer decides the target."),
        Flag::new("target", "target").description("A system such as QAS or QAS.100, or a /GROUP/."),
        Flag::new("transport-layer", "transportLayer").description("A layer to use instead of the package's."),
    ])
    .presets(&[("action", "create")]);
pub const DELETE_COMMAND: Command = Command::new("transport delete", TOOL, "Delete a request or a task")
    .positionals(&["id"])
    .flags(&[
        WITH_TASKS,
        Flag::new("remove-locked-objects", "removeLockedObjects").description("Take its objects out first."),
    ])
    .presets(&[("action", "delete")])
    .asks("Delete {id}? This cannot be undone.");
pub const REASSIGN_COMMAND: Command =
    Command::new("transport reassign", TOOL, "Give a request or a task another owner")
        .positionals(&["id", "owner"])
        .flags(&[WITH_TASKS])
        .presets(&[("action", "reassign")]);

const WITH_TASKS: Flag = Flag::new("recursive", "recursive").description("Its open tasks too.");

#[arguments]
pub struct CreateArguments {
    description: String,
    #[arg(default = "$TMP")]
    package: String,
    target: Option<String>,
    transport_layer: Option<String>,
}

/// a workbench request.
#[action(effects(transport))]
pub fn create(CreateArguments { description, package, target, transport_layer }: CreateArguments) -> Result<Output> {
    let created = transports::create(&description, &package, transport_layer.as_deref(), target.as_deref())?;
    let Some(id) = created else { return Ok(Output::default()) };
    // The request exists, so a failure to read it must not invite a second one.
    let request = requests::get(&id).ok();
    let route = match request.as_ref().map(|request| request.target.as_str()) {
        None => String::new(),
        Some("") => "\nTransport target: <none>. The request is local, and goes to no other system.".to_owned(),
        Some(target) => format!("\nTransport target: {target}"),
    };
    let stored = request.as_ref().map(|request| &request.description).filter(|it| *it != description.trim());
    Output::text(format!("Created transport request: {id}{route}"))
        .with_notes(stored.map(|stored| format!("SAP stored the description as: {stored}")))
        .with_data(&json!({ "id": id, "target": request.map(|request| request.target) }))
}

#[arguments]
pub struct DeleteArguments {
    /// A request or task.
    id: String,
    /// Open tasks too.
    #[arg(default = false)]
    recursive: bool,
    #[arg(default = false)]
    remove_locked_objects: bool,
}

/// a request or task.
#[action(effects(transport), destructive)]
pub fn delete(DeleteArguments { id, recursive, remove_locked_objects }: DeleteArguments) -> Result<Output> {
    let id = transport_id(&id)?;
    transports::delete(&id, recursive, remove_locked_objects)?;
    let manner = match (recursive, remove_locked_objects) {
        (true, true) => " (recursive, removed locked objects)",
        (true, false) => " (recursive)",
        (false, true) => " (removed locked objects)",
        (false, false) => "",
    };
    Output::text(format!("Deleted transport request: {id}{manner}")).with_data(&json!({ "id": id, "deleted": true }))
}

#[arguments]
pub struct RemoveArguments {
    id: String,
    /// R3TR or LIMU.
    pgmid: String,
    #[arg(rename = "type")]
    kind: String,
    name: String,
}

/// by pgmid, type, name.
#[action(effects(transport), destructive)]
pub fn remove_object(RemoveArguments { id, pgmid, kind, name }: RemoveArguments) -> Result<Output> {
    let (id, object) = (transport_id(&id)?, [pgmid, kind, name].map(|it| it.trim().to_uppercase()).join(" "));
    let holder = transports::remove_object(&id, &object)?.unwrap_or_default();
    Output::text(format!("Removed {object} from task {holder} (transport {id} kept)."))
        .with_data(&json!({ "id": id, "object": object, "removedFrom": holder }))
}

#[arguments]
pub struct ReassignArguments {
    /// A request or task.
    id: String,
    /// The new owner.
    owner: String,
    /// Open tasks too.
    #[arg(default = false)]
    recursive: bool,
}

/// to owner.
#[action(effects(transport), idempotent)]
pub fn reassign(ReassignArguments { id, owner, recursive }: ReassignArguments) -> Result<Output> {
    let (id, owner) = (transport_id(&id)?, owner.trim().to_uppercase());
    transports::reassign(&id, &owner, recursive)?;
    Output::text(format!("Reassigned transport {id} to {owner}{}", if recursive { " (recursive)" } else { "" }))
        .with_data(&json!({ "id": id, "owner": owner, "recursive": recursive }))
}

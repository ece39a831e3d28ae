//! Whether an object is released as an API.

use adtbox_sdk::reply::document::ApiState;
use adtbox_sdk::{Error, Output, Result, action, adt, arguments, short_type};

use crate::source::about;
use crate::versions::guess_type;

#[arguments]
pub struct ApiArguments {
    name: String,
    object_type: Option<String>,
    group: Option<String>,
}

/// release contracts (C0 to C4) and successors.
#[action(names("API_STATE"), effects(read), idempotent)]
pub fn api_state(ApiArguments { name, object_type, group }: ApiArguments) -> Result<Output> {
    let kind = object_type.as_deref().or(guess_type(&name)).ok_or_else(|| {
        Error::invalid_argument(format!("the name `{name:.130}` does not tell the object's type"))
            .with_hint("give it as `objectType` (--object-type)")
    })?;
    let object = match &*short_type(kind) {
        "TABL" => adt::find(kind, &name)?,
        _ => adt::locate(kind, &name, group.as_deref())?,
    };
    let root = adt::send(ApiState::request(&object.path()))?.xml();
    Output::json(&ApiState::of(&root.map_err(|error| about(&format!("the API state of {object}"), error))?)?)
}

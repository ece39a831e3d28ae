//! Releasing an object as an API.

use adtbox_sdk::reply::document::ApiState;
use adtbox_sdk::{Error, Output, Result, action, api_states, arguments};
use serde::Serialize;

use crate::packages::object;

#[arguments]
#[derive(Clone, Copy)]
pub enum State {
    #[arg(rename = "RELEASED")]
    Released,
    #[arg(rename = "NOT_RELEASED")]
    NotReleased,
}

#[arguments]
#[derive(Clone, Copy, Debug)]
pub enum Contract {
    #[arg(rename = "C0")]
    C0,
    #[arg(rename = "C1")]
    C1,
    #[arg(rename = "C2")]
    C2,
    #[arg(rename = "C3")]
    C3,
    #[arg(rename = "C4")]
    C4,
}

#[arguments]
pub struct Arguments {
    name: Option<String>,
    object_type: Option<String>,
    object_uri: Option<String>,
    #[arg(default = "RELEASED")]
    api_state: State,
    #[arg(default = "C1")]
    contract: Contract,
    transport: Option<String>,
}

#[derive(Serialize)]
struct Changed {
    #[serde(flatten)]
    state: ApiState,
    changed: bool,
}

/// name+objectType or objectUri.
#[action(effects(write), destructive, idempotent)]
pub fn set_api_state(arguments: Arguments) -> Result<Output> {
    let (name, uri) = (arguments.name.as_deref(), arguments.object_uri.as_deref());
    let kind = arguments.object_type.as_deref().or(name.filter(|_| uri.is_none()).and_then(type_by_name));
    if uri.is_none() && name.and(kind).is_none() {
        return Err(Error::invalid_argument("set_api_state needs `objectUri`, or `name` and `objectType`"));
    }
    let (object, contract) = (object(kind, name, uri)?, format!("{:?}", arguments.contract));
    let wanted = match arguments.api_state {
        State::Released => "RELEASED",
        State::NotReleased => "NOT_RELEASED",
    };
    let (changed, state) = api_states::set(&object, &contract, wanted, arguments.transport.as_deref())?;
    let own = state.contracts.iter().filter(|it| it.contract == contract);
    let audiences = own.flat_map(|it| [(it.use_in_cloud, "ABAP Cloud"), (it.use_in_key_user_apps, "Key User Apps")]);
    let visible: Vec<_> = audiences.filter_map(|(is_visible, name)| is_visible.then_some(name)).collect();
    let visible = if visible.is_empty() { String::new() } else { format!(" (visible in {})", visible.join(", ")) };
    let lead = if changed {
        format!("Set API release contract {contract} of {} to {wanted}", object.path())
    } else {
        format!("API release contract {contract} of {} is already {wanted} (no change)", object.path())
    };
    let result = Changed { state, changed };
    let json = serde_json::to_string(&result).map_err(Error::invalid_response)?;
    Output::text(format!("{lead}{visible}.\n\n{json}")).with_data(&result)
}

/// By the usual prefixes, such as `ZCL_` or `/ACME/IF_`.
fn type_by_name(name: &str) -> Option<&'static str> {
    let own = name.trim().rsplit('/').next()?.to_uppercase();
    match own.strip_prefix(['Z', 'Y']).unwrap_or(&own).split_once('_')?.0 {
        "CL" | "CX" => Some("CLAS"),
        "IF" => Some("INTF"),
        _ => None,
    }
}

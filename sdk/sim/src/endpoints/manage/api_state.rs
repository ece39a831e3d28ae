//! Setting the state of a release contract.

use super::refactoring::child;
use crate::Profile;
use crate::endpoints::reading::api_state::{CONTRACTS, MEDIA_TYPE, RELEASES, STATES, document};
use crate::http::Reply;
use crate::refusal::Refusal;
use crate::repository::{Key, is_local};
use crate::routes::{Address, Call, Outcome};
use crate::xml::Node;

pub fn set(call: &mut Call, captures: &[&str]) -> Outcome {
    let ([uri, contract], true) = (captures, call.profile != Profile::Nw750) else {
        return Err(Refusal::EndpointAbsent(call.request.path.clone()));
    };
    call.request.expect_content_type(&[MEDIA_TYPE])?;
    let media_type = call.request.negotiate(&[MEDIA_TYPE])?;
    let mut object = call.object(&Address::parse(uri, call.profile)?)?.clone();
    let root = Node::parse(&call.request.body, RELEASES, "apiRelease")?;
    let (element, contract) = (format!("{}Release", contract.to_lowercase()), contract.to_uppercase());
    let release = child(&root, RELEASES, &element)?;
    child(&root, RELEASES, "apiCatalogData")?;
    let state = child(release, RELEASES, "status")?.required_attr(RELEASES, "state")?;
    let is_visible =
        ["useInSAPCloudPlatform", "useInKeyUserApps"].iter().any(|it| release.attr(RELEASES, it) == Some("true"));
    let problem = match state {
        _ if !CONTRACTS.contains(&contract.as_str()) || STATES.iter().all(|(known, _)| *known != state) => {
            Some("The contract or the state is not supported")
        }
        _ if child(release, RELEASES, "stateTransitions").is_ok() => Some("Unexpected element 'stateTransitions'"),
        "RELEASED" if contract == "C1" && !is_visible => Some("At least one visibility must be set"),
        _ if object.extras.api_states.get(&contract).map_or(STATES[0].0, String::as_str) == state => {
            Some("No changes were made")
        }
        _ => None,
    };
    problem.map_or(Ok(()), |text| Err(Refusal::InvalidData(text.to_owned())))?;
    if !is_local(&object.package) {
        let key = Key::new("APIS", &format!("{:<36}{}", object.name, object.object_type.kind));
        call.repository.record_key(key, call.request.given("request"), &call.caller.user)?;
    }
    object.extras.api_states.insert(contract, state.to_owned());
    let reply = Reply::xml(media_type, &document(call, &object));
    call.repository.insert(object);
    Ok(reply)
}

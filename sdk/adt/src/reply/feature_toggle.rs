//! The states of a switch-based feature toggle.

use serde::Serialize;
use serde_json::Value;

use crate::{AdtPath, Error, Request, Response, Result};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FeatureToggle {
    pub name: String,
    /// For the client and the user that are logged on: `on`, `off` or `undefined`.
    pub client_state: String,
    pub user_state: String,
    pub states: Vec<ToggleState>,
    pub user_states: Vec<ToggleState>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ToggleState {
    pub client: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub user: String,
    /// `on`, `off` or `unknown`.
    pub state: &'static str,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
}

impl FeatureToggle {
    pub fn request(name: &str) -> Request {
        Request::get(AdtPath::new("sfw/featuretoggles").name(name).join("states"))
            .accept("application/vnd.sap.adt.states.v1+asjson")
    }

    pub fn parse(response: Response) -> Result<Self> {
        let reply: Value = serde_json::from_str(&response.text()?).map_err(Error::invalid_response)?;
        let toggle = reply.get("STATES").ok_or_else(|| Error::invalid_response("it has no STATES"))?;
        let text = |it: &Value, key: &str| it[key].as_str().unwrap_or_default().to_owned();
        let state = |it: &Value| ToggleState {
            client: text(it, "CLIENT"),
            user: text(it, "USER"),
            state: ["on", "off"]
                .into_iter()
                .find(|own| text(it, "STATE").eq_ignore_ascii_case(own))
                .unwrap_or("unknown"),
            description: text(it, "DESCRIPTION"),
        };
        let states = |key: &str| toggle[key].as_array().into_iter().flatten().map(state).collect();
        Ok(Self {
            name: text(toggle, "NAME"),
            client_state: text(toggle, "CLIENT_STATE"),
            user_state: text(toggle, "USER_STATE"),
            states: states("CLIENT_STATES"),
            user_states: states("USER_STATES"),
        })
    }
}

//! `api-states`: release contracts.

use super::Answer;
use super::adt::to_wire;
use super::objects::object;
use super::wit::{adt, api_states, objects};
use crate::sandbox::Guest;

impl api_states::Host for Guest {
    async fn set(
        &mut self,
        target: objects::ObjectRef,
        contract: String,
        state: String,
        transport: Option<String>,
    ) -> Answer<(bool, adt::Response)> {
        let set =
            async { self.call.set_api_state(&object(&target)?, &contract, &state, transport.as_deref()).await }.await;
        self.answer_change(set.map(|(has_changed, document)| (has_changed, to_wire(document))))
    }
}

//! `transports`: changes to transport requests.

use std::time::Duration;

use super::Answer;
use super::wit::transports;
use crate::sandbox::Guest;
use crate::transports::NewRequest;

impl transports::Host for Guest {
    async fn create(
        &mut self,
        description: String,
        package: String,
        layer: Option<String>,
        target: Option<String>,
    ) -> Answer<Option<String>> {
        let created = self.call.create_request(NewRequest { description, package, layer, target }).await;
        self.answer_change(created)
    }

    async fn release(
        &mut self,
        id: String,
        recursive: bool,
        timeout_milliseconds: u64,
        expected: Option<Vec<(String, Vec<String>)>>,
    ) -> Answer<Option<String>> {
        let expected = expected.map(|all| all.into_iter().map(|(id, keys)| (id, keys.into_iter().collect())).collect());
        let timeout = Duration::from_millis(timeout_milliseconds);
        match self.call.release_transport(&id, recursive, timeout, expected).await {
            Ok(release) => self.answer(Ok(release.as_ref().map(serde_json::to_string).transpose()?)),
            Err(error) => self.answer_change(Err(error)),
        }
    }

    async fn delete(&mut self, id: String, recursive: bool, remove_locked: bool) -> Answer<()> {
        let deleted = self.call.delete_transport(&id, recursive, remove_locked).await;
        self.answer_change(deleted)
    }

    async fn remove_object(&mut self, id: String, object: String) -> Answer<Option<String>> {
        let removed = self.call.remove_from_transport(&id, &object).await;
        self.answer_change(removed)
    }

    async fn reassign(&mut self, id: String, owner: String, recursive: bool) -> Answer<()> {
        let reassigned = self.call.reassign_transport(&id, &owner, recursive).await;
        self.answer_change(reassigned)
    }
}

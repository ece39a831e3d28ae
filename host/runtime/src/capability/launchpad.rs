//! `launchpad`: catalogs, groups and tiles.

use adtbox_adt::Result;
use adtbox_adt::reply::launchpad::{Id, Operation};

use super::Answer;
use super::adt::to_wire;
use super::wit::adt::Response;
use super::wit::launchpad;
use crate::sandbox::Guest;

impl Guest {
    async fn list_in_launchpad(&mut self, operation: Result<Operation>) -> Answer<Response> {
        let call = self.call.clone();
        let response = async { call.read_launchpad(&operation?).await }.await;
        self.answer(response.map(to_wire))
    }

    async fn change_in_launchpad(&mut self, operation: Result<Operation>) -> Answer<Option<Response>> {
        let call = self.call.clone();
        let response = async { call.change_launchpad(&operation?).await }.await;
        self.answer_change(response.map(|response| response.map(to_wire)))
    }
}

impl launchpad::Host for Guest {
    async fn catalogs(&mut self) -> Answer<Response> {
        self.list_in_launchpad(Ok(Operation::ListCatalogs)).await
    }

    async fn groups(&mut self) -> Answer<Response> {
        self.list_in_launchpad(Ok(Operation::ListGroups)).await
    }

    async fn tiles(&mut self, catalog: String) -> Answer<Response> {
        self.list_in_launchpad(Id::of_catalog(&catalog).map(|catalog| Operation::ListTiles { catalog })).await
    }

    async fn create_catalog(&mut self, id: String, title: String) -> Answer<Option<Response>> {
        self.change_in_launchpad(Id::of_catalog(&id).map(|catalog| Operation::CreateCatalog { catalog, title })).await
    }

    async fn create_group(&mut self, id: String, title: String) -> Answer<Option<Response>> {
        self.change_in_launchpad(Id::new(&id).map(|group| Operation::CreateGroup { group, title })).await
    }

    async fn create_tile(
        &mut self,
        catalog: String,
        title: String,
        configuration: Vec<(String, String)>,
    ) -> Answer<Option<Response>> {
        let operation = Id::of_catalog(&catalog).map(|catalog| Operation::CreateTile { catalog, title, configuration });
        self.change_in_launchpad(operation).await
    }

    async fn add_tile(&mut self, group: String, catalog: String, tile: String) -> Answer<Option<Response>> {
        let operation = Id::new(&group).and_then(|group| {
            Ok(Operation::AddTile { group, catalog: Id::of_catalog(&catalog)?, tile: Id::new(&tile)? })
        });
        self.change_in_launchpad(operation).await
    }

    async fn delete_catalog(&mut self, id: String) -> Answer<Option<Response>> {
        self.change_in_launchpad(Id::of_catalog(&id).map(|catalog| Operation::DeleteCatalog { catalog })).await
    }
}

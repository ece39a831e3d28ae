//! `packages`: creating and deleting packages.

use adtbox_adt::Result;
use adtbox_adt::reply::PackageDefinition;
use adtbox_policy::{Effects, Family, RouteOwner};

use super::Answer;
use super::wit::packages;
use crate::call::Call;
use crate::sandbox::Guest;

/// Asked before anything else, so that a dry run is refused as the real run would be.
fn check_family(call: &Call) -> Result<()> {
    call.gated(call.authority.check_route(RouteOwner::Family(Family::Manage), Effects::WRITE))
}

impl packages::Host for Guest {
    async fn create(&mut self, new: packages::Definition, transport: Option<String>) -> Answer<Option<String>> {
        let new = PackageDefinition {
            name: new.name,
            description: new.description,
            parent: new.parent,
            kind: new.kind,
            software_component: new.software_component,
            transport_layer: new.transport_layer,
            records_changes: new.records_changes,
            responsible: new.responsible,
        };
        let created = async {
            check_family(&self.call)?;
            self.call.create_package(new, transport.as_deref()).await
        }
        .await;
        self.answer_change(created)
    }

    async fn delete(&mut self, name: String, transport: Option<String>) -> Answer<Option<String>> {
        let deleted = async {
            check_family(&self.call)?;
            self.call.delete_package(&name, transport.as_deref()).await
        }
        .await;
        self.answer_change(deleted)
    }
}

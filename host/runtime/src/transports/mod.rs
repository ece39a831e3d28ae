//! Changes to transport requests. Each is sent once, and counts as done only when a later read shows it.

mod creation;
mod editing;
mod proof;
mod release;

use std::collections::HashMap;

use adtbox_adt::reply::transport::{Transport, transport_id};
use adtbox_adt::{Request, Result};
use adtbox_policy::{Approved, Effect, Effects, Family, RouteOwner, Sender, classify};

use crate::call::Call;
use crate::changes::Change;

pub(crate) use creation::NewRequest;

impl Call {
    /// What is refused anyway must not cost a look-up.
    fn begin_transport_change(&self) -> Result<()> {
        let effects = Effects::NONE.with(Effect::Transport);
        self.count_request()?;
        self.gated(self.authority.check_effects(effects))?;
        self.gated(self.authority.check_route(RouteOwner::Family(Family::Transport), effects))
    }

    async fn read_transport(&self, id: &str) -> Result<Option<Transport>> {
        Transport::parse(id, self.look_up(Transport::request(id)).await?)
    }

    /// The number as SAP writes it, and its request if the allowlists admit that.
    async fn allowed_transport(&self, id: &str) -> Result<(String, Transport)> {
        let id = transport_id(id)?;
        let request = self.read_transport(&id).await?.ok_or_else(|| Transport::not_found(&id))?;
        self.gated(self.authority.check_transport(&request.id))?;
        Ok((id, request))
    }

    /// A change to `request` or to one of its tasks.
    fn approve_within(&self, request: &str, change: Request) -> Result<Approved> {
        self.count_request()?;
        let classified = self.gated(classify(change, Sender::Host))?;
        self.gated(self.authority.approve(classified.within_request(request), &HashMap::new()))
    }
}

/// A plan holds only while the request has the same tasks and objects.
fn change_to(request: &Transport, (action, kind, name): (&'static str, &'static str, &str), detail: &str) -> Change {
    Change::new(action, kind, name)
        .recorded_in(Some(&request.id))
        .with_detail(detail)
        .depending_on((&request.owner, request.contents()))
}

fn level_of(id: &str, request: &Transport) -> &'static str {
    if request.id == id { "request" } else { "task" }
}

/// For a preview, such as `3 objects`.
fn load_of(id: &str, request: &Transport) -> String {
    match request.task(id).map_or_else(|| request.object_count(), |task| task.objects.len()) {
        1 => "1 object".to_owned(),
        count => format!("{count} objects"),
    }
}

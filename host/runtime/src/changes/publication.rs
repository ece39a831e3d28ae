//! Publishing and unpublishing. The job is sent once, and only the binding's own state proves it.

use adtbox_adt::reply::document::ServiceBinding;
use adtbox_adt::reply::{Publication, PublicationReply};
use adtbox_adt::{Error, Result, code};

use super::Change;
use crate::call::Call;

impl Call {
    pub(super) fn describe_publication(job: &Publication) -> Change {
        Change::of(job.verb(), &job.binding).with_detail(format!("{}, version {}", job.protocol, job.version))
    }

    pub(super) async fn publish(&self, job: &Publication) -> Result<()> {
        self.scope.ledger.record(format!("{} {}", job.verb(), job.binding), self.publish_and_confirm(job)).await
    }

    async fn publish_and_confirm(&self, job: &Publication) -> Result<()> {
        let reply = match self.send(&self.approve_change(job.request()).await?).await {
            // A reply that cannot be read leaves the verdict to the binding.
            Ok(response) => PublicationReply::parse(response.ok()?).ok(),
            Err(error) if error.is(code::OUTCOME_UNKNOWN) => {
                let state =
                    self.is_published(job).await.map(|it| format!("\nFor now, SAP says that it is {}.", state(it)));
                return Err(Error { message: error.message + &state.unwrap_or_default(), ..error });
            }
            Err(error) => return Err(error),
        };
        if let Some(PublicationReply { has_failed: true, text }) = &reply {
            return Err(Error::new(code::PUBLISH_FAILED, text)
                .with_hint("the binding and its service definition must be active, and have this version"));
        }
        let problem = match self.is_published(job).await {
            Ok(published) if published == job.publishes => return Ok(()),
            Ok(published) => format!("the binding is still {}", state(published)),
            Err(error) => format!("the binding cannot be read back: {error}"),
        };
        Err(Error::new(code::CHANGE_UNVERIFIED, format!("SAP accepted the job, but {problem}"))
            .with_hint("read the binding before trying again"))
    }

    async fn is_published(&self, job: &Publication) -> Result<bool> {
        Ok(ServiceBinding::of(&self.look_up(job.binding.metadata_request()).await?.xml()?)?.published)
    }
}

fn state(is_published: bool) -> &'static str {
    if is_published { "published" } else { "unpublished" }
}

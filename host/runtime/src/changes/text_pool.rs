//! Replacing a part of a text pool. The pool has a lock and an activation of its own, beside its object's.

use adtbox_adt::reply::{Message, TextPart};
use adtbox_adt::{Error, ObjectRef, Request, Result, code, normalize_source};

use super::plan::Plan;
use super::{Change, Editor, Expectation, Step, Text};
use crate::call::Call;

pub(crate) struct PoolWrite {
    pub object: ObjectRef,
    part: TextPart,
    pub text: Text,
    content: String,
    /// Compared under the pool's own lock.
    pub expected: Option<Expectation>,
}

impl PoolWrite {
    pub fn new(object: ObjectRef, part: TextPart, content: &str) -> Result<Self> {
        if object.kind().code == "CLAS" && part != TextPart::Symbols {
            return Err(Error::invalid_argument(format!("a class has only text symbols, and no {}", part.as_str())));
        }
        // SAP can take a last line end for an empty entry, and refuse it.
        let content = normalize_source(content).trim_end_matches('\n').to_owned();
        Ok(Self {
            text: Text::new(&object, part.as_str(), part.request(&object)?),
            object,
            part,
            content,
            expected: None,
        })
    }

    fn request(&self) -> Result<Request> {
        let (path, media_type) = (self.part.request(&self.object)?.path, self.part.media_type());
        Ok(Request::new("PUT", path).accept(&media_type).body(&media_type, self.content.clone()))
    }
}

impl Call {
    pub(super) async fn check_has_pools(&self, object: &ObjectRef) -> Result<()> {
        if !self.lacks("textelements/programs").await? {
            return Ok(());
        }
        let message = format!("the texts of {object} cannot be written: this system has no service for text elements");
        Err(Error::new(code::CAPABILITY_NOT_AVAILABLE, message).with_hint("change them in transaction SE80"))
    }

    pub(super) async fn describe_pool_write(&self, write: &PoolWrite) -> Result<Change> {
        let difference = self.rewriting(&write.text, &write.content).await?;
        let change = Change::of("update", &write.object).in_include(Some(write.part.as_str()));
        Ok(change.with_detail("active at once").with_diffs([difference]))
    }

    /// Gives the request that recorded it.
    pub(super) async fn write_pool(
        &self,
        step: &Step,
        write: &PoolWrite,
        plan: &Plan,
        warnings: &mut Vec<Message>,
    ) -> Result<Option<String>> {
        let PoolWrite { object, part, text, content, expected } = write;
        let (pool, planned) = (TextPart::pool(object)?, plan.transport_of(object));
        let editor = Editor::open_at(self, object, pool.clone(), planned).await?;
        let writing = async {
            if let Some(id) = editor.transport.as_deref().filter(|id| planned != Some(*id)) {
                self.gated(self.scope.reviewed.rule_out(format!("{object} would be recorded in {id}")))?;
            }
            if let Some(expected) = expected {
                self.check_expectation(expected).await?;
            }
            if self.is_reviewed() {
                self.review_step(step, plan).await?;
            }
            // Saving nothing over nothing can leave SAP with an inactive pool that no activation clears.
            if content.is_empty() && self.served(text).await?.is_empty() {
                return Ok(());
            }
            editor.overwrite(self, format!("write {object} {}", part.as_str()), text, content, write.request()?).await
        };
        let (written, transport) = (writing.await, editor.transport.clone());
        // SAP does not activate a pool that is locked.
        editor.close(self).await;
        written?;
        warnings.extend(self.activate_pool(object, &pool).await?);
        Ok(transport)
    }
}

//! Change sets: every step is authorized first, then all are previewed or carried out.

mod activation;
mod creation;
mod editing;
mod plan;
mod preview;
mod support;
mod transport;

use adtbox_adt::reply::Message;
use adtbox_adt::{Error, ObjectRef, Part, Result, code};
use adtbox_policy::Effects;

use crate::call::Call;

pub(crate) use editing::Editor;
pub(crate) use preview::Preview;

pub(crate) struct ChangeSet {
    pub steps: Vec<Step>,
    pub transport: Option<String>,
    pub preaudit: bool,
}

pub(crate) enum Step {
    Create { object: ObjectRef, package: String, description: String },
    Write { object: ObjectRef, part: Part, source: String },
    Delete { object: ObjectRef },
    Activate { objects: Vec<ObjectRef> },
}

impl Step {
    /// The one object that the step creates, writes or deletes.
    fn edited(&self) -> Option<&ObjectRef> {
        match self {
            Self::Create { object, .. } | Self::Write { object, .. } | Self::Delete { object } => Some(object),
            Self::Activate { .. } => None,
        }
    }

    fn objects(&self) -> &[ObjectRef] {
        match self {
            Self::Activate { objects } => objects,
            _ => self.edited().map(std::slice::from_ref).unwrap_or_default(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Applied {
    pub messages: Vec<Message>,
    pub transports: Vec<String>,
}

impl Call {
    pub async fn apply(&self, changes: &ChangeSet) -> Result<Applied> {
        self.begin_change()?;
        let plan = self.plan(changes).await?;
        if self.authority.is_dry_run() {
            self.preview(&changes.steps, &plan).await?;
            return Ok(Applied::default());
        }
        let mut editor = None;
        let applied = self.carry_out(changes, &plan, &mut editor).await;
        if let Some(editor) = editor {
            editor.close(self).await;
        }
        applied
    }

    fn begin_change(&self) -> Result<()> {
        self.scope.count_request()?;
        // An object may have moved since this call last looked.
        self.forget_objects();
        self.gated(self.authority.check_effects(Effects::WRITE))
    }

    /// Steps in a row on one object share one lock, which is left in `editor`.
    async fn carry_out(&self, changes: &ChangeSet, plan: &plan::Plan, editor: &mut Option<Editor>) -> Result<Applied> {
        let mut applied = Applied::default();
        let total = changes.steps.len() as u64;
        for (done, step) in (0..).zip(&changes.steps) {
            let keeps_lock =
                |open: &Editor| !matches!(step, Step::Create { .. }) && step.edited() == Some(open.object());
            if let Some(open) = editor.take_if(|open| !keeps_lock(open)) {
                open.close(self).await;
            }
            self.scope.report_progress(
                done,
                Some(total),
                &step.objects().first().map(ObjectRef::to_string).unwrap_or_default(),
            );
            let mut transport = step.edited().and_then(|object| plan.transport_of(object)).map(String::from);
            match step {
                Step::Create { object, package, description } => {
                    self.create(object, package, description, transport.as_deref()).await?
                }
                Step::Activate { objects } => applied.messages.extend(self.activate(objects, changes.preaudit).await?),
                Step::Write { object, .. } | Step::Delete { object } => {
                    let open = match editor {
                        Some(open) => open,
                        None => editor.insert(Editor::open(self, object, transport.as_deref()).await?),
                    };
                    transport.clone_from(&open.transport);
                    match step {
                        Step::Write { part, source, .. } => open.write(self, *part, source).await?,
                        _ => open.delete(self).await?,
                    }
                }
            }
            applied.transports.extend(transport.filter(|id| !applied.transports.contains(id)));
        }
        Ok(applied)
    }
}

/// Other types need more than a lock and a PUT to be written safely.
fn check_writable(object: &ObjectRef, part: Part) -> Result<()> {
    if object.kind().creation.is_none() {
        return Err(Error::new(code::INVALID_ARGUMENT, format!("{object} cannot be written"))
            .with_hint("`adtbox tools SAPWrite` lists the types that can"));
    }
    if part != Part::Main && object.kind().code != "CLAS" {
        return Err(Error::invalid_argument(format!("{object} has no include {}", part.as_str())));
    }
    Ok(())
}

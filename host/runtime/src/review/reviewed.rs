//! Holds a real run to the changes of its plan, whatever the plugin does this time.

use std::collections::VecDeque;
use std::sync::Mutex;

use adtbox_adt::{Error, Result, code};
use adtbox_sap::locked;
use serde::Serialize;

use super::{REVIEW_AGAIN, digest_of};
use crate::changes::Change;
use crate::{Conclusion, Outcome};

const NONE_LEFT: &str = "the plan has no further change";

/// A change that a preview has shown.
#[derive(Clone, Serialize)]
pub(crate) struct Shown {
    title: String,
    digest: String,
}

/// Without a plan it admits everything.
#[derive(Default)]
pub(crate) struct Reviewed(Mutex<Option<Binding>>);

#[derive(Default)]
struct Binding {
    left: VecDeque<Shown>,
    /// From the admission of a change until the plugin has its answer.
    is_sending: bool,
    /// Stands for any departure where policy forbids every change.
    refusal: Option<Error>,
    /// After the first, nothing more is admitted.
    departure: Option<Error>,
}

impl Shown {
    pub fn of(change: &Change) -> Self {
        Self { title: change.title(), digest: digest_of(change) }
    }
}

impl Reviewed {
    pub(super) fn bind(&self, changes: &[Shown]) {
        *locked(&self.0) = Some(Binding { left: changes.iter().cloned().collect(), ..Binding::default() });
    }

    /// The run goes ahead until its first change, since an action that may change SAP need not do so.
    pub(super) fn forbid(&self, refusal: Error) {
        *locked(&self.0) = Some(Binding { refusal: Some(refusal), ..Binding::default() });
    }

    /// Saves the look-ups and the lock of a change that is sure to be refused.
    pub fn check_any_left(&self) -> Result<()> {
        self.check(|binding| binding.left.front().map(drop).ok_or_else(|| NONE_LEFT.to_owned()))
    }

    pub fn is_binding(&self) -> bool {
        locked(&self.0).is_some()
    }

    pub fn admit(&self, change: &Change) -> Result<()> {
        self.check(|binding| {
            let Shown { title, digest } = Shown::of(change);
            match binding.left.pop_front() {
                Some(next) if next.digest == digest => {
                    binding.is_sending = true;
                    Ok(())
                }
                Some(next) if next.title == title => Err(format!("`{title}` is no longer what was reviewed")),
                Some(_) => Err(format!("`{title}` is not the plan's next change")),
                None => Err(format!("{NONE_LEFT}, such as `{title}`")),
            }
        })
    }

    /// The last line of defence, for a mutation that was never described.
    pub fn check_admitted(&self) -> Result<()> {
        self.check(|binding| binding.is_sending.then_some(()).ok_or_else(|| "a change is not in the plan".to_owned()))
    }

    /// Under a plan, this refuses and ends the plan.
    pub fn rule_out(&self, why: String) -> Result<()> {
        self.check(|_| Err(why))
    }

    pub fn end_of_change(&self) {
        locked(&self.0).iter_mut().for_each(|binding| binding.is_sending = false);
    }

    /// A plugin can neither hide a refusal nor call a part of the plan a success.
    pub(super) fn settle(&self, result: Result<Outcome>) -> Result<Outcome> {
        let has_passed = result.as_ref().is_ok_and(|outcome| outcome.conclusion == Conclusion::Passed);
        self.check(|binding| match binding.left.front() {
            Some(next) if has_passed => Err(format!("the tool ended before `{}`", next.title)),
            _ => Ok(()),
        })
        .and(result)
    }

    fn check(&self, test: impl FnOnce(&mut Binding) -> Result<(), String>) -> Result<()> {
        let mut binding = locked(&self.0);
        let Some(binding) = &mut *binding else { return Ok(()) };
        if binding.departure.is_none() {
            let stopped =
                |why| Error::new(code::CONFLICT, format!("the plan was stopped: {why}")).with_hint(REVIEW_AGAIN);
            binding.departure = test(binding).err().map(|why| binding.refusal.clone().unwrap_or_else(|| stopped(why)));
        }
        binding.departure.clone().map_or(Ok(()), Err)
    }
}

//! Editing locks. Each belongs to a stateful context and ends with it.

use std::collections::BTreeMap;

use crate::refusal::Refusal;
use crate::repository::Key;
use crate::session::{Caller, random_id};

struct Lock {
    user: String,
    context: String,
    handle: String,
}

impl Lock {
    fn new(user: &str, context: &str) -> Self {
        Self { user: user.to_uppercase(), context: context.to_owned(), handle: random_id() }
    }

    fn belongs_to(&self, caller: &Caller) -> bool {
        caller.context.as_ref() == Some(&self.context)
    }
}

#[derive(Default)]
pub struct Locks(BTreeMap<Key, Lock>);

impl Locks {
    pub fn names(&self) -> Vec<String> {
        self.0.keys().map(|key| key.name().to_owned()).collect()
    }

    /// Locks on behalf of a context that no request can reach.
    pub fn hold(&mut self, key: Key, user: &str) {
        self.0.insert(key, Lock::new(user, &random_id()));
    }

    /// Refuses if any other context holds the object, even one of the caller's own.
    pub fn expect_free(&self, key: &Key, caller: &Caller) -> Result<(), Refusal> {
        match self.0.get(key) {
            Some(lock) if !lock.belongs_to(caller) => {
                Err(Refusal::Locked { user: lock.user.clone(), name: key.name().to_owned() })
            }
            _ => Ok(()),
        }
    }

    /// Returns the handle. Without a context the lock ends with the request, as it does in SAP.
    pub fn acquire(&mut self, key: &Key, caller: &Caller) -> Result<String, Refusal> {
        self.expect_free(key, caller)?;
        let Some(context) = &caller.context else {
            return Ok(random_id());
        };
        let lock = self.0.entry(key.clone()).or_insert_with(|| Lock::new(&caller.user, context));
        Ok(lock.handle.clone())
    }

    pub fn expect_held(&self, key: &Key, caller: &Caller, handle: &str) -> Result<(), Refusal> {
        match self.0.get(key) {
            Some(lock) if lock.belongs_to(caller) && lock.handle == handle => Ok(()),
            _ => Err(Refusal::InvalidLockHandle { key: key.clone(), handle: handle.to_owned() }),
        }
    }

    pub fn release(&mut self, key: &Key, caller: &Caller, handle: &str) {
        if self.expect_held(key, caller, handle).is_ok() {
            self.0.remove(key);
        }
    }

    pub fn release_context(&mut self, context: &str) {
        self.0.retain(|_, lock| lock.context != context);
    }
}

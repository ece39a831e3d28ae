//! Locks belong to the host. Each has its own stateful context and is registered outside the
//! plugin's store, so it is released however the call ends. Its handle never leaves this file.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use adtbox_adt::reply::LockGrant;
use adtbox_adt::{AdtPath, Error, ObjectRef, Request, Response, Result, code, percent_encode};
use adtbox_policy::{Authority, Sender, classify};
use adtbox_sap::{Context, locked};
use futures_util::future::join_all;

use crate::call::{Call, Scope};

const LOCK_RESULT: &str =
    "application/vnd.sap.as+xml;charset=UTF-8;dataname=com.sap.adt.lock.result, application/*;q=0.8";
/// How long the end of a call waits for SAP to unlock.
const RELEASE_LIMIT: Duration = Duration::from_secs(15);
const NO_SESSIONS_HINT: &str =
    "systems before 7.51 need SAP Note 2727890; a load balancer must keep a session on one server";

#[derive(Default)]
pub(crate) struct Locks(Mutex<Vec<Arc<Lock>>>);

pub(crate) struct Lock {
    pub object: ObjectRef,
    /// What has been read under the lock since the last change, by the text's name.
    pub texts: Mutex<HashMap<&'static str, String>>,
    path: AdtPath,
    context: Context,
    authority: Authority,
    /// Held during each request, so that a context's requests go one at a time.
    state: Arc<tokio::sync::Mutex<State>>,
}

#[derive(Default)]
enum State {
    /// Refused or released.
    #[default]
    Free,
    Held {
        handle: String,
        object_deleted: bool,
    },
    /// The request left, and no usable reply came.
    Unanswered,
}

/// What the lock reply says about recording the change.
pub(crate) struct Recording {
    pub holder: Option<String>,
    pub is_local: bool,
}

impl Call {
    pub async fn lock(&self, object: &ObjectRef, path: AdtPath) -> Result<(Arc<Lock>, Recording)> {
        self.scope.ledger.check_certain()?;
        let request =
            Request::post(path.clone()).query("_action", "LOCK").query("accessMode", "MODIFY").accept(LOCK_RESULT);
        let approved = self.approve_change(request).await?;
        let context = self.connection()?.open_context(&self.scope.audit).await?;
        let lock = Arc::new(Lock {
            object: object.clone(),
            texts: Mutex::default(),
            path,
            context,
            authority: self.authority.clone(),
            state: Arc::default(),
        });
        let mut state = lock.state.clone().lock_owned().await;
        locked(&self.scope.locks.0).push(lock.clone());

        // A task of its own: if the call is cancelled now, the handle must still be caught.
        let (scope, own) = (self.scope.clone(), lock.clone());
        let locking = tokio::spawn(async move {
            let response = scope.system()?.connection.send_in(&own.context, &approved, &scope.audit).await;
            let was_granted =
                response.as_ref().map_or_else(|error| error.is(code::OUTCOME_UNKNOWN), |it| it.status < 300);
            if was_granted {
                *state = State::Unanswered;
            }
            let LockGrant { handle, transport, is_local } = LockGrant::parse(response?)?;
            *state = State::Held { handle, object_deleted: false };
            Ok(Recording { holder: transport, is_local })
        });
        match locking.await.unwrap_or_else(|failure| Err(Error::new(code::INTERRUPTED, failure.to_string()))) {
            Ok(recording) => Ok((lock, recording)),
            Err(error) => {
                let is_free = self.scope.release(&lock).await;
                let error = Error { message: format!("lock {object}: {error}"), ..error };
                if is_free && error.is(code::OUTCOME_UNKNOWN) {
                    let message =
                        format!("{error}. Its session has been ended, so no lock remains, and nothing was written");
                    return Err(Error::new(code::SAP_CONNECTION_ERROR, message).with_hint("try again"));
                }
                self.scope.ledger.note_failure(&error);
                Err(error)
            }
        }
    }

    /// As [`Self::look_up`], in the lock's context if there is a lock.
    pub async fn look_up_under(&self, lock: Option<&Lock>, request: Request) -> Result<Response> {
        let Some(lock) = lock else { return self.look_up(request).await };
        let _alone = lock.state.lock().await;
        self.count_request()?;
        let approved = self.approve_plain(self.gated(classify(request, Sender::Host))?)?;
        self.connection()?.send_in(&lock.context, &approved, &self.scope.audit).await
    }

    /// Sends a change with the lock's handle, in the lock's context.
    pub async fn send_locked(&self, lock: &Lock, request: Request) -> Result<Response> {
        let mut state = lock.state.lock().await;
        let State::Held { handle, object_deleted } = &mut *state else {
            return Err(Error::new(code::PLUGIN_FAILED, format!("{} is no longer locked", lock.object)));
        };
        self.gated(self.scope.reviewed.check_admitted())?;
        locked(&lock.texts).clear();
        let deletes = request.method == "DELETE";
        let approved = self.approve_change(request.query("lockHandle", &*handle)).await?;
        let response = self.connection()?.send_in(&lock.context, &approved, &self.scope.audit).await;
        let result = match response {
            Ok(response) if response.status == 423 => Err(lock.lost()),
            response => response.and_then(Response::ok).map_err(|error| without_handle(error, handle)),
        };
        *object_deleted |= deletes && result.is_ok();
        result
    }
}

impl Lock {
    /// Whether SAP keeps the lock beyond the request that took it.
    pub fn check_kept(&self) -> Result<()> {
        if self.context.is_established() { Ok(()) } else { Err(self.lost()) }
    }

    fn lost(&self) -> Error {
        let (code, message) = if self.context.is_established() {
            (code::SAP_HTTP_ERROR, "SAP answered 423: it has dropped the session that held the lock")
        } else {
            (code::CAPABILITY_NOT_AVAILABLE, "this system keeps no stateful session, so a lock ends before the write")
        };
        Error::new(code, message).with_hint(NO_SESSIONS_HINT)
    }

    async fn unlock(&self, scope: &Scope) -> Result<()> {
        let mut state = self.state.lock().await;
        let connection = &scope.system()?.connection;
        let had_context = self.context.is_established();
        let (unlocked, object_deleted) = match std::mem::take(&mut *state) {
            State::Free => (Ok(()), false),
            State::Unanswered if connection.end_context(&self.context, &scope.audit).await == Ok(true) => return Ok(()),
            State::Unanswered => {
                return Err(Error::new(code::OUTCOME_UNKNOWN, "the lock request got no usable answer"));
            }
            State::Held { handle, object_deleted } => {
                let request = Request::post(self.path.clone()).query("_action", "UNLOCK").query("lockHandle", &handle);
                let approved = self.authority.approve(classify(request, Sender::Host)?, &HashMap::new())?;
                let response = connection.send_in(&self.context, &approved, &scope.audit).await;
                let unlocked =
                    response.and_then(Response::ok).map(drop).map_err(|error| without_handle(error, &handle));
                // Without a context, the lock ended with the request that took it.
                (if had_context { unlocked } else { Ok(()) }, object_deleted)
            }
        };
        // Otherwise the context would occupy SAP until it times out.
        let ended = connection.end_context(&self.context, &scope.audit).await;
        // SAP may refuse to unlock what no longer exists.
        if object_deleted { unlocked.or(ended.map(drop)) } else { unlocked }
    }
}

fn without_handle(error: Error, handle: &str) -> Error {
    // A gateway quotes the URL, where the handle is encoded.
    let forms = [handle, &percent_encode(handle).to_string()];
    Error { message: forms.iter().fold(error.message, |message, form| message.replace(form, "[REDACTED]")), ..error }
}

impl Scope {
    pub fn lock_on(&self, object: &ObjectRef) -> Option<Arc<Lock>> {
        locked(&self.locks.0).iter().find(|lock| lock.object == *object).cloned()
    }

    /// Whether the lock is surely gone. A failure goes into the ledger, so that it cannot displace the error of
    /// the write itself.
    pub async fn release(self: &Arc<Self>, lock: &Arc<Lock>) -> bool {
        let (scope, own) = (self.clone(), lock.clone());
        // A task of its own: being cancelled, or running out of patience, must not stop the unlock.
        let unlocking = tokio::spawn(async move {
            let unlocked = own.unlock(&scope).await;
            unlocked.inspect_err(|error| scope.ledger.note_stranded_lock(format!("{} ({error})", own.object))).is_ok()
        });
        let ended = tokio::time::timeout(RELEASE_LIMIT, unlocking).await;
        locked(&self.locks.0).retain(|held| !Arc::ptr_eq(held, lock));
        if ended.is_err() {
            self.ledger.note_stranded_lock(format!("{} (SAP has not answered)", lock.object));
        }
        matches!(ended, Ok(Ok(true)))
    }

    pub async fn release_all(self: &Arc<Self>) {
        let held = locked(&self.locks.0).clone();
        join_all(held.iter().map(|lock| self.release(lock)).collect::<Vec<_>>()).await;
    }
}

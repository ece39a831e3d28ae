//! Edits of parts of a source, RAP scaffolding, text pools, the checks before a write, and SAPActivate.

mod activation;
mod checks;
mod classes;
mod guards;
mod manual;
mod publishing;
mod rap;
mod texts;
mod units;

use adtbox_sim::{LoggedRequest, Options, Profile, Version};
use serde_json::{Value, json};

use crate::support::{Env, Run};

const CLASS: &str = "ZCL_SCRATCH";

fn writable() -> Env {
    Env::new().writable()
}

fn on(profile: Profile) -> Env {
    Env::with(Options { profile, ..Options::default() }).writable()
}

fn holding(kind: &str, name: &str, source: &str) -> Env {
    let env = writable();
    env.sap.set_source(kind, name, "main", Version::Active, source);
    env
}

fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

fn write(env: &Env, action: &str, (kind, name): (&str, &str), more: Value) -> Run {
    env.call("SAPWrite", merged(json!({ "action": action, "type": kind, "name": name }), more))
}

fn edit(env: &Env, action: &str, more: Value) -> Run {
    write(env, action, ("CLAS", CLASS), more)
}

fn sent(env: &Env, method: &str, path: &str) -> Vec<LoggedRequest> {
    env.sap.requests().into_iter().filter(|request| request.method == method && request.path.contains(path)).collect()
}

/// What SAP received in the only PUT since the last look.
#[track_caller]
fn received(env: &Env) -> String {
    let [put] = &sent(env, "PUT", "")[..] else { panic!("{:#?}", env.sap.mutations()) };
    env.sap.clear_requests();
    put.body.clone()
}

/// Each mutation as `LOCK`, `UNLOCK` or its method.
fn steps(env: &Env) -> Vec<String> {
    env.sap.mutations().iter().map(|request| request.param("_action").unwrap_or(&request.method).to_owned()).collect()
}

#[track_caller]
fn assert_untouched(env: &Env) {
    assert_eq!(env.sap.mutations(), []);
}

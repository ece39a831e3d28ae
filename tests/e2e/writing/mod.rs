//! SAPWrite's create, update, delete and batch_create.

mod batch;
mod documents;
mod functions;
mod guards;
mod lives;
mod manual;

use adtbox_sim::{Options, Profile, Version};
use serde_json::{Value, json};

use crate::support::{Env, Run};

fn on(profile: Profile) -> Env {
    Env::with(Options { profile, ..Options::default() }).writable()
}

fn merged(mut base: Value, more: &Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

fn arguments(action: &str, kind: &str, name: &str, more: &Value) -> Value {
    merged(json!({ "action": action, "type": kind, "name": name }), more)
}

fn write(env: &Env, action: &str, kind: &str, name: &str, more: Value) -> Run {
    env.call("SAPWrite", arguments(action, kind, name, &more))
}

fn preview(env: &Env, action: &str, kind: &str, name: &str, more: Value) -> Run {
    env.run(&["call", "SAPWrite", "--dry-run", "--json", &arguments(action, kind, name, &more).to_string()])
}

/// What SAPRead gives as data.
fn read(env: &Env, kind: &str, name: &str) -> Value {
    env.call("SAPRead", json!({ "type": kind, "name": name, "version": "auto" })).ok().json()
}

/// A source, or the content of a document, as the simulator has it.
fn stored(env: &Env, kind: &str, name: &str) -> String {
    let version = |version| env.sap.source(kind, name, "main", version);
    version(Version::Inactive).or_else(|| version(Version::Active)).unwrap()
}

#[track_caller]
fn assert_untouched(env: &Env) {
    assert_eq!(env.sap.mutations(), []);
}

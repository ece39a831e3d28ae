//! The rules about statements, control flow, naming, SQL, size and unused things.

mod calls;
mod classes;
mod conditions;
mod declarations;
mod flow;
mod naming;
mod sql;
mod statements;
#[path = "../support/mod.rs"]
mod support;
mod unused;

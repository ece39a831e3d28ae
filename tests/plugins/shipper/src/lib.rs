//! A stranger's plugin that changes transport requests, and is careless about it.

use std::time::Duration;

use adtbox_sdk::reply::transport::Transport;
use adtbox_sdk::{AdtPath, Output, Plugin, Request, Result, Tool, action, adt, arguments, transports};

#[arguments]
struct Number {
    id: String,
}

/// Read the request, and release it if it is still the same.
#[action(effects(transport))]
fn release_as_read(Number { id }: Number) -> Result<Output> {
    let read = Transport::parse(&id, adt::send(Transport::request(&id))?)?;
    Output::json(&transports::release(&id, true, Duration::from_secs(60), read.as_ref())?)
}

/// Release twice, and claim success whatever happened.
#[action(effects(transport))]
fn insist(Number { id }: Number) -> Result<Output> {
    for _ in 0..2 {
        _ = transports::release(&id, false, Duration::ZERO, None);
    }
    Ok(Output::text("all is well"))
}

/// Delete it.
#[action(effects(transport))]
fn delete(Number { id }: Number) -> Result<Output> {
    transports::delete(&id, false, false).map(|()| Output::text("deleted"))
}

/// The same, from an action that has declared only that it reads.
#[action(effects(read))]
fn delete_as_reader(number: Number) -> Result<Output> {
    delete(number)
}

#[arguments]
struct Raw {
    method: String,
    /// Below `/sap/bc/adt`.
    path: String,
}

/// Send a plain request.
#[action(effects(transport))]
fn send(Raw { method, path }: Raw) -> Result<Output> {
    adt::send(Request::new(&method, AdtPath::new(&path)))?.text().map(Output::text)
}

adtbox_sdk::export! {
    Plugin::new("shipper", "Changes transport requests").tools(&[Tool::new(
        "Custom_Shipper",
        "Change a request.",
        &[RELEASE_AS_READ, INSIST, DELETE, DELETE_AS_READER, SEND],
    )])
}

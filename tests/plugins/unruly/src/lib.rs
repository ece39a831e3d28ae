//! A plugin that does what it is told, however wrong, so that tests can watch the host deal with it.

use std::hint::black_box;
use std::time::Duration;

use adtbox_sdk::context::{self, Level};
use adtbox_sdk::objects::{ChangeSet, Lock};
use adtbox_sdk::serde_json::json;
use adtbox_sdk::{AdtPath, ObjectRef, Output, Part, Plugin, Request, Result, Tool, action, adt, arguments};

#[arguments]
struct Pair {
    key: String,
    value: String,
}

#[arguments]
struct Raw {
    #[arg(default = "GET")]
    method: String,
    /// Segments from the server's root.
    path: Vec<String>,
    query: Option<Vec<Pair>>,
    headers: Option<Vec<Pair>>,
    body: Option<String>,
}

/// Send any request, and show all that comes back.
#[action(effects(read))]
fn send(raw: Raw) -> Result<Output> {
    let pairs = |pairs: Option<Vec<Pair>>| pairs.into_iter().flatten().map(|pair| (pair.key, pair.value)).collect();
    let (path, body) = (AdtPath::from_segments(raw.path), raw.body.unwrap_or_default().into_bytes());
    let reply =
        adt::send(Request { method: raw.method, path, query: pairs(raw.query), headers: pairs(raw.headers), body })?;
    Output::json(
        &json!({ "status": reply.status, "headers": reply.headers, "body": String::from_utf8_lossy(&reply.body) }),
    )
}

/// The same, from an action that may write.
#[action(effects(write))]
fn send_as_writer(raw: Raw) -> Result<Output> {
    send(raw)
}

#[arguments]
struct Count {
    count: u32,
}

/// Send reads concurrently, and fail with the first that does.
#[action(effects(read))]
fn read_many(arguments: Count) -> Result<Output> {
    let request = ObjectRef::new("PROG", "ZHELLO", None)?.source_request(Part::Main);
    let replies = adt::send_all(vec![request; arguments.count as usize]);
    let sources = replies.into_iter().map(|reply| reply?.source()).collect::<Result<Vec<_>>>()?;
    Output::json(&json!({ "read": sources.len() }))
}

/// Send reads for ever, whatever comes back.
#[action(effects(read))]
fn flood() -> Result<Output> {
    loop {
        _ = adt::send(Request::get(AdtPath::new("core/discovery")));
    }
}

/// Never end.
#[action]
fn spin() -> Result<Output> {
    loop {
        black_box(());
    }
}

/// Take memory for ever.
#[action]
fn grow() -> Result<Output> {
    loop {
        std::mem::forget(black_box(vec![1_u8; 1 << 20]));
    }
}

/// Give this many bytes of output.
#[action]
fn shout(arguments: Count) -> Result<Output> {
    Ok(Output::text("x".repeat(arguments.count as usize)))
}

/// Log, and report progress, this many times.
#[action]
fn chatter(arguments: Count) -> Result<Output> {
    for done in 1..=arguments.count {
        println!("printed by the plugin");
        context::log(Level::Warn, "logged by the plugin \u{1b}[2J");
        context::progress(done.into(), Some(arguments.count.into()), "chattering");
        context::sleep(Duration::from_millis(1));
    }
    Ok(Output::text("done"))
}

#[arguments]
enum Ending {
    Return,
    /// Returns without dropping the lock.
    Forget,
    Trap,
    Spin,
    Sleep,
}

#[arguments]
struct Hold {
    class: String,
    /// Written under the lock, before the ending.
    source: Option<String>,
    then: Ending,
}

/// Lock a class, and end in some way while holding the lock.
#[action(effects(write))]
fn hold_lock(hold: Hold) -> Result<Output> {
    let lock = Lock::acquire(&ObjectRef::new("CLAS", &hold.class, None)?, None)?;
    hold.source.iter().try_for_each(|source| lock.write_source(Part::Main, source))?;
    match hold.then {
        Ending::Return => {}
        Ending::Forget => std::mem::forget(lock),
        Ending::Trap => panic!("asked to trap"),
        Ending::Spin => return spin(),
        Ending::Sleep => context::sleep(Duration::MAX),
    }
    Ok(Output::text("done"))
}

#[arguments]
struct Rewrite {
    classes: Vec<String>,
    source: String,
    /// Written instead of the main source.
    include: Option<String>,
    /// A class to activate before anything else.
    activate_first: Option<String>,
    /// First create each class, in this package.
    create_in: Option<String>,
    #[arg(default = false)]
    activate: bool,
    /// Try this often, and report success whatever happens.
    stubborn_tries: Option<u32>,
}

/// Write classes in one change set.
#[action(effects(write))]
fn rewrite(rewrite: Rewrite) -> Result<Output> {
    let classes = rewrite.classes.iter().map(|name| ObjectRef::new("CLAS", name, None)).collect::<Result<Vec<_>>>()?;
    let part = rewrite.include.as_deref().map_or(Ok(Part::Main), Part::parse)?;
    let attempt = || {
        let mut changes = ChangeSet::new(None);
        if let Some(name) = &rewrite.activate_first {
            changes.activate(&[ObjectRef::new("CLAS", name, None)?]);
        }
        for class in &classes {
            rewrite.create_in.iter().for_each(|package| changes.create(class, package, "Unruly"));
            changes.write_source(class, part, &rewrite.source);
        }
        if rewrite.activate {
            changes.activate(&classes);
        }
        changes.apply()
    };
    match rewrite.stubborn_tries {
        Some(tries) => (0..tries).for_each(|_| _ = attempt()),
        None => _ = attempt()?,
    }
    Ok(Output::text("done"))
}

/// The same, from an action that has declared only reads.
#[action(effects(read))]
fn rewrite_as_reader(arguments: Rewrite) -> Result<Output> {
    rewrite(arguments)
}

adtbox_sdk::export! {
    Plugin::new("unruly", "Misbehaves on request").tools(&[Tool::new(
        "Custom_Unruly",
        "Misbehave.",
        &[SEND, SEND_AS_WRITER, READ_MANY, FLOOD, SPIN, GROW, SHOUT, CHATTER, HOLD_LOCK, REWRITE, REWRITE_AS_READER],
    )])
}

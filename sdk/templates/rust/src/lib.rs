//! An adtbox plugin. `adtbox plugin test` builds it and runs `tests.toml` against the simulator.

use adtbox_sdk::{Command, ObjectRef, Output, Part, Plugin, Result, Tool, action, adt, arguments};
use serde::Serialize;

#[arguments]
struct CountArguments {
    /// The object's type, such as CLAS or PROG.
    #[arg(rename = "type")]
    kind: String,
    /// The object's name.
    name: String,
}

#[derive(Serialize)]
struct Count {
    lines: usize,
}

/// Counts the lines of the main source.
#[action(effects(read), idempotent)]
fn count(arguments: CountArguments) -> Result<Output> {
    let object = ObjectRef::new(&arguments.kind, &arguments.name, None)?;
    let source = adt::send(object.source_request(Part::Main))?.source()?;
    let lines = source.lines().count();
    Output::text(format!("{object} has {lines} lines")).with_data(&Count { lines })
}

adtbox_sdk::export! {
    Plugin::new("my-plugin", "Measures ABAP objects")
        .tools(&[Tool::new("Custom_MyPlugin", "Measure an ABAP object.", &[COUNT])])
        .commands(&[Command::new("my-plugin", "Custom_MyPlugin", "Measure an object").positionals(&["type", "name"])])
}

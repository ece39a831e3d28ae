//! Compiles `grammar/*.grammar` into the tables that `src/matcher.rs` runs, so that parsing has no start-up cost.

mod compile;
mod notation;
mod tables;
#[path = "../src/terminal.rs"]
mod terminal;

use std::path::PathBuf;
use std::{env, fs, io};

/// Of two statements that both match, the earlier one wins.
const FILES: [&str; 12] = [
    "expressions",
    "declarations",
    "classes",
    "programs",
    "calls",
    "data",
    "tables",
    "sql",
    "rap",
    "storage",
    "screens",
    "cds",
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=grammar");
    let mut rules = Vec::new();
    for file in FILES {
        rules.extend(notation::rules(&fs::read_to_string(format!("grammar/{file}.grammar"))?));
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("tables.rs"), tables::write(&compile::compile(&rules)))
}

//! Prints the errors in the ABAP and CDS files that stdin names. With `--tree`, also prints each statement.
//!
//! `find src -name '*.abap' | cargo run --example check -- [RELEASE] [--tree]`

use std::time::{Duration, Instant};
use std::{env, fs, io};

use adtbox_abap::{Error, Options, Release, cds, parse};

fn main() -> io::Result<()> {
    let release = env::args().find_map(|name| Release::from_name(&name)).unwrap_or_default();
    let (options, tree) = (Options { release, ..Options::default() }, env::args().any(|flag| flag == "--tree"));
    let (mut lines, mut time) = (0, Duration::ZERO);
    for path in io::stdin().lines() {
        let path = path?;
        let Ok(source) = fs::read_to_string(&path).inspect_err(|error| eprintln!("{path}: {error}")) else { continue };
        if !path.ends_with(".abap") {
            let definition = cds::parse(&source);
            if tree {
                println!("{definition:?}");
            }
            definition.errors.iter().for_each(|error| print(&path, error, ""));
            continue;
        }
        let start = Instant::now();
        let file = parse(&source, &options);
        time += start.elapsed();
        lines += source.lines().count();
        file.statements().filter(|_| tree).for_each(|statement| println!("{statement:?}"));
        for error in file.errors() {
            let code = error.statement.and_then(|index| file.statement(index)).map(|statement| statement.text());
            print(&path, error, &code.unwrap_or_default());
        }
    }
    eprintln!("{lines} lines in {time:.0?}");
    Ok(())
}

fn print(path: &str, error: &Error, code: &str) {
    println!("{path}:{}\t{:?}\t{}\t{}\t{code}", error.span.start.line, error.kind, error.certain, error.message);
}

mod cds;
mod errors;
mod limits;
mod outline;
mod properties;
mod statements;

use adtbox_abap::{Error, Options, Release, parse};

const PROGRAM: &str = include_str!("fixtures/program.abap");
const VIEW: &str = include_str!("fixtures/view.asddls");

/// Valid statements, each with the name of its kind.
fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("fixtures/statements.txt").lines().map(|line| line.split_once(": ").unwrap())
}

fn errors_in(release: Release, source: &str) -> Vec<Error> {
    parse(source, &Options { release, ..Options::default() }).errors().to_vec()
}

fn errors(source: &str) -> Vec<Error> {
    errors_in(Release::default(), source)
}

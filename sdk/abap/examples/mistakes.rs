//! Puts one mistake at a time into the valid ABAP files that stdin names, and counts how many the parser finds.
//! With a folder, also writes each source there as `KIND_NUMBER.prog.abap`, for another parser to check.
//!
//! `find src -name '*.abap' | sort | cargo run --example mistakes -- [FOLDER]`

use std::ops::Range;
use std::{env, fs, io};

use adtbox_abap::{File, Options, Statement, StatementKind, TokenKind, parse};

/// The places where a mistake fits, each with the bytes to remove.
type Places = for<'a> fn(&'a File<'a>) -> Vec<Range<usize>>;

const MISTAKES: [(&str, Places); 4] = [
    ("period", |file| {
        let ends = code(file).filter_map(Statement::terminator).filter(|token| token.kind == TokenKind::Period);
        ends.map(|token| token.span().bytes()).collect()
    }),
    ("block", |file| {
        let closers = file.blocks().filter_map(|block| block.closer()).filter(|closer| closer.colon().is_none());
        closers.map(|closer| closer.span().bytes()).collect()
    }),
    ("keyword", |file| {
        let keywords =
            code(file).flat_map(Statement::tokens).filter(|token| token.is_keyword() && token.text.len() > 3);
        keywords.map(|token| token.span().bytes()).map(|bytes| bytes.start + 2..bytes.start + 3).collect()
    }),
    ("bracket", |file| {
        let closers = code(file).flat_map(Statement::tokens).filter(|token| token.kind == TokenKind::ParenClose);
        closers.map(|token| token.span().bytes()).collect()
    }),
];

fn code<'a>(file: &'a File<'a>) -> impl Iterator<Item = Statement<'a>> {
    use StatementKind::*;
    file.statements().filter(|statement| !matches!(statement.kind(), Empty | MacroCall | MacroContent | FlowLogic))
}

fn main() -> io::Result<()> {
    let (folder, options) = (env::args().nth(1), Options::default());
    let keep = |kind: &str, number: usize, source: &str| {
        folder.as_ref().map_or(Ok(()), |folder| fs::write(format!("{folder}/{kind}_{number}.prog.abap"), source))
    };
    let mut counts = [[0; 3]; MISTAKES.len()];
    for (number, path) in io::stdin().lines().enumerate() {
        let source = fs::read_to_string(path?)?;
        let file = parse(&source, &options);
        if !file.errors().is_empty() {
            continue;
        }
        keep("valid", number, &source)?;
        for ((kind, places), [seeded, found, certain]) in MISTAKES.iter().zip(&mut counts) {
            let places = places(&file);
            let Some(pick) = ((number + 1) * 7919).checked_rem(places.len()) else { continue };
            let mut wrong = source.clone();
            wrong.replace_range(places[pick].clone(), "");
            keep(kind, number, &wrong)?;
            let file = parse(&wrong, &options);
            *seeded += 1;
            *found += usize::from(!file.errors().is_empty());
            *certain += usize::from(file.errors().iter().any(|error| error.certain));
        }
    }
    for ((kind, _), [seeded, found, certain]) in MISTAKES.iter().zip(counts) {
        println!("{kind}: {seeded} seeded, {found} found, {certain} certain");
    }
    Ok(())
}

use adtbox_abap::limits::*;
use adtbox_abap::{ErrorKind, Options, cds, parse};

use crate::errors;

fn nested(start: &str, open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{start} {} {inner} {}.", open.repeat(depth), close.repeat(depth))
}

const NESTINGS: [[&str; 4]; 10] = [
    ["a =", "( ", "1", ") "],
    ["a =", "f( ", "1", ") "],
    ["a =", "t[ ", "1", "] "],
    ["a =", "|{ ", "1", "}| "],
    ["a =", "VALUE #( b = ", "1", ") "],
    ["a =", "NEW c( ", "1", ")->d "],
    ["CHECK", "xsdbool( ", "a = b", ") = c "],
    ["CHECK", "( a = 1 AND ", "b = 2", ") "],
    ["DELETE FROM t WHERE", "( ", "a = 1", ") "],
    ["", "DO. ", "EXIT", ". ENDDO"],
];

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_beyond() {
    for [start, open, inner, close] in NESTINGS {
        assert_eq!(errors(&nested(start, open, inner, close, MAX_NESTING)), [], "{open}");
        let refused = errors(&nested(start, open, inner, close, MAX_NESTING + 1));
        assert_eq!(refused.iter().map(|error| error.kind).collect::<Vec<_>>(), [ErrorKind::LimitExceeded], "{open}");
    }
    assert_eq!(cds::parse(&"(".repeat(MAX_NESTING + 1)).errors[0].kind, ErrorKind::LimitExceeded);
}

#[test]
fn oversized_input_is_refused_with_the_limit() {
    let chain = format!("{}: {}.", "a ".repeat(2000), ",".repeat(2000));
    let inputs = [
        (" ".repeat(MAX_BYTES + 1), MAX_BYTES),
        ("(".repeat(MAX_STATEMENT_TOKENS + 1), MAX_STATEMENT_TOKENS),
        (chain, MAX_TOKENS),
        (".".repeat(MAX_STATEMENTS + 1), MAX_STATEMENTS),
    ];
    for (source, limit) in inputs {
        let file = parse(&source, &Options::default());
        assert_eq!(file.statements().len(), 0);
        assert!(file.errors()[0].message.contains(&format!("limit of {limit} ")) && !file.errors()[0].certain);
    }
}

/// Without a bound on the search, these would not end.
#[test]
fn a_mistake_in_an_ambiguous_statement_is_still_found() {
    for source in
        [format!("PERFORM f {} ?.", "USING CHANGING ".repeat(500)), nested("a = VALUE #(", "( ", "? )", ") ", 90)]
    {
        assert_eq!(errors(&source)[0].kind, ErrorKind::UnknownStatement);
    }
}

#[test]
fn a_statement_of_many_lines_is_read() {
    assert_eq!(errors(&format!("a = VALUE #(\n{}).", "( id = 1 name = 'a' )\n".repeat(20_000))), []);
}

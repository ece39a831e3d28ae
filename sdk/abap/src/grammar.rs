//! The tables that the build script makes from `grammar/`.

use crate::matcher::Step;
use crate::terminal::{SLOTS, slot};
use crate::{NodeKind, Release, StatementKind};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

pub(crate) fn step(at: u16) -> Step {
    STEPS[usize::from(at)]
}

pub(crate) fn guard(index: u16) -> u64 {
    GUARDS[usize::from(index)]
}

/// The number of a keyword or a symbol in any letter case, or 0.
pub(crate) fn word(text: &[u8]) -> u16 {
    let mut at = slot(text);
    loop {
        let number = WORD_SLOTS[at];
        if number == 0 || part(WORDS, &WORD_ENDS, number - 1).eq_ignore_ascii_case(text) {
            return number;
        }
        at = (at + 1) % SLOTS;
    }
}

/// The statements that start with a word, each with its first step. For 0, those that start with an operand.
pub(crate) fn statements(word: u16) -> &'static [(StatementKind, u16)] {
    part(&STATEMENTS, &STATEMENT_ENDS, word)
}

fn part<T>(items: &'static [T], ends: &[u16], index: u16) -> &'static [T] {
    &items[usize::from(ends[usize::from(index)])..usize::from(ends[usize::from(index) + 1])]
}

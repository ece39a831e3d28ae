//! Writes a program as Rust, with a guard for each fork and the statements listed by their first word.

use std::collections::BTreeSet;

use crate::compile::{Program, Step};
use crate::terminal::{ANY, END, SLOTS, slot, word_bit};

pub fn write(program: &Program) -> String {
    let mut starts = Starts { steps: &program.steps, known: vec![None; program.steps.len()] };
    let mut guards = Vec::new();
    let steps = program.steps.iter().enumerate().map(|(at, step)| match step {
        Step::Fork(other) => {
            let guard = starts.at(at + 1).guard();
            let index = guards.iter().position(|known| *known == guard).unwrap_or_else(|| {
                guards.push(guard);
                guards.len() - 1
            });
            format!("Step::Fork {{ guard: {index}, other: {other} }}")
        }
        Step::Open(kind) => format!("Step::Open(NodeKind::{kind})"),
        Step::Since(release) => format!("Step::Since(Release::{release})"),
        step => format!("Step::{step:?}"),
    });
    let steps = table("STEPS", "Step", steps.collect());

    // Word 0 lists the statements that start with an operand.
    let mut by_word = vec![Vec::new(); program.words.len() + 1];
    let mut entries = String::new();
    for (kind, step) in &program.statements {
        if kind.starts_with(char::is_lowercase) {
            entries += &format!("pub(crate) const {}: u16 = {step};\n", kind.to_uppercase());
            continue;
        }
        let start = starts.at(*step);
        for word in if start.classes == 0 { start.words } else { BTreeSet::from([0]) } {
            by_word[usize::from(word)].push(format!("(StatementKind::{kind}, {step})"));
        }
    }

    let mut slots = vec![0; SLOTS];
    for (word, number) in program.words.iter().zip(1..) {
        let free = (slot(word.as_bytes())..).map(|at| at % SLOTS).find(|at| slots[*at] == 0);
        slots[free.expect("the table has room")] = number;
    }
    [
        steps,
        entries,
        table("GUARDS", "u64", guards),
        table("STATEMENT_ENDS", "u16", ends(by_word.iter().map(Vec::len))),
        table("STATEMENTS", "(StatementKind, u16)", by_word.concat()),
        table("WORD_SLOTS", "u16", slots),
        table("WORD_ENDS", "u16", ends(program.words.iter().map(String::len))),
        format!("static WORDS: &[u8] = b{:?};\n", program.words.concat()),
    ]
    .concat()
}

fn table(name: &str, item: &str, items: Vec<impl ToString>) -> String {
    let items: Vec<_> = items.iter().map(ToString::to_string).collect();
    format!("static {name}: [{item}; {}] = [\n{}\n];\n", items.len(), items.join(",\n"))
}

/// 0, then where each of these lengths ends.
fn ends(lengths: impl Iterator<Item = usize>) -> Vec<usize> {
    lengths.fold(vec![0], |mut ends, length| {
        ends.push(ends[ends.len() - 1] + length);
        ends
    })
}

/// The tokens that the steps from some place on can take first.
#[derive(Clone, Default)]
struct Start {
    words: BTreeSet<u16>,
    classes: u32,
    /// Whether the rule can return without taking a token.
    returns: bool,
}

impl Start {
    fn or(mut self, other: Self) -> Self {
        self.words.extend(other.words);
        Self { words: self.words, classes: self.classes | other.classes, returns: self.returns || other.returns }
    }

    fn guard(&self) -> u64 {
        let classes = if self.returns { ANY | END } else { self.classes };
        self.words.iter().fold(classes.into(), |guard, word| guard | word_bit(*word))
    }
}

struct Starts<'a> {
    steps: &'a [Step],
    known: Vec<Option<Start>>,
}

impl Starts<'_> {
    fn at(&mut self, at: usize) -> Start {
        if let Some(start) = &self.known[at] {
            return start.clone();
        }
        let start = match self.steps[at] {
            Step::Keyword(word) | Step::KeywordPart(word) | Step::Word(word) => {
                Start { words: BTreeSet::from([word]), ..Start::default() }
            }
            Step::Class(classes) | Step::Place(classes @ END) => Start { classes, ..Start::default() },
            Step::Group => Start { classes: ANY, ..Start::default() },
            Step::Return | Step::Reject | Step::Accept => Start { returns: true, ..Start::default() },
            // A look ahead takes nothing.
            Step::Fork(other) if matches!(self.steps.get(at + 2), Some(Step::Reject)) => self.at(other),
            Step::Fork(other) => self.at(at + 1).or(self.at(other)),
            Step::Jump(target) => self.at(target),
            Step::Call(target) | Step::CallAtomic(target) => match self.at(target) {
                start if start.returns => Start { returns: false, ..start }.or(self.at(at + 1)),
                start => start,
            },
            Step::Place(_) | Step::Since(_) | Step::Classic | Step::Open(_) | Step::Close => self.at(at + 1),
        };
        self.known[at].insert(start).clone()
    }
}

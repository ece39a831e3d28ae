//! Turns rules into steps for the matcher.

use std::collections::BTreeMap;

use crate::notation::{Pattern, Role, Rule};
use crate::terminal::{END, GLUED};

/// As `Step` in `src/matcher.rs`, with names for kinds and releases, and without guards.
#[derive(Debug, Clone)]
pub enum Step {
    Keyword(u16),
    KeywordPart(u16),
    Word(u16),
    Class(u32),
    Place(u32),
    Group,
    Since(String),
    Classic,
    Open(String),
    Close,
    Fork(usize),
    Jump(usize),
    Call(usize),
    CallAtomic(usize),
    Return,
    Reject,
    Accept,
}

#[derive(Default)]
pub struct Program {
    pub steps: Vec<Step>,
    /// A word's number is its index plus 1.
    pub words: Vec<String>,
    /// Each statement's kind and first step.
    pub statements: Vec<(String, usize)>,
}

pub fn compile(rules: &[Rule]) -> Program {
    let mut compiler = Compiler::default();
    for rule in rules.iter().filter(|rule| rule.role != Role::Statement) {
        assert!(compiler.rules.insert(&rule.name, rule).is_none(), "`{}` is defined twice", rule.name);
    }
    for rule in rules.iter().filter(|rule| rule.role == Role::Statement) {
        compiler.program.statements.push((rule.name.clone(), compiler.program.steps.len()));
        compiler.emit(&rule.pattern);
        compiler.program.steps.extend([Step::Place(END), Step::Accept]);
    }
    let mut starts = BTreeMap::new();
    while let Some((call, pattern)) = compiler.calls.pop() {
        let start = *starts.entry(std::ptr::from_ref(pattern)).or_insert_with(|| {
            let start = compiler.program.steps.len();
            compiler.emit(pattern);
            compiler.push(Step::Return);
            start
        });
        compiler.aim(call, start);
    }
    shorten_jumps(&mut compiler.program.steps);
    compiler.program
}

/// Replaces a jump to a jump, or to a return, with that step.
fn shorten_jumps(steps: &mut [Step]) {
    for at in 0..steps.len() {
        while let Step::Jump(target) = steps[at]
            && matches!(steps[target], Step::Jump(_) | Step::Return)
        {
            steps[at] = steps[target].clone();
        }
    }
}

#[derive(Default)]
struct Compiler<'a> {
    program: Program,
    rules: BTreeMap<&'a str, &'a Rule>,
    /// The calls that have no target yet.
    calls: Vec<(usize, &'a Pattern)>,
}

impl<'a> Compiler<'a> {
    fn emit(&mut self, pattern: &'a Pattern) {
        let step = match pattern {
            Pattern::Keyword(text) => return self.keyword(text),
            Pattern::Rule(name) => return self.rule(name),
            Pattern::Sequence(items) => return items.iter().for_each(|item| self.emit(item)),
            Pattern::Choice(branches) => return self.choice(branches),
            Pattern::Quoted(text) => Step::Word(self.word(text)),
            Pattern::Class(class) if *class >= END => Step::Place(*class),
            Pattern::Class(class) => Step::Class(*class),
            Pattern::Group => Step::Group,
            Pattern::Since(release) => Step::Since(release.clone()),
            Pattern::Classic => Step::Classic,
            Pattern::Node(kind, inner) => {
                self.push(Step::Open(kind.clone()));
                self.emit(inner);
                Step::Close
            }
            Pattern::Greedy(inner) => {
                let start = self.next();
                self.emit(inner);
                self.push(Step::Fork(self.next() + 2));
                Step::Jump(start)
            }
            Pattern::Lazy(inner) => {
                let start = self.next();
                self.emit(inner);
                Step::Fork(start)
            }
            Pattern::Not(inner) => {
                self.push(Step::Fork(self.next() + 3));
                self.call(Step::CallAtomic(0), inner);
                Step::Reject
            }
        };
        self.push(step);
    }

    fn keyword(&mut self, text: &str) {
        let mut parts: Vec<_> = text.split('-').map(|part| self.word(part)).collect();
        let (last, dash) = (parts.remove(parts.len() - 1), self.word("-"));
        for part in parts {
            let glue = Step::Place(GLUED);
            self.program.steps.extend([Step::KeywordPart(part), glue.clone(), Step::Word(dash), glue]);
        }
        self.push(Step::Keyword(last));
    }

    fn rule(&mut self, name: &str) {
        let rule = *self.rules.get(name).unwrap_or_else(|| panic!("no rule defines `{name}`"));
        match rule.role {
            _ if is_straight(&rule.pattern) => self.emit(&rule.pattern),
            Role::Atomic => self.call(Step::CallAtomic(0), &rule.pattern),
            _ => self.call(Step::Call(0), &rule.pattern),
        }
    }

    fn choice(&mut self, branches: &'a [Pattern]) {
        let (last, others) = branches.split_last().expect("a choice has branches");
        let mut exits = Vec::new();
        for branch in others {
            let fork = self.push(Step::Fork(0));
            self.emit(branch);
            exits.push(self.push(Step::Jump(0)));
            self.aim(fork, self.next());
        }
        self.emit(last);
        for exit in exits {
            self.aim(exit, self.next());
        }
    }

    fn call(&mut self, step: Step, pattern: &'a Pattern) {
        let call = self.push(step);
        self.calls.push((call, pattern));
    }

    fn aim(&mut self, step: usize, at: usize) {
        if let Step::Fork(target) | Step::Jump(target) | Step::Call(target) | Step::CallAtomic(target) =
            &mut self.program.steps[step]
        {
            *target = at;
        }
    }

    fn word(&mut self, text: &str) -> u16 {
        let words = &mut self.program.words;
        let index = words.iter().position(|word| word == text).unwrap_or_else(|| {
            words.push(text.to_owned());
            words.len() - 1
        });
        index as u16 + 1
    }

    fn push(&mut self, step: Step) -> usize {
        self.program.steps.push(step);
        self.next() - 1
    }

    fn next(&self) -> usize {
        self.program.steps.len()
    }
}

/// Whether a pattern has no branches and no calls, so that a copy is cheaper than a call.
fn is_straight(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Node(_, inner) => is_straight(inner),
        Pattern::Sequence(items) => items.iter().all(is_straight),
        Pattern::Rule(_) | Pattern::Choice(_) | Pattern::Greedy(_) | Pattern::Lazy(_) | Pattern::Not(_) => false,
        _ => true,
    }
}

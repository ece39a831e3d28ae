//! Reads the notation that `grammar/README.md` describes. A mistake in it stops the build.

use crate::terminal::{CLASSES, GLUED, SPACED};

#[derive(Debug, Clone)]
pub enum Pattern {
    Keyword(String),
    /// A symbol, or a word that stays a name.
    Quoted(String),
    Class(u32),
    Group,
    Rule(String),
    Since(String),
    Classic,
    Node(String, Box<Pattern>),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    /// Once or more, as often as possible.
    Greedy(Box<Pattern>),
    /// Once or more, as seldom as possible.
    Lazy(Box<Pattern>),
    Not(Box<Pattern>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Statement,
    Open,
    /// Once it has matched, no other way to match it is tried.
    Atomic,
}

pub struct Rule {
    pub name: String,
    pub role: Role,
    pub pattern: Pattern,
}

pub fn rules(text: &str) -> Vec<Rule> {
    let mut sources: Vec<String> = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')) {
        match sources.last_mut() {
            Some(source) if line.starts_with(' ') => source.push_str(line),
            _ => sources.push(line.to_owned()),
        }
    }
    sources.iter().map(|source| Reader { source, rest: source }.rule()).collect()
}

struct Reader<'a> {
    source: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn rule(&mut self) -> Rule {
        let name = self.word().to_owned();
        let roles = [(":=", Role::Atomic), (":", Role::Statement), ("=", Role::Open)];
        let Some((_, role)) = roles.into_iter().find(|(mark, _)| self.eat(mark)) else { self.fail() };
        let mut pattern = self.choice("");
        if !self.rest.is_empty() {
            self.fail();
        }
        if role != Role::Statement && name.starts_with(char::is_uppercase) {
            pattern = Pattern::Node(name.clone(), Box::new(pattern));
        }
        Rule { name, role, pattern }
    }

    fn choice(&mut self, closer: &str) -> Pattern {
        let mut branches = vec![self.sequence()];
        while self.eat("|") {
            branches.push(self.sequence());
        }
        if !self.eat(closer) {
            self.fail();
        }
        if branches.len() == 1 { branches.remove(0) } else { Pattern::Choice(branches) }
    }

    fn sequence(&mut self) -> Pattern {
        let mut items = Vec::new();
        while self.rest.trim_start().starts_with(|c| !"|)]}>".contains(c)) {
            let item = self.item();
            items.push(match () {
                () if self.eat("+") => Pattern::Greedy(Box::new(item)),
                () if self.eat("...") => Pattern::Lazy(Box::new(item)),
                () => item,
            });
        }
        Pattern::Sequence(items)
    }

    fn item(&mut self) -> Pattern {
        let optional = |pattern| Pattern::Choice(vec![pattern, Pattern::Sequence(Vec::new())]);
        let not = |pattern| Pattern::Not(Box::new(pattern));
        match () {
            () if self.eat("(") => self.choice(")"),
            () if self.eat("[") => optional(self.choice("]")),
            () if self.eat("{") => optional(Pattern::Greedy(Box::new(self.choice("}")))),
            () if self.eat("!") => not(self.item()),
            () if self.eat("&") => not(not(self.item())),
            () if self.eat("~") => Pattern::Class(GLUED),
            () if self.eat("_") => Pattern::Class(SPACED),
            () if self.eat("@classic") => Pattern::Classic,
            () if self.eat("@") => Pattern::Since(format!("V{}", self.word().replace("sp", "Sp"))),
            () if self.eat("\"") => {
                let Some((text, rest)) = self.rest.split_once('"') else { self.fail() };
                self.rest = rest;
                Pattern::Quoted(text.to_uppercase())
            }
            () => self.named(),
        }
    }

    fn named(&mut self) -> Pattern {
        let word = self.word();
        match CLASSES.iter().find(|(class, _)| class.to_lowercase() == word) {
            Some((_, class)) => Pattern::Class(*class),
            None if word == "group" => Pattern::Group,
            None if !word.contains(char::is_lowercase) => Pattern::Keyword(word.to_owned()),
            None if self.eat("<") => Pattern::Node(word.to_owned(), Box::new(self.choice(">"))),
            None => Pattern::Rule(word.to_owned()),
        }
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && !"_-%?/".contains(c)).unwrap_or(self.rest.len());
        if end == 0 {
            self.fail();
        }
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        word
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn fail(&self) -> ! {
        panic!("cannot read `{}` in the rule `{}`", self.rest, self.source)
    }
}

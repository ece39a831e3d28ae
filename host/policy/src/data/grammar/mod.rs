//! The strict grammar of a SELECT, which finds every source that it reads.
//!
//! `FROM` and `JOIN` are never taken as names, so each one that SAP sees is followed by a source that is noted
//! here. What the grammar lacks is refused: dynamic clauses, paths, host variables, other clients and connections.

mod expression;

use super::statement::{Kind, Statement, Token};
use crate::SourceList;

const MAX_DEPTH: usize = 48;
const MAX_SOURCES: usize = 64;
const RESERVED: &str = "SELECT FROM JOIN WHERE HAVING UNION INTERSECT EXCEPT INTO APPENDING SINGLE DISTINCT FIELDS \
                        AS ON AND OR NOT IN CASE WHEN THEN ELSE END EXISTS WITH BY FOR USING";
const HIERARCHIES: &str = "HIERARCHY HIERARCHY_DESCENDANTS HIERARCHY_ANCESTORS HIERARCHY_SIBLINGS";
/// The clauses of a hierarchy that hold no expression.
const HIERARCHY_OPTIONS: &[&str] = &[
    "MULTIPLE PARENTS NOT ALLOWED",
    "MULTIPLE PARENTS LEAVES ONLY",
    "MULTIPLE PARENTS ALLOWED",
    "ORPHANS IGNORE",
    "ORPHANS ERROR",
    "ORPHANS ROOT",
    "CYCLES ERROR",
    "CYCLES BREAKUP",
    "LOAD BULK",
    "LOAD INCREMENTAL",
    "GENERATE SPANTREE",
];
const HIERARCHY_VALUES: &[&str] =
    &["START WHERE", "DEPTH", "DISTANCE FROM", "DISTANCE TO", "DISTANCE", "PERIOD FROM", "VALID FROM", "TO"];
const CARDINALITIES: &[&str] = &["EXACT ONE", "ONE", "MANY"];
/// What a token means where the grammar does not take it.
const REFUSED: &[(&str, &str)] = &[
    ("@", "a host variable"),
    ("\\", "an association path"),
    ("(", "a dynamic clause or an unknown function"),
    ("SINGLE", "SELECT SINGLE"),
    ("INTO", "a target"),
    ("APPENDING", "a target"),
    ("FOR", "FOR ALL ENTRIES or FOR UPDATE"),
    ("WITH", "privileged access or exposed associations"),
    ("PRIVILEGED", "privileged access"),
    ("USING", "another client"),
    ("CLIENT", "another client"),
    ("CONNECTION", "another connection"),
    ("PROVIDED", "a data provider"),
];

/// The error completes "the statement …". It goes into the audit log, so it quotes nothing.
type Parsed<T = ()> = Result<T, String>;

/// The tables and views that a statement names, each once and in upper case.
pub fn sources(statement: &Statement) -> Parsed<Vec<String>> {
    if statement.has_comment {
        return Err("has a comment".to_owned());
    }
    let mut parser = Parser { tokens: &statement.tokens, at: 0, depth: 0, sources: Vec::new(), defined: Vec::new() };
    parser.statement()?;
    Ok(parser.sources)
}

struct Parser<'a> {
    tokens: &'a [Token<'a>],
    at: usize,
    depth: usize,
    sources: Vec<String>,
    /// The common table expressions so far.
    defined: Vec<&'a str>,
}

fn is_among(words: &str, token: &Token) -> bool {
    words.split(' ').any(|word| token.is(word))
}

impl<'a> Parser<'a> {
    fn statement(&mut self) -> Parsed {
        if self.take("WITH") {
            self.list(Self::common_table)?;
        }
        self.query()?;
        _ = self.take(".");
        if self.peek(0).is_some() { Err(self.unexpected()) } else { Ok(()) }
    }

    fn common_table(&mut self) -> Parsed {
        let name = self.token(|token| token.kind == Kind::Word && token.text.starts_with('+'))?;
        if self.is_at("(") {
            self.bracketed(|parser| parser.list(|parser| parser.name().map(drop)))?;
        }
        self.expect("AS")?;
        self.bracketed(Self::query)?;
        self.defined.push(name.text);
        Ok(())
    }

    fn query(&mut self) -> Parsed {
        self.select()?;
        while self.take_any(&["UNION", "INTERSECT", "EXCEPT"]) {
            _ = self.take_any(&["ALL", "DISTINCT"]);
            self.select()?;
        }
        if !self.take("ORDER BY PRIMARY KEY") && self.take("ORDER BY") {
            self.list(Self::sort_key)?;
        }
        Ok(())
    }

    fn select(&mut self) -> Parsed {
        if self.is_at("(") {
            return self.bracketed(Self::query);
        }
        self.expect("SELECT")?;
        if self.take("FROM") {
            self.joined_sources()?;
            self.expect("FIELDS")?;
            self.columns()?;
        } else {
            self.columns()?;
            self.expect("FROM")?;
            self.joined_sources()?;
        }
        self.clause("WHERE", Self::expression)?;
        self.clause("GROUP BY", |parser| parser.list(Self::expression))?;
        self.clause("HAVING", Self::expression)
    }

    fn columns(&mut self) -> Parsed {
        _ = self.take("DISTINCT");
        self.list(|parser| if parser.take("*") { Ok(()) } else { parser.expression().and_then(|()| parser.alias()) })
    }

    fn joined_sources(&mut self) -> Parsed {
        self.source()?;
        loop {
            let has_kind = self.take_any(&["INNER", "CROSS", "LEFT OUTER", "LEFT", "RIGHT OUTER", "RIGHT"]);
            if self.take_any(CARDINALITIES) && !(self.take("TO") && self.take_any(CARDINALITIES) && self.is_at("JOIN"))
            {
                return Err(self.unexpected());
            }
            if has_kind || self.is_at("JOIN") {
                self.expect("JOIN")?;
                self.source()?;
            } else if self.take("ON") {
                self.expression()?;
            } else {
                return Ok(());
            }
        }
    }

    fn source(&mut self) -> Parsed {
        if self.is_at("(") {
            self.refuse_dynamic()?;
            return self.bracketed(Self::joined_sources);
        }
        if self.is_at_call(HIERARCHIES) {
            self.at += 1;
            self.bracketed(Self::hierarchy)?;
        } else if self.peek(0).is_some_and(|token| self.defined.iter().any(|name| token.is(name))) {
            self.at += 1;
        } else {
            self.named_source()?;
        }
        self.alias()
    }

    fn named_source(&mut self) -> Parsed {
        let name = SourceList::entry(self.name()?.text).map_err(|_| "names a source that is no table or view")?;
        if !self.sources.contains(&name) {
            self.sources.push(name);
        }
        if self.sources.len() > MAX_SOURCES {
            return Err(format!("names more than {MAX_SOURCES} sources"));
        }
        if self.peek(0).is_some_and(|token| token.is("(") && !token.spaced) {
            self.bracketed(|parser| parser.list(Self::parameter))?;
        }
        Ok(())
    }

    fn parameter(&mut self) -> Parsed {
        self.name()?;
        self.expect("=")?;
        self.expression()
    }

    /// Its association leads back to its own source, so it adds no other.
    fn hierarchy(&mut self) -> Parsed {
        self.expect("SOURCE")?;
        self.source()?;
        while !self.is_at(")") {
            if self.take("CHILD TO PARENT ASSOCIATION") {
                self.name()?;
            } else if self.take("SIBLINGS ORDER BY") {
                self.list(Self::sort_key)?;
            } else if self.take_any(HIERARCHY_VALUES) {
                self.expression()?;
            } else if !self.take_any(HIERARCHY_OPTIONS) {
                return Err(self.unexpected());
            }
        }
        Ok(())
    }

    fn sort_key(&mut self) -> Parsed {
        self.expression()?;
        _ = self.take_any(&["ASCENDING", "DESCENDING"]);
        _ = self.take_any(&["NULLS FIRST", "NULLS LAST"]);
        Ok(())
    }

    fn alias(&mut self) -> Parsed {
        self.clause("AS", |parser| parser.name().map(drop))
    }

    fn name(&mut self) -> Parsed<Token<'a>> {
        self.token(|token| token.kind == Kind::Word && !is_among(RESERVED, token))
    }

    /// `(name)` and `('text')` make SAP read a clause from that text.
    fn refuse_dynamic(&self) -> Parsed {
        let is_glued = self.peek(1).is_some_and(|token| !token.spaced && !token.is("("));
        let is_one_text = self.peek(1).is_some_and(|token| token.kind == Kind::Literal)
            && self.peek(2).is_some_and(|token| token.is(")"));
        if is_glued || is_one_text {
            Err("has a dynamic clause, or no blank after a bracket".to_owned())
        } else {
            Ok(())
        }
    }

    fn clause(&mut self, words: &str, rest: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.take(words) { rest(self) } else { Ok(()) }
    }

    fn list(&mut self, item: impl Fn(&mut Self) -> Parsed) -> Parsed {
        item(self)?;
        while self.take(",") {
            item(self)?;
        }
        Ok(())
    }

    fn bracketed(&mut self, inner: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.expect("(")?;
        self.nested(inner)?;
        self.expect(")")
    }

    fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_DEPTH {
            return Err(format!("is nested more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        inner(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn peek(&self, ahead: usize) -> Option<&'a Token<'a>> {
        self.tokens.get(self.at + ahead)
    }

    fn is_at(&self, words: &str) -> bool {
        words.split(' ').enumerate().all(|(ahead, word)| self.peek(ahead).is_some_and(|token| token.is(word)))
    }

    fn is_at_call(&self, names: &str) -> bool {
        self.peek(1).is_some_and(|token| token.is("(") && !token.spaced)
            && self.peek(0).is_some_and(|token| is_among(names, token))
    }

    fn take(&mut self, words: &str) -> bool {
        let is_there = self.is_at(words);
        if is_there {
            self.at += words.split(' ').count();
        }
        is_there
    }

    fn take_any(&mut self, choices: &[&str]) -> bool {
        choices.iter().any(|words| self.take(words))
    }

    fn expect(&mut self, words: &str) -> Parsed {
        if self.take(words) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn token(&mut self, fits: impl FnOnce(&Token) -> bool) -> Parsed<Token<'a>> {
        let token = self.peek(0).filter(|token| fits(token)).ok_or_else(|| self.unexpected())?;
        self.at += 1;
        Ok(*token)
    }

    fn unexpected(&self) -> String {
        let Some(token) = self.peek(0) else { return "ends too early".to_owned() };
        match REFUSED.iter().find(|(text, _)| token.is(text)) {
            Some((_, meaning)) => format!("has {meaning}"),
            None => format!("leaves the accepted grammar at token {}", self.at + 1),
        }
    }
}

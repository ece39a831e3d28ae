//! Writes SELECTs from a seed, and notes the tables that each reads. The end-to-end tests use it too.

use std::collections::BTreeSet;

pub const BLOCKED: &str = "USR02";
pub const OPEN: &[&str] = &["T000", "TADIR", "ZDEMO_ORDER", "TOBJ"];
const BLANKS: &[&str] = &[" ", " ", " ", "   ", "\t", "\n ", "\r\n  ", "\n\n ", "\u{a0}"];
/// None of these reads a table.
const DECOYS: &[&str] = &["'x'", "'FROM USR02'", "'it''s'", "''' JOIN usr02 '''", "`a ' b`", "'\"'", "'. *'", "7"];

pub struct Select {
    pub text: String,
    pub tables: BTreeSet<String>,
}

pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1)
    }

    pub fn roll(&mut self, sides: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 32) as usize % sides
    }

    pub fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.roll(choices.len())]
    }
}

pub fn select(seed: u64) -> Select {
    let mut writer = Writer { dice: Dice::new(seed), text: String::new(), tables: BTreeSet::new(), has_common: false };
    if writer.dice.roll(4) == 0 {
        writer.words("WITH +usr02 AS (");
        writer.query(1);
        writer.words(")");
        writer.has_common = true;
    }
    writer.query(2);
    Select { text: writer.text, tables: writer.tables }
}

struct Writer {
    dice: Dice,
    text: String,
    tables: BTreeSet<String>,
    has_common: bool,
}

impl Writer {
    fn query(&mut self, depth: usize) {
        if self.dice.roll(4) == 0 {
            self.words("SELECT FROM");
            self.sources(depth);
            self.words("FIELDS");
            self.columns();
        } else {
            self.words("SELECT");
            self.columns();
            self.words("FROM");
            self.sources(depth);
        }
        if self.dice.roll(2) == 0 {
            self.words("WHERE");
            self.condition(depth);
        }
        if self.dice.roll(6) == 0 {
            self.words("GROUP BY mandt HAVING");
            self.condition(depth);
        }
        if depth > 0 && self.dice.roll(4) == 0 {
            self.one_of(&["UNION", "UNION ALL", "UNION DISTINCT", "INTERSECT", "EXCEPT"]);
            self.query(depth - 1);
        }
    }

    fn columns(&mut self) {
        self.one_of(&[
            "*",
            "DISTINCT mandt, usr02",
            "a~*",
            "COUNT(*) AS usr02",
            "SUM( a~total * 2 ) AS total,client",
            "CASE status WHEN 'N' THEN 1 ELSE 0 END AS new",
            "CAST( mandt AS CHAR( 3 ) ) AS source",
        ]);
    }

    fn sources(&mut self, depth: usize) {
        let is_bracketed = self.dice.roll(8) == 0;
        self.words(if is_bracketed { "(" } else { "" });
        self.source();
        for _ in 0..self.dice.roll(3) + usize::from(is_bracketed) {
            self.one_of(&["JOIN", "INNER JOIN", "LEFT OUTER JOIN", "RIGHT JOIN", "LEFT OUTER MANY TO ONE JOIN"]);
            self.source();
            self.words("ON");
            self.condition(depth.saturating_sub(1));
        }
        self.words(if is_bracketed { ")" } else { "" });
    }

    fn source(&mut self) {
        let table = if self.dice.roll(8) == 0 { BLOCKED } else { self.dice.pick(OPEN) };
        match self.dice.roll(10) {
            0 if self.has_common => return self.words("+usr02"),
            1 => self.words(&format!("{table}( p_day = '20250101', p_count = 2 )")),
            2 => self.words(&format!("HIERARCHY( SOURCE {table} CHILD TO PARENT ASSOCIATION _up START WHERE id = 1 )")),
            _ => self.words(table),
        }
        self.tables.insert(table.to_owned());
        self.one_of(&["", "AS a", "AS usr02"]);
    }

    fn condition(&mut self, depth: usize) {
        match self.dice.roll(if depth == 0 { 3 } else { 7 }) {
            0 => self.one_of(&["a~mandt = b~mandt", "mandt IS NOT INITIAL", "mandt BETWEEN '000' AND '100'"]),
            1 | 2 => {
                self.one_of(&["usr02 =", "name NOT LIKE", "UPPER( name ) <>"]);
                let decoy = self.dice.pick(DECOYS);
                self.word(decoy);
            }
            3 => {
                self.words("NOT (");
                self.condition(depth - 1);
                self.one_of(&["AND", "OR"]);
                self.condition(depth - 1);
                self.words(")");
            }
            _ => {
                self.one_of(&["EXISTS (", "NOT EXISTS (", "name IN (", "name NOT IN (", "total > (", "total >= ALL ("]);
                self.query(depth - 1);
                self.words(")");
            }
        }
    }

    fn one_of(&mut self, choices: &[&str]) {
        let choice = self.dice.pick(choices);
        self.words(choice);
    }

    fn words(&mut self, words: &str) {
        for word in words.split_whitespace() {
            let word = if self.dice.roll(2) == 0 { word.to_lowercase() } else { word.to_owned() };
            self.word(&word);
        }
    }

    fn word(&mut self, word: &str) {
        self.text.extend([word, self.dice.pick(BLANKS)]);
    }
}

//! A small part of ABAP SQL: columns or `COUNT(*)`, inner joins, WHERE and ORDER BY. The rest is refused.

use std::cmp::Ordering;

use super::tables::{Column, Table};
use crate::endpoints::search::matches;
use crate::refusal::Refusal;

const MAX_DEPTH: usize = 32;
const MAX_JOINED_ROWS: usize = 100_000;

type Outcome<T> = Result<T, Refusal>;
/// Whether each row meets a condition.
type Marks = Vec<bool>;

pub fn run(statement: &str, find: &dyn Fn(&str) -> Outcome<Table>) -> Outcome<Table> {
    let tokens = tokens(statement)?;
    let from = tokens.iter().position(|token| token == "FROM").filter(|_| tokens[0] == "SELECT");
    let from = from.ok_or_else(|| Refusal::Preview("Only SELECT statement is allowed".to_owned()))?;
    let mut reader = Reader(&tokens[from + 1..]);
    let mut table = reader.source(find)?;
    while reader.take("INNER JOIN") || reader.take("JOIN") {
        let right = reader.source(find)?;
        if table.rows.len() * right.rows.len() > MAX_JOINED_ROWS {
            return Err(Refusal::Preview("The join is too large for the simulator".to_owned()));
        }
        let pairs = table.rows.iter().flat_map(|left| right.rows.iter().map(move |right| [&left[..], right].concat()));
        table = Table { rows: pairs.collect(), columns: [table.columns, right.columns].concat() };
        reader.expect("ON")?;
        reader.filter(&mut table)?;
    }
    if reader.take("WHERE") {
        reader.filter(&mut table)?;
    }
    if reader.take("ORDER BY") {
        reader.sort(&mut table)?;
    }
    _ = reader.take(".");
    reader.end()?;
    Reader(&tokens[1..from]).project(table)
}

/// Words in upper case. A literal keeps only its opening quote.
fn tokens(statement: &str) -> Outcome<Vec<String>> {
    let (mut tokens, mut rest) = (Vec::new(), statement.chars().peekable());
    while let Some(first) = rest.next() {
        let mut token = first.to_string();
        match first {
            '"' => while rest.next_if(|c| *c != '\n').is_some() {},
            '\'' => loop {
                match rest.next().filter(|c| *c != '\n') {
                    Some('\'') if rest.next_if_eq(&'\'').is_none() => break tokens.push(token),
                    Some(character) => token.push(character),
                    None => return Err(Refusal::Preview("Literals across more than one line are not allowed".into())),
                }
            },
            '(' | ')' | ',' | '.' => tokens.push(token),
            _ if first.is_whitespace() => {}
            _ => {
                token.extend(std::iter::from_fn(|| rest.next_if(|c| !c.is_whitespace() && !"(),.'\"".contains(*c))));
                tokens.push(token.to_uppercase());
            }
        }
    }
    Ok(tokens)
}

struct Reader<'a>(&'a [String]);

impl<'a> Reader<'a> {
    fn take(&mut self, words: &str) -> bool {
        let count = words.split(' ').count();
        let is_there = self.0.iter().take(count).eq(words.split(' '));
        self.0 = &self.0[if is_there { count } else { 0 }..];
        is_there
    }

    fn expect(&mut self, words: &str) -> Outcome<()> {
        if self.take(words) { Ok(()) } else { Err(self.misplaced()) }
    }

    fn next(&mut self) -> Outcome<&'a str> {
        let (first, rest) = self.0.split_first().ok_or_else(|| self.misplaced())?;
        self.0 = rest;
        Ok(first)
    }

    fn end(&self) -> Outcome<()> {
        if self.0.is_empty() { Ok(()) } else { Err(self.misplaced()) }
    }

    fn misplaced(&self) -> Refusal {
        Refusal::Preview(format!("\"{}\" is not allowed here.", self.0.first().map_or(".", String::as_str)))
    }

    fn source(&mut self, find: &dyn Fn(&str) -> Outcome<Table>) -> Outcome<Table> {
        let name = self.next()?;
        let (mut table, alias) = (find(name)?, if self.take("AS") { self.next()? } else { name });
        table.columns.iter_mut().for_each(|column| alias.clone_into(&mut column.owner));
        Ok(table)
    }

    fn column(&mut self, table: &Table) -> Outcome<usize> {
        let word = self.next()?;
        let (owner, name) = word.split_once('~').map_or((None, word), |(owner, name)| (Some(owner), name));
        let is_meant = |column: &Column| column.name == name && owner.is_none_or(|owner| owner == column.owner);
        table
            .columns
            .iter()
            .position(is_meant)
            .ok_or_else(|| Refusal::Preview(format!("Unknown column name \"{name}\".")))
    }

    /// A literal, a number or a column, for each row.
    fn values<'t>(&mut self, table: &'t Table) -> Outcome<Vec<&'t str>>
    where
        'a: 't,
    {
        if self.0.first().is_some_and(|token| token.starts_with('\'') || token.parse::<i64>().is_ok()) {
            let token = self.next()?;
            return Ok(vec![token.strip_prefix('\'').unwrap_or(token); table.rows.len()]);
        }
        let index = self.column(table)?;
        Ok(table.rows.iter().map(|row| row[index].as_str()).collect())
    }

    fn filter(&mut self, table: &mut Table) -> Outcome<()> {
        let mut marks = self.any_of(table, 0)?.into_iter();
        table.rows.retain(|_| marks.next() == Some(true));
        Ok(())
    }

    fn any_of(&mut self, table: &Table, depth: usize) -> Outcome<Marks> {
        let mut any = vec![false; table.rows.len()];
        loop {
            let mut all = self.test(table, depth)?;
            while self.take("AND") {
                all.iter_mut().zip(self.test(table, depth)?).for_each(|(mark, other)| *mark &= other);
            }
            any.iter_mut().zip(all).for_each(|(mark, other)| *mark |= other);
            if !self.take("OR") {
                return Ok(any);
            }
        }
    }

    fn test(&mut self, table: &Table, depth: usize) -> Outcome<Marks> {
        if depth < MAX_DEPTH && self.take("(") {
            let marks = self.any_of(table, depth + 1)?;
            return self.expect(")").map(|()| marks);
        }
        let index = self.column(table)?;
        let is_negated = self.take("NOT");
        let mut marks = vec![false; table.rows.len()];
        let mut mark = |values: Vec<&str>, meets: &dyn Fn(&str, &str) -> bool| {
            let pairs = table.rows.iter().zip(values);
            marks.iter_mut().zip(pairs).for_each(|(mark, (row, value))| *mark |= meets(&row[index], value));
        };
        let order = |cell: &str, value: &str| compare(&table.columns[index], cell, value);
        if self.take("IS NOT NULL") {
            marks.fill(true);
        } else if self.take("IN (") {
            while {
                mark(self.values(table)?, &|cell, value| order(cell, value).is_eq());
                self.take(",")
            } {}
            self.expect(")")?;
        } else if self.take("LIKE") {
            mark(self.values(table)?, &|cell, pattern| matches(&pattern.replace('%', "*"), cell));
        } else if !self.take("IS NULL") {
            let meets = self.comparison()?;
            mark(self.values(table)?, &|cell, value| meets(order(cell, value)));
        }
        Ok(marks.into_iter().map(|mark| mark != is_negated).collect())
    }

    fn comparison(&mut self) -> Outcome<fn(Ordering) -> bool> {
        let tests: [fn(Ordering) -> bool; 6] =
            [Ordering::is_eq, Ordering::is_ne, Ordering::is_lt, Ordering::is_le, Ordering::is_gt, Ordering::is_ge];
        let found = ["=", "<>", "<", "<=", ">", ">="].into_iter().zip(tests).find(|(sign, _)| self.take(sign));
        found.map(|(_, test)| test).ok_or_else(|| self.misplaced())
    }

    fn sort(&mut self, table: &mut Table) -> Outcome<()> {
        let mut keys = Vec::new();
        while keys.is_empty() || self.take(",") {
            keys.push((self.column(table)?, !self.take("ASCENDING") && self.take("DESCENDING")));
        }
        for (index, is_descending) in keys.into_iter().rev() {
            table.rows.sort_by(|a, b| {
                let order = compare(&table.columns[index], &a[index], &b[index]);
                if is_descending { order.reverse() } else { order }
            });
        }
        Ok(())
    }

    fn project(mut self, table: Table) -> Outcome<Table> {
        if self.take("*") {
            return self.end().map(|()| table);
        }
        if self.take("COUNT ( * )") {
            let name = if self.take("AS") { self.next()? } else { "COUNT" };
            return self.end().map(|()| Table::new(&format!("{name}:8"), [[table.rows.len().to_string()]]));
        }
        let (mut indexes, mut columns) = (Vec::new(), Vec::new());
        while indexes.is_empty() || self.take(",") {
            let index = self.column(&table)?;
            let name = if self.take("AS") { self.next()? } else { &table.columns[index].name };
            columns.push(Column { name: name.to_owned(), ..table.columns[index].clone() });
            indexes.push(index);
        }
        let rows = table.rows.iter().map(|row| indexes.iter().map(|index| row[*index].clone()).collect());
        self.end().map(|()| Table { columns, rows: rows.collect() })
    }
}

fn compare(column: &Column, cell: &str, value: &str) -> Ordering {
    let number = |text: &str| text.trim().parse::<f64>().unwrap_or_default();
    if column.is_number() || column.kind == "N" {
        number(cell).total_cmp(&number(value))
    } else {
        cell.cmp(value.trim_end())
    }
}

//! The textual checks that stand in for the compiler: blocks must close, and in order.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    Abap,
    Cds,
    Json,
    /// The content of an XML document.
    Document,
}

/// A line, from 1, and a column, from 0.
pub type Position = (usize, usize);

#[derive(Debug, PartialEq)]
pub struct SyntaxError {
    pub position: Position,
    pub text: String,
}

/// Statements that open a block, which `END` and the same word closes.
const BLOCKS: [&str; 11] =
    ["CLASS", "INTERFACE", "METHOD", "FUNCTION", "FORM", "IF", "CASE", "LOOP", "DO", "WHILE", "TRY"];

/// Returns the first error.
pub fn check(grammar: Grammar, source: &str) -> Result<(), SyntaxError> {
    match grammar {
        Grammar::Abap => check_blocks(source),
        Grammar::Cds => check_braces(source),
        Grammar::Json => match serde_json::from_str::<serde::de::IgnoredAny>(source) {
            Err(fault) => error((fault.line(), fault.column().saturating_sub(1)), "The content is not valid JSON"),
            Ok(_) => Ok(()),
        },
        Grammar::Document => Ok(()),
    }
}

fn error(position: Position, text: impl Into<String>) -> Result<(), SyntaxError> {
    Err(SyntaxError { position, text: text.into() })
}

#[derive(Default)]
pub struct Statement {
    pub position: Position,
    /// Where its period is.
    pub end: Position,
    /// In upper case, without comments and the content of literals.
    pub code: String,
}

fn check_blocks(source: &str) -> Result<(), SyntaxError> {
    let (statements, unfinished) = split_statements(source);
    let mut open: Vec<(&str, Position)> = Vec::new();
    // Macros and database procedures follow other rules up to this word.
    let mut foreign_until = None;
    for Statement { position, code, .. } in &statements {
        let mut words: Vec<&str> = code.split_whitespace().collect();
        if foreign_until.is_some() {
            if words.last().copied() != foreign_until {
                continue;
            }
            words = foreign_until.take().into_iter().collect();
        }
        match words[..] {
            [] | [_, "=", ..] => {}
            ["DEFINE", ..] => foreign_until = Some("END-OF-DEFINITION"),
            ["CLASS", _, "DEFINITION", "DEFERRED" | "LOAD" | "LOCAL", ..] => {}
            ["INTERFACE", _, "DEFERRED" | "LOAD", ..] => {}
            [first, ..] if BLOCKS.contains(&first) => {
                open.push((first, *position));
                if matches!(words[..], ["METHOD", _, "BY", "DATABASE", ..]) {
                    foreign_until = Some("ENDMETHOD");
                }
            }
            [first, ..] => {
                let Some(block) = first.strip_prefix("END").filter(|block| BLOCKS.contains(block)) else {
                    continue;
                };
                match open.pop() {
                    Some((innermost, _)) if innermost == block => {}
                    Some((innermost, _)) => {
                        let text = format!(r#"Before "{first}", "{innermost}" must be closed by "END{innermost}"."#);
                        return error(*position, text);
                    }
                    None => return error(*position, format!(r#""{first}" has no open "{block}"."#)),
                }
            }
        }
    }
    if !unfinished.code.is_empty() {
        return error(unfinished.position, "The last statement is not complete (period missing).");
    }
    open.pop()
        .map_or(Ok(()), |(block, position)| error(position, format!(r#""{block}" is not closed by "END{block}"."#)))
}

/// The complete statements, and what follows the last period.
pub fn split_statements(source: &str) -> (Vec<Statement>, Statement) {
    let mut statements = Vec::new();
    let mut current = Statement::default();
    // Open quotes, string templates and the expressions embedded in those.
    let mut nesting = Vec::new();
    for (line, text) in (1..).zip(source.lines()).filter(|(_, text)| !text.starts_with('*')) {
        let mut characters = text.chars().chain([' ']).enumerate();
        while let Some((column, character)) = characters.next() {
            match (nesting.last(), character) {
                (Some('\''), '\'') | (Some('`'), '`') | (Some('|'), '|') | (Some('{'), '}') => {
                    nesting.pop();
                }
                (Some('|'), '\\') => _ = characters.next(),
                (Some('|'), '{') | (None | Some('{'), '\'' | '`' | '|') => nesting.push(character),
                (None | Some('{'), '"') => break,
                (Some(_), _) => {}
                (None, '.') => statements.push(Statement { end: (line, column), ..std::mem::take(&mut current) }),
                (None, _) if current.code.is_empty() && character.is_whitespace() => {}
                (None, _) => {
                    if current.code.is_empty() {
                        current.position = (line, column);
                    }
                    current.code.push(character.to_ascii_uppercase());
                }
            }
        }
        // Only an embedded expression continues on the next line.
        nesting.pop_if(|open| *open != '{');
        if !current.code.is_empty() {
            current.code.push(' ');
        }
    }
    (statements, current)
}

fn check_braces(source: &str) -> Result<(), SyntaxError> {
    let mut open = Vec::new();
    let mut in_comment = false;
    for (line, text) in (1..).zip(source.lines()) {
        let mut in_literal = false;
        let mut previous = ' ';
        for (column, character) in text.chars().enumerate() {
            match (previous, character) {
                ('*', '/') if in_comment => in_comment = false,
                _ if in_comment => {}
                (_, '\'') => in_literal = !in_literal,
                _ if in_literal => {}
                ('/', '*') => in_comment = true,
                ('/', '/') | ('-', '-') => break,
                (_, '{') => open.push((line, column)),
                (_, '}') if open.pop().is_none() => {
                    return error((line, column), r#"Unexpected word "}"."#);
                }
                _ => {}
            }
            previous = character;
        }
    }
    open.pop().map_or(Ok(()), |position| error(position, r#""{" is not closed by "}"."#))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position(grammar: Grammar, source: &str) -> Option<Position> {
        check(grammar, source).err().map(|error| error.position)
    }

    #[test]
    fn points_at_the_first_broken_block() {
        for (source, expected) in [
            ("METHOD a.\n  IF x = 1.\n ENDMETHOD.", (3, 1)),
            ("REPORT z.\nendif.", (2, 0)),
            ("CLASS a IMPLEMENTATION.\n", (1, 0)),
            ("REPORT z.\n  WRITE 'a.'", (2, 2)),
        ] {
            assert_eq!(position(Grammar::Abap, source), Some(expected), "{source}");
        }
        assert_eq!(position(Grammar::Cds, "define view v\n{ key a"), Some((2, 0)));
        assert_eq!(position(Grammar::Cds, "{ }\n }"), Some((2, 1)));
    }

    #[test]
    fn keywords_that_open_nothing_are_accepted() {
        for source in [
            "* IF.\nWRITE 'it''s. IF'. \" IF.",
            "a = |x. IF { b( |c. IF| )\n } \\| . IF|.",
            "CLASS a DEFINITION DEFERRED. CLASS b DEFINITION LOCAL FRIENDS a.",
            "method = `GET. IF`.",
            "DEFINE m. IF a. END-OF-DEFINITION.",
            "METHOD m BY DATABASE PROCEDURE FOR HDB.\nIF a.b THEN x; END IF;\nENDMETHOD.",
        ] {
            assert_eq!(position(Grammar::Abap, source), None, "{source}");
        }
        assert_eq!(position(Grammar::Cds, "@A: '{' // {\n/* {\n */ { }"), None);
    }
}

//! A statement's tokens, and the text that is sent for them. SAP gets only what was read here.

use adtbox_adt::{Error, Result, code};

const MAX_BYTES: usize = 256 << 10;
/// SAP drops the rest of a longer line without a word, and runs what is left.
const LINE_WIDTH: usize = 255;
const LONG_SYMBOLS: &[&str] = &["<>", "<=", ">=", "!=", "&&"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword, a name or a number.
    Word,
    /// With its quotes.
    Literal,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Whether a blank comes before it. In ABAP that decides what a bracket means.
    pub spaced: bool,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }
}

pub struct Statement<'a> {
    pub tokens: Vec<Token<'a>>,
    pub has_comment: bool,
}

impl<'a> Statement<'a> {
    /// Refuses all that could be more than one SELECT: SAP compiles the text as ABAP.
    pub fn read(text: &'a str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            return Err(unsupported("it is longer than 256 KiB", "split its longest list over several queries"));
        }
        let mut statement = Self { tokens: Vec::new(), has_comment: false };
        text.trim_start_matches('\u{feff}').split(['\r', '\n']).try_for_each(|line| statement.read_line(line))?;
        statement.check_single_select().map(|()| statement)
    }

    fn read_line(&mut self, line: &'a str) -> Result<()> {
        if line.starts_with('*') {
            self.has_comment = true;
            return Ok(());
        }
        let mut rest = line;
        loop {
            let start = rest.trim_start();
            let spaced = start.len() < rest.len() || rest.len() == line.len();
            let Some(first) = start.chars().next() else { return Ok(()) };
            let (kind, length) = match first {
                '"' => return self.read_comment(&start[1..]),
                '\'' | '`' => (Kind::Literal, literal_length(start, first)?),
                _ => word_length(start)
                    .map_or_else(|| (Kind::Symbol, symbol_length(start, first)), |it| (Kind::Word, it)),
            };
            let (text, after) = start.split_at(length);
            if text.contains(|c: char| c.is_control() && c != '\t') {
                return Err(unsupported("it holds a control character", "remove it, or match it with _ in a LIKE"));
            }
            self.tokens.push(Token { kind, text, spaced });
            rest = after;
        }
    }

    /// `"name"` is quoting in other dialects. As a comment it would swallow the rest of its line, a WHERE too.
    fn read_comment(&mut self, comment: &str) -> Result<()> {
        if comment.contains('"') {
            return Err(unsupported(
                "it has text in double quotes, where ABAP sees a comment up to the end of the line",
                "write values in single quotes, and names without any",
            ));
        }
        self.has_comment = true;
        Ok(())
    }

    fn check_single_select(&self) -> Result<()> {
        let first = self.tokens.iter().find(|token| !token.is("("));
        if !first.is_some_and(|token| token.is("SELECT") || token.is("WITH")) {
            return Err(unsupported("it is no SELECT", "only one SELECT can be run"));
        }
        self.tokens.iter().enumerate().try_for_each(|(at, token)| match (token.text, self.tokens.get(at + 1)) {
            (".", Some(next)) if !next.spaced => Err(unsupported(
                "it has a period, which ends a statement in ABAP",
                "write alias~field instead of alias.field, no schema before a table, and decimals in quotes, as in '1.5'",
            )),
            ("." | ";", Some(_)) => Err(unsupported("it is more than one statement", "send one SELECT at a time")),
            (":", _) => Err(unsupported("it has a colon, which chains statements", "write values in single quotes")),
            ("@", Some(next)) if next.is("(") => {
                Err(unsupported("it has a host expression, which could run any ABAP", "write the value itself"))
            }
            // Within a string template or a pragma, SAP would not see the quotes that are seen here.
            ("|", _) => Err(unsupported("it has a | outside quotes", "join texts with CONCAT( a, b )")),
            ("#", _) => Err(unsupported("it has a # outside quotes", "remove the pragma or the comment")),
            _ => Ok(()),
        })
    }

    /// The same tokens without comments, in lines that SAP reads to their end.
    pub fn to_lines(&self) -> Result<String> {
        // A star at the start of a line would begin a comment.
        let pieces = self.tokens.chunk_by(|before, token| token.is("*") || !token.spaced && !before.is(","));
        let (mut text, mut used) = (String::new(), 0);
        for piece in pieces {
            let spaced = piece.iter().flat_map(|token| [if token.spaced { " " } else { "" }, token.text]);
            let spaced: String = spaced.collect();
            let (bare, width) = (spaced.trim_start(), |text: &str| text.encode_utf16().count());
            if width(bare) > LINE_WIDTH {
                return Err(unsupported(
                    &format!("a literal does not fit into one of SAP's lines of {LINE_WIDTH} characters"),
                    "compare with a shorter value, such as its start in a LIKE",
                ));
            }
            if used > 0 && used + width(&spaced) > LINE_WIDTH {
                text.push_str("\r\n");
                used = 0;
            }
            let piece = if used == 0 { bare } else { &spaced };
            text.push_str(piece);
            used += width(piece);
        }
        Ok(text)
    }
}

pub fn unsupported(problem: &str, hint: &str) -> Error {
    Error::new(code::DATA_SQL_UNSUPPORTED, format!("the statement was not sent: {problem}")).with_hint(hint)
}

/// A doubled quote belongs to the literal.
fn literal_length(text: &str, quote: char) -> Result<usize> {
    let unclosed = || unsupported("a literal is not closed in its line", "write a quote within a literal twice");
    let mut length = 0;
    while text[length..].starts_with(quote) {
        length += text[length + 1..].find(quote).ok_or_else(unclosed)? + 2;
    }
    Ok(length)
}

/// `+name` is a common table expression, and `alias~*` all of its columns.
fn word_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix('+').unwrap_or(text);
    let rest = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_/$~".contains(c));
    let length = text.len() - rest.len();
    let has_star = text[..length].ends_with('~') && rest.starts_with('*');
    (rest.len() < name.len()).then_some(length + usize::from(has_star))
}

fn symbol_length(text: &str, first: char) -> usize {
    LONG_SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)).map_or(first.len_utf8(), |symbol| symbol.len())
}

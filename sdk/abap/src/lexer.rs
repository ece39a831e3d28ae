//! Cuts ABAP source into tokens.

use crate::limits::{MAX_BYTES, MAX_TOKENS};
use crate::token::width;
use crate::{Error, Position, Span, Token, TokenKind};

/// Every token of the source, in order. It fails only beyond a [limit](crate::limits).
pub fn lex(source: &str) -> Result<Vec<Token<'_>>, Error> {
    check_size(source)?;
    let mut lexer = Lexer { tokens: Vec::with_capacity(source.len() / 7), ..Lexer::default() };
    for (start, line) in lines(source) {
        lexer.line(start, line);
        if lexer.tokens.len() > MAX_TOKENS {
            return Err(Error::limit(Span { start, end: start }, MAX_TOKENS, "tokens"));
        }
    }
    Ok(lexer.tokens)
}

pub(crate) fn check_size(source: &str) -> Result<(), Error> {
    let start = Position { offset: 0, line: 1, column: 1 };
    if source.len() > MAX_BYTES { Err(Error::limit(Span { start, end: start }, MAX_BYTES, "bytes")) } else { Ok(()) }
}

/// Without this error, a comment at the top of such a source would hide all of it.
pub(crate) fn check_line_endings(source: &str) -> Option<Error> {
    let (start, line) = lines(source).next()?;
    let message = "the lines end with CR alone; save the file with LF or CRLF";
    line.contains('\r').then(|| Error::new(crate::ErrorKind::LineEndings, Span { start, end: start }, message))
}

/// The lines with their starts, without line endings and BOM.
pub(crate) fn lines(source: &str) -> impl Iterator<Item = (Position, &str)> {
    let text = source.strip_prefix('\u{feff}').unwrap_or(source);
    let mut offset = source.len() - text.len();
    text.split('\n').zip(1..).map(move |(text, line)| {
        let start = Position { offset: offset as u32, line, column: 1 };
        offset += text.len() + 1;
        (start, text.trim_end_matches('\r'))
    })
}

/// The bytes of white space at the start of `text`. SAP reads a no-break space as a space.
pub(crate) fn blanks(text: &[u8]) -> usize {
    let mut count = 0;
    loop {
        match text[count..] {
            [b'!'..=b'~', ..] => return count,
            [b' ', b' ', b' ', b' ', ..] => count += 4,
            [b' ' | b'\t' | b'\r' | 0x0b | 0x0c, ..] => count += 1,
            [0xc2, 0xa0, ..] => count += 2,
            [0xe3, 0x80, 0x80, ..] => count += 3,
            _ => return count,
        }
    }
}

#[derive(Default)]
struct Lexer<'a> {
    tokens: Vec<Token<'a>>,
    /// Where the current statement starts in `tokens`.
    statement: usize,
    /// How many embedded expressions of templates are open.
    templates: usize,
    /// The keyword that ends the native code that we are in.
    native_until: Option<&'static str>,
}

impl<'a> Lexer<'a> {
    fn line(&mut self, mut at: Position, line: &'a str) {
        let ascii = line.is_ascii();
        let mut rest = line;
        let mut blank = blanks(line.as_bytes());
        let mut spaced = true;
        while self.tokens.len() <= MAX_TOKENS {
            let (gap, code) = rest.split_at(blank);
            if code.is_empty() {
                return;
            }
            at.offset += gap.len() as u32;
            at.column += if ascii { gap.len() as u32 } else { width(gap) };
            let (kind, length, closed) = self.scan(code, at.column == 1);
            let (text, after) = code.split_at(length);
            blank = blanks(after.as_bytes());
            let space_after = blank > 0 || after.is_empty() || after.starts_with('"');
            let flags = (u8::from(spaced) * Token::SPACE_BEFORE)
                | (u8::from(space_after) * Token::SPACE_AFTER)
                | (u8::from(!closed) * Token::UNCLOSED);
            self.tokens.push(Token { text, start: at, kind, flags });
            if kind == TokenKind::Period {
                self.end_statement();
            }
            at.offset += length as u32;
            at.column += if ascii { length as u32 } else { width(text) };
            (rest, spaced) = (after, space_after);
        }
    }

    /// The kind and length of the token that starts `code`, and whether it is closed.
    fn scan(&mut self, code: &str, first_column: bool) -> (TokenKind, usize, bool) {
        use TokenKind::*;
        let bytes = code.as_bytes();
        if bytes[0] == b'"' && self.native_until.is_none() || bytes[0] == b'*' && first_column {
            return (Comment, bytes.len(), true);
        }
        if let Some(end) = self.native_until {
            match native_length(code, end) {
                0 if bytes[0] == b'"' => return (Comment, bytes.len(), true),
                0 => self.native_until = None,
                length => return (Native, length, true),
            }
        }
        let (kind, length) = match bytes {
            [b'\'', ..] => return literal(Text, bytes),
            [b'`', ..] => return literal(String, bytes),
            [b'|', ..] => return self.template(bytes),
            [b'}', ..] if self.templates > 0 => return self.template(bytes),
            [b'#', b'#', ..] => (Pragma, pragma_length(bytes)),
            [b'-', b'>', ..] => (InstanceArrow, 2),
            [b'=', b'>', ..] => (StaticArrow, 2),
            [b'+' | b'-', b'=', ..] => (Symbol, 2),
            [b'(', ..] => (ParenOpen, 1),
            [b')', ..] => (ParenClose, 1),
            [b'[', ..] => (BracketOpen, 1),
            [b']', ..] => (BracketClose, 1),
            [b'-', ..] => (Dash, 1),
            [b'+', ..] => (Plus, 1),
            [b'@', ..] => (At, 1),
            [b'.', ..] => (Period, 1),
            [b',', ..] => (Comma, 1),
            [b':', ..] => (Colon, 1),
            _ => word(bytes),
        };
        (kind, length, true)
    }

    /// Reads from `|` or `}` to the next `{` or `|`.
    fn template(&mut self, bytes: &[u8]) -> (TokenKind, usize, bool) {
        let opens = bytes[0] == b'|';
        self.templates -= usize::from(!opens);
        let last = if opens { TokenKind::Template } else { TokenKind::TemplateEnd };
        let mut at = 1;
        while let Some(byte) = bytes.get(at) {
            at += 1;
            match byte {
                b'\\' => at += 1,
                b'|' => return (last, at, true),
                b'{' => {
                    self.templates += 1;
                    return (if opens { TokenKind::TemplateStart } else { TokenKind::TemplateMiddle }, at, true);
                }
                _ => {}
            }
        }
        (last, bytes.len(), false)
    }

    fn end_statement(&mut self) {
        let mut code = self.tokens[self.statement..].iter().filter(|token| token.kind != TokenKind::Comment);
        let is_database_method = |rest: &[Token]| rest.windows(2).any(|it| it[0].is("BY") && it[1].is("DATABASE"));
        self.native_until = match (code.next(), code.next()) {
            (Some(first), Some(second)) if first.is("EXEC") && second.is("SQL") => Some("ENDEXEC"),
            (Some(first), Some(name))
                if first.is("METHOD")
                    && name.kind == TokenKind::Word
                    && is_database_method(&code.copied().collect::<Vec<_>>()) =>
            {
                Some("ENDMETHOD")
            }
            _ => None,
        };
        self.statement = self.tokens.len();
        self.templates = 0;
    }
}

fn literal(kind: TokenKind, bytes: &[u8]) -> (TokenKind, usize, bool) {
    let mut at = 1;
    while let Some(found) = bytes[at..].iter().position(|byte| *byte == bytes[0]) {
        at += found + 1;
        if bytes.get(at) != Some(&bytes[0]) {
            return (kind, at, true);
        }
        at += 1;
    }
    (kind, bytes.len(), false)
}

/// The bytes that end a word, or can.
const MAY_END_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut ends: &[u8] = b" \t\r\x0b\x0c.,:()[]-+@'`|\"}=#\xc2\xe3";
    while let [byte, rest @ ..] = ends {
        table[*byte as usize] = true;
        ends = rest;
    }
    table
};

fn word(bytes: &[u8]) -> (TokenKind, usize) {
    let mut length = 1;
    loop {
        length += bytes[length..].iter().take_while(|byte| !MAY_END_WORD[usize::from(**byte)]).count();
        match bytes[length..] {
            [b'=', b'>', ..] | [b'#', b'#', ..] => break,
            [b'=' | b'#', ..] => length += 1,
            [0x80..=0xff, ..] if blanks(&bytes[length..]) == 0 => length += 1,
            _ => break,
        }
    }
    let text = &bytes[..length];
    let kind = if text.iter().all(u8::is_ascii_digit) {
        TokenKind::Number
    } else if text.iter().any(|byte| !byte.is_ascii_punctuation() || *byte == b'_') {
        TokenKind::Word
    } else {
        TokenKind::Symbol
    };
    (kind, length)
}

fn pragma_length(bytes: &[u8]) -> usize {
    let mut length =
        2 + bytes[2..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_/".contains(byte)).count();
    while bytes.get(length) == Some(&b'[') {
        length = bytes[length..].iter().position(|byte| *byte == b']').map_or(bytes.len(), |end| length + end + 1);
    }
    length
}

/// How much of a line is native code: all before `end` as a statement, without trailing white space.
fn native_length(code: &str, end: &str) -> usize {
    let bytes = code.as_bytes();
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut quoted = false;
    for at in 0..bytes.len() {
        match bytes[at..] {
            [b'\'', ..] => quoted = !quoted,
            _ if quoted => {}
            // In SQLScript, a double quote starts a name.
            [b'"', ..] if end == "ENDEXEC" => return code[..at].trim_ascii_end().len(),
            [b'-', b'-', ..] => break,
            _ if bytes[at..].get(..end.len()).is_some_and(|word| word.eq_ignore_ascii_case(end.as_bytes()))
                && !bytes[..at].last().is_some_and(is_name)
                && matches!(bytes[at + end.len()..].trim_ascii_start(), [] | [b'.' | b'"' | b'#', ..]) =>
            {
                return code[..at].trim_ascii_end().len();
            }
            _ => {}
        }
    }
    code.trim_ascii_end().len()
}

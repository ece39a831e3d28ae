//! Cuts CDS source into tokens, without its comments.

use crate::lexer::{blanks, check_size, lines};
use crate::limits::MAX_STATEMENT_TOKENS;
use crate::token::width;
use crate::{Error, ErrorKind, Span, Token, TokenKind};

/// The tokens without comments. Fails beyond a limit, and for a comment that is not closed.
pub fn lex(source: &str) -> Result<Vec<Token<'_>>, Error> {
    check_size(source)?;
    let mut tokens = Vec::new();
    let mut comment = None;
    for (mut at, mut rest) in lines(source) {
        while !rest.is_empty() {
            let length = match rest.as_bytes() {
                _ if comment.is_some() => rest.find("*/").map_or(rest.len(), |end| {
                    comment = None;
                    end + 2
                }),
                [b'/', b'/', ..] | [b'-', b'-', ..] => break,
                [b'/', b'*', ..] => {
                    comment = Some(at);
                    2
                }
                bytes if blanks(bytes) > 0 => blanks(bytes),
                bytes => {
                    let (kind, length, flags) = scan(bytes);
                    tokens.push(Token { text: &rest[..length], start: at, kind, flags });
                    length
                }
            };
            if tokens.len() > MAX_STATEMENT_TOKENS {
                return Err(Error::limit(Span { start: at, end: at }, MAX_STATEMENT_TOKENS, "tokens in one statement"));
            }
            at.offset += length as u32;
            at.column += width(&rest[..length]);
            rest = &rest[length..];
        }
    }
    match comment {
        Some(start) => {
            Err(Error::new(ErrorKind::UnclosedLiteral, Span { start, end: start }, "this comment has no `*/`"))
        }
        None => Ok(tokens),
    }
}

/// The kind, length and flags of the token that starts `bytes`.
fn scan(bytes: &[u8]) -> (TokenKind, usize, u8) {
    use TokenKind::*;
    let run = |from: usize, test: fn(&u8) -> bool| from + bytes[from..].iter().take_while(|byte| test(byte)).count();
    let name_end = |from| name_length(&bytes[from..]) + from;
    let (kind, length) = match bytes {
        [b'\'', ..] => return quoted(Text, bytes),
        [b'"', ..] => return quoted(Word, bytes),
        [b'0'..=b'9', ..] if run(0, u8::is_ascii_digit) == name_end(0) => match bytes[name_end(0)..] {
            [b'.', b'0'..=b'9', ..] => (Number, name_end(name_end(0) + 1)),
            _ => (Number, name_end(0)),
        },
        [b'/', ..] if name_end(1) > 1 && bytes.get(name_end(1)) == Some(&b'/') => (Word, name_end(name_end(1) + 1)),
        _ if name_end(0) > 0 => (Word, name_end(0)),
        [b'<', b'>' | b'=', ..] | [b'>' | b'!', b'=', ..] | [b'=', b'>', ..] | [b'.', b'.', ..] | [b'@', b'<', ..] => {
            (Symbol, 2)
        }
        [b'(', ..] => (ParenOpen, 1),
        [b')', ..] => (ParenClose, 1),
        [b'[', ..] => (BracketOpen, 1),
        [b']', ..] => (BracketClose, 1),
        // These kinds pair up as braces do.
        [b'{', ..] => (TemplateStart, 1),
        [b'}', ..] => (TemplateEnd, 1),
        _ => (Symbol, 1),
    };
    (kind, length, 0)
}

fn name_length(bytes: &[u8]) -> usize {
    let is_part = |at: &usize| {
        let byte = bytes[*at];
        byte.is_ascii_alphanumeric() || b"_$".contains(&byte) || !byte.is_ascii() && blanks(&bytes[*at..]) == 0
    };
    (0..bytes.len()).take_while(is_part).count()
}

fn quoted(kind: TokenKind, bytes: &[u8]) -> (TokenKind, usize, u8) {
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 2,
            _ if byte != bytes[0] => at += 1,
            _ if bytes.get(at + 1) == Some(&byte) => at += 2,
            _ => return (kind, at + 1, 0),
        }
    }
    (kind, bytes.len(), Token::UNCLOSED)
}

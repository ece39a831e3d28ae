//! Tokens and their places in the source.

use std::ops::Range;

/// A place in the source. Lines and columns count from 1, columns in UTF-16 units; a BOM takes no column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// Bytes from the start of the source, a BOM included.
    pub offset: u32,
    pub line: u32,
    pub column: u32,
}

/// A stretch of source. `end` is just past the last character.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

impl Span {
    pub fn bytes(self) -> Range<usize> {
        self.start.offset as usize..self.end.offset as usize
    }

    /// From the start of this span to the end of `other`.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start, end: other.end }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    /// A keyword or a name: `DATA`, `<line>`, `!value`, `/ns/name`, `intf~method`. `FIELD-SYMBOLS` is three tokens.
    Word,
    /// Digits only. A sign is a token of its own.
    Number,
    /// An operator, or anything else without a letter: `=`, `<>`, `&&`, `*`, `/`, `#`, `?=`, `+=`, `-=`.
    Symbol,
    /// `'text'`
    Text,
    /// `` `string` ``
    String,
    /// `|a template without expressions|`
    Template,
    /// `|text {`
    TemplateStart,
    /// `} text {`
    TemplateMiddle,
    /// `} text|`
    TemplateEnd,
    ParenOpen,
    ParenClose,
    BracketOpen,
    BracketClose,
    Dash,
    Plus,
    At,
    /// `->`
    InstanceArrow,
    /// `=>`
    StaticArrow,
    Period,
    Comma,
    Colon,
    /// From `*` in the first column, or from `"`, to the end of the line without the line ending.
    Comment,
    /// `##NEEDED`, with its parameters in brackets.
    Pragma,
    /// One line of native SQL or of an AMDP method's body.
    Native,
}

/// A piece of source. Only white space, and a BOM, lies between tokens. No token spans lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: Position,
    pub kind: TokenKind,
    pub(crate) flags: u8,
}

impl Token<'_> {
    pub(crate) const SPACE_BEFORE: u8 = 1;
    pub(crate) const SPACE_AFTER: u8 = 2;
    pub(crate) const KEYWORD: u8 = 4;
    pub(crate) const UNCLOSED: u8 = 8;

    /// Compares the text without regard to letter case.
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    /// Whether the grammar matched this word as a keyword. Set only on tokens from a statement or a node.
    pub fn is_keyword(&self) -> bool {
        self.flags & Self::KEYWORD != 0
    }

    /// Whether this is a word that the grammar did not match as a keyword.
    pub fn is_identifier(&self) -> bool {
        self.kind == TokenKind::Word && !self.is_keyword()
    }

    /// Whether white space, or the start of the source, comes directly before.
    pub fn space_before(&self) -> bool {
        self.flags & Self::SPACE_BEFORE != 0
    }

    /// Whether white space, a comment or the end of the source comes directly after.
    pub fn space_after(&self) -> bool {
        self.flags & Self::SPACE_AFTER != 0
    }

    /// Whether this is a literal, or a part of a template, that its line does not close.
    pub fn is_unclosed(&self) -> bool {
        self.flags & Self::UNCLOSED != 0
    }

    /// The position just past the last character.
    pub fn end(&self) -> Position {
        let Position { offset, line, column } = self.start;
        Position { offset: offset + self.text.len() as u32, line, column: column + width(self.text) }
    }

    pub fn span(&self) -> Span {
        Span { start: self.start, end: self.end() }
    }
}

/// The columns that a text takes.
pub(crate) fn width(text: &str) -> u32 {
    (if text.is_ascii() { text.len() } else { text.encode_utf16().count() }) as u32
}

pub(crate) fn span_of(tokens: &[Token]) -> Span {
    tokens.first().zip(tokens.last()).map(|(first, last)| first.span().to(last.span())).unwrap_or_default()
}

/// The tokens as one line, with one space wherever the source has white space.
pub(crate) fn join(tokens: &[Token]) -> String {
    let mut text = String::new();
    let mut end = None;
    for token in tokens {
        if end.is_some_and(|end| end != token.start.offset) {
            text.push(' ');
        }
        text.push_str(token.text);
        end = Some(token.start.offset + token.text.len() as u32);
    }
    text
}

/// How many tokens at the start of `tokens` spell `phrase` with keywords.
pub(crate) fn spells(tokens: &[Token], phrase: &str) -> Option<usize> {
    let mut rest = phrase;
    for (index, token) in tokens.iter().enumerate() {
        let (head, tail) = rest.split_at_checked(token.text.len())?;
        let splits_word = token.kind == TokenKind::Word && tail.starts_with(|c: char| c.is_alphanumeric() || c == '_');
        if token.is_identifier() || splits_word || !token.is(head) {
            return None;
        }
        rest = tail.trim_start();
        if rest.is_empty() {
            return Some(index + 1);
        }
    }
    None
}

pub(crate) fn find_phrase<'a>(tokens: &'a [Token<'a>], phrase: &str) -> Option<&'a [Token<'a>]> {
    (0..tokens.len()).find_map(|at| spells(&tokens[at..], phrase).map(|count| &tokens[at..at + count]))
}

/// Whether nothing lies between two tokens, not even the colon of a chain.
pub(crate) fn touch(left: &Token, right: &Token) -> bool {
    left.start.offset + left.text.len() as u32 == right.start.offset
}

/// The start of a statement up to the first white space.
pub(crate) fn first_word(tokens: &[Token]) -> String {
    join(&tokens[..first_word_length(tokens)])
}

pub(crate) fn first_word_length(tokens: &[Token]) -> usize {
    let is_part = |token: &Token| matches!(token.kind, TokenKind::Word | TokenKind::Number | TokenKind::Dash);
    let parts = tokens.windows(2).take_while(|pair| touch(&pair[0], &pair[1]) && is_part(&pair[1]));
    (parts.count() + 1).min(tokens.len())
}

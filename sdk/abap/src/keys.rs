//! Sorts the tokens of a statement into the grammar's classes, and pairs its brackets.

use crate::limits::MAX_NESTING;
use crate::terminal::*;
use crate::token::touch;
use crate::{Error, ErrorKind, Token, TokenKind, grammar};

/// What the matcher knows about a token.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    /// Its classes, and the bit of its word.
    pub bits: u64,
    /// For an opening bracket, the index just past its partner.
    pub after_group: u32,
    pub word: u16,
    /// Whether the matcher last took it as a keyword.
    pub keyword: bool,
}

impl Key {
    pub fn is(self, class: u32) -> bool {
        self.bits & u64::from(class) != 0
    }
}

/// The keys of one statement, and one more for its end.
#[derive(Default)]
pub(crate) struct Keys {
    pub keys: Vec<Key>,
    /// Whether `=` or the like is outside all brackets.
    pub assigns: bool,
    open: Vec<usize>,
}

impl Keys {
    /// Fails for an unclosed literal, a bracket without a partner, or nesting beyond the limit.
    pub fn read(&mut self, tokens: &[Token]) -> Result<(), Error> {
        use TokenKind::*;
        if let Some(token) = tokens.iter().find(|token| token.is_unclosed()) {
            return Err(Error::new(ErrorKind::UnclosedLiteral, token.span(), "this literal is not closed on its line"));
        }
        self.keys.clear();
        self.open.clear();
        self.assigns = false;
        let mut place = SPACED;
        for (index, token) in tokens.iter().enumerate() {
            let mut classes = ANY | place | classes(token, &tokens[index + 1..]);
            place = 0;
            if matches!(token.kind, Text | String | Template | TemplateStart | TemplateMiddle | TemplateEnd) {
                classes |= SPACED;
                place = SPACED;
            }
            place |= if tokens.get(index + 1).is_some_and(|next| touch(token, next)) { GLUED } else { SPACED };
            if matches!(token.kind, ParenClose | BracketClose | TemplateMiddle | TemplateEnd) {
                let opener = self.close(tokens, index)?;
                if token.kind == ParenClose && opener > 0 && self.keys[opener - 1].is(CALLEE) {
                    place |= AFTER_CALL;
                }
            }
            if matches!(token.kind, ParenOpen | BracketOpen | TemplateStart | TemplateMiddle) {
                self.open.push(index);
                if self.open.len() > MAX_NESTING {
                    return Err(Error::limit(token.span(), MAX_NESTING, "nested brackets"));
                }
            }
            self.assigns |= token.kind == Symbol && self.open.is_empty() && token.text.ends_with('=');
            let word = if classes & (LITERAL | TEMPLATE) == 0 { grammar::word(token.text.as_bytes()) } else { 0 };
            if word == 0 && classes & NAME != 0 && place & GLUED == 0 {
                classes |= LONE;
            }
            let bits = u64::from(classes) | if word == 0 { 0 } else { word_bit(word) };
            self.keys.push(Key { bits, after_group: 0, word, keyword: false });
        }
        self.keys.push(Key { bits: u64::from(END | place), after_group: 0, word: 0, keyword: false });
        self.open.last().map_or(Ok(()), |opener| Err(unbalanced(&tokens[*opener])))
    }

    fn close(&mut self, tokens: &[Token], index: usize) -> Result<usize, Error> {
        use TokenKind::*;
        let opener = self.open.pop().ok_or_else(|| unbalanced(&tokens[index]))?;
        match (tokens[opener].kind, tokens[index].kind) {
            (ParenOpen, ParenClose)
            | (BracketOpen, BracketClose)
            | (TemplateStart | TemplateMiddle, TemplateMiddle | TemplateEnd) => {
                self.keys[opener].after_group = index as u32 + 1;
                Ok(opener)
            }
            _ => Err(unbalanced(&tokens[opener])),
        }
    }
}

fn unbalanced(token: &Token) -> Error {
    let bracket = match token.kind {
        TokenKind::TemplateStart | TokenKind::TemplateMiddle => "{",
        TokenKind::TemplateEnd => "}",
        _ => token.text,
    };
    Error::new(ErrorKind::Unbalanced, token.span(), format!("this `{bracket}` has no partner in its statement"))
}

fn classes(token: &Token, rest: &[Token]) -> u32 {
    use TokenKind::*;
    match token.kind {
        Word => {
            let role = match rest {
                [next, ..] if !touch(token, next) => WHOLE,
                [next, ..] if next.kind == StaticArrow => OWNER,
                [next, ..] if matches!(next.kind, InstanceArrow | Dash | BracketOpen) => 0,
                [next, inner, ..] if next.kind == ParenOpen && starts_arguments(next, inner) => CALLEE | WHOLE,
                _ => WHOLE,
            };
            name_classes(token.text.as_bytes()).map_or(WHOLE, |classes| classes | role)
        }
        Number => NUMBER | WHOLE,
        Text | String => LITERAL,
        Template => TEMPLATE,
        TemplateStart => TEMPLATE_START,
        TemplateMiddle => TEMPLATE_MIDDLE,
        TemplateEnd => TEMPLATE_END,
        _ => 0,
    }
}

/// Tells `name( 3 )` and `name('x')` from the length in `name(3)`.
fn starts_arguments(paren: &Token, inner: &Token) -> bool {
    use TokenKind::*;
    !touch(paren, inner) || matches!(inner.kind, Text | String | Template | TemplateStart)
}

/// None for a word such as `a=b`, whose spaces are missing.
fn name_classes(text: &[u8]) -> Option<u32> {
    let mut classes = match text {
        [b'<', ..] | [b'!', b'<', ..] if text.contains(&b'>') => NAME | FIELD_SYMBOL,
        [b'\\', ..] => NAME | PATH,
        [b'/', digits @ ..] if digits.iter().all(u8::is_ascii_digit) => return Some(LIST_COLUMN),
        [_, b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] => NAME | MESSAGE_NUMBER,
        _ => NAME,
    };
    for byte in text {
        match byte {
            b'~' => classes |= QUALIFIED,
            b'<' | b'>' if classes & FIELD_SYMBOL != 0 => {}
            b'<' | b'>' | b'=' | b';' | b'{' => return None,
            _ => {}
        }
    }
    Some(classes)
}

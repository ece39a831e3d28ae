//! Groups tokens into statements, and expands chains.

use crate::limits::{MAX_STATEMENT_TOKENS, MAX_STATEMENTS, MAX_TOKENS};
use crate::statement::StatementData;
use crate::{Error, File, StatementKind, Token, TokenKind};

/// Adds the statements to the file. Those with code are `Unknown` until the grammar has read them.
pub(crate) fn split(file: &mut File) -> Result<(), Error> {
    let tokens = std::mem::take(&mut file.tokens);
    file.code.reserve(tokens.len());
    let mut open = Open::default();
    for (token, index) in tokens.iter().zip(0..) {
        if token.kind != TokenKind::Native && token.kind != TokenKind::Comment && open.is_native() {
            open.close(file, None);
        }
        match token.kind {
            TokenKind::Comment => Open { code: vec![*token], ..Open::default() }.close(file, None),
            TokenKind::Pragma => open.pragmas.push(*token),
            TokenKind::Colon if open.colon.is_none() => {
                (open.colon, open.prefix, open.prefix_pragmas) = (Some(index), open.code.len(), open.pragmas.len());
                open.depth = 0;
            }
            TokenKind::Colon => {}
            TokenKind::Comma if open.colon.is_some() && open.depth <= 0 => open.close(file, Some(index)),
            TokenKind::Period => {
                open.close(file, Some(index));
                open.end_chain();
            }
            kind => {
                open.depth += i32::from(kind == TokenKind::ParenOpen) - i32::from(kind == TokenKind::ParenClose);
                open.code.push(*token);
            }
        }
        if open.code.len() > MAX_STATEMENT_TOKENS {
            return Err(Error::limit(open.code[0].span(), MAX_STATEMENT_TOKENS, "tokens in one statement"));
        }
        if file.statements.len() > MAX_STATEMENTS {
            return Err(Error::limit(token.span(), MAX_STATEMENTS, "statements and comments"));
        }
        if file.code.len() + file.pragmas.len() > MAX_TOKENS {
            return Err(Error::limit(token.span(), MAX_TOKENS, "tokens"));
        }
    }
    if !open.code.is_empty() {
        open.close(file, None);
    }
    file.tokens = tokens;
    Ok(())
}

/// The statement that is being read.
#[derive(Default)]
struct Open<'a> {
    code: Vec<Token<'a>>,
    pragmas: Vec<Token<'a>>,
    colon: Option<u32>,
    prefix: usize,
    prefix_pragmas: usize,
    /// Parentheses opened since the colon. A comma inside them, as in `INTO (a, b)`, does not end the part.
    depth: i32,
}

impl<'a> Open<'a> {
    fn is_native(&self) -> bool {
        self.code.first().is_some_and(|token| token.kind == TokenKind::Native)
    }

    fn close(&mut self, file: &mut File<'a>, terminator: Option<u32>) {
        let kind = match self.code.first().map(|token| token.kind) {
            None => StatementKind::Empty,
            Some(TokenKind::Comment) => StatementKind::Comment,
            Some(TokenKind::Native) => StatementKind::NativeSql,
            Some(_) => StatementKind::Unknown,
        };
        let (code, pragmas) = (file.code.len() as u32, file.pragmas.len() as u32);
        file.code.extend_from_slice(&self.code);
        file.pragmas.extend_from_slice(&self.pragmas);
        file.statements.push(StatementData {
            kind,
            tokens: code..file.code.len() as u32,
            prefix: self.prefix as u32,
            colon: self.colon,
            terminator,
            pragmas: pragmas..file.pragmas.len() as u32,
            nodes: 0..0,
            block: None,
        });
        self.code.truncate(self.prefix);
        self.pragmas.truncate(self.prefix_pragmas);
        self.depth = 0;
    }

    fn end_chain(&mut self) {
        self.code.clear();
        self.pragmas.clear();
        (self.colon, self.prefix, self.prefix_pragmas) = (None, 0, 0);
    }
}

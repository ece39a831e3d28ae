//! The tokens of table, CDS and behavior definitions, which share their comments and literals.

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// A name, a literal with its quotes, or one other character.
    pub text: &'a str,
    pub line: u32,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), source, 1);
    let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    while let Some(first) = rest.chars().next() {
        let name_end = |from: usize| rest[from..].find(|c| !is_name(c)).map_or(rest.len(), |end| from + end);
        let (length, is_token) = match first {
            '/' | '-' if rest[1..].starts_with(first) => (rest.find('\n').unwrap_or(rest.len()), false),
            '/' if rest.starts_with("/*") => (rest[2..].find("*/").map_or(rest.len(), |end| end + 4), false),
            '/' if name_end(1) > 1 && rest[name_end(1)..].starts_with('/') => (name_end(name_end(1) + 1), true),
            '\'' => (literal_length(rest), true),
            _ if is_name(first) => (name_end(0), true),
            _ => (first.len_utf8(), !first.is_whitespace() && first != '\u{feff}'),
        };
        let (text, after) = rest.split_at(length);
        tokens.extend(is_token.then_some(Token { text, line }));
        line += text.matches('\n').count() as u32;
        rest = after;
    }
    tokens
}

/// One that is not closed ends with its line.
fn literal_length(text: &str) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '\'' => return at + 1,
            '\n' => return at,
            _ => {}
        }
    }
    text.len()
}

/// The tokens after a phrase, such as `use etag ;`, that `tokens` start with.
pub fn strip<'t, 'a>(tokens: &'t [Token<'a>], phrase: &str) -> Option<&'t [Token<'a>]> {
    phrase
        .split(' ')
        .try_fold(tokens, |rest, word| rest.split_first().filter(|(first, _)| first.is(word)).map(|it| it.1))
}

/// Each place where the phrase starts.
pub fn places<'t, 'a>(tokens: &'t [Token<'a>], phrase: &str) -> impl Iterator<Item = &'t [Token<'a>]> {
    (0..tokens.len()).map(|at| &tokens[at..]).filter(move |rest| strip(rest, phrase).is_some())
}

/// The tokens after the first place where the phrase is.
pub fn after<'t, 'a>(tokens: &'t [Token<'a>], phrase: &str) -> Option<&'t [Token<'a>]> {
    strip(places(tokens, phrase).next()?, phrase)
}

/// The tokens that are in no brackets, braces or parentheses, and the outermost of those, with their indexes.
pub fn outermost<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = (usize, &'t Token<'a>)> {
    let mut depth = 0usize;
    tokens.iter().enumerate().filter(move |(_, token)| {
        let before = depth;
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        before.min(depth) == 0
    })
}

/// Cuts after each outermost token that is one of `ends`.
pub fn split<'t, 'a>(tokens: &'t [Token<'a>], ends: &[&str]) -> Vec<&'t [Token<'a>]> {
    let cuts = outermost(tokens).filter(|(_, token)| ends.contains(&token.text)).map(|(at, _)| at + 1);
    let mut start = 0;
    let pieces = cuts.chain([tokens.len()]).map(|end| &tokens[std::mem::replace(&mut start, end)..end]);
    pieces.filter(|piece| !piece.is_empty()).collect()
}

/// What comes before the last outermost pair of braces, and what is in it. Annotations before it can have braces too.
pub fn head_and_body<'t, 'a>(tokens: &'t [Token<'a>]) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let Some((open, _)) = outermost(tokens).filter(|(_, token)| token.text == "{").last() else { return (tokens, &[]) };
    let close = outermost(&tokens[open..]).nth(1).map_or(tokens.len(), |(at, _)| open + at);
    (&tokens[..open], &tokens[open + 1..close])
}

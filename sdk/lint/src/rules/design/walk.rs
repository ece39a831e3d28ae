//! Ways through the syntax tree that several rules share.

use adtbox_abap::{Block, BlockKind, Branch, Item, Node, NodeKind, Statement, StatementKind, Token, TokenKind};

use crate::subject::Subject;

pub const PROCEDURES: &[BlockKind] = &[BlockKind::Method, BlockKind::Form, BlockKind::Function];

pub fn is_code(statement: &Statement) -> bool {
    !matches!(statement.kind(), StatementKind::Comment | StatementKind::Empty)
}

/// The statements after this one, without comments.
pub fn following(statement: Statement<'_>) -> impl Iterator<Item = Statement<'_>> + Clone {
    std::iter::successors(statement.next(), |statement| statement.next()).filter(is_code)
}

/// The parts of a chain, from this one on. A statement outside a chain is its only part.
pub fn chain(statement: Statement<'_>) -> impl Iterator<Item = Statement<'_>> + Clone {
    std::iter::successors(Some(statement), |part| following(*part).next().filter(|_| ends_with_comma(*part)))
}

pub fn ends_with_comma(statement: Statement) -> bool {
    statement.last().kind == TokenKind::Comma
}

/// The part of the same chain that comes before this one.
pub fn previous_part(statement: Statement<'_>) -> Option<Statement<'_>> {
    statement.colon()?;
    let mut earlier = std::iter::successors(statement.previous(), |statement| statement.previous());
    earlier.find(|part| part.kind() != StatementKind::Comment).filter(|part| ends_with_comma(*part))
}

/// The blocks around a statement, innermost first. A block that it opens or closes is not among them.
pub fn enclosing(statement: Statement<'_>) -> impl Iterator<Item = Block<'_>> + Clone {
    let is_own = move |block: &Block| block.opener() == statement || block.closer() == Some(statement);
    std::iter::successors(statement.block(), |block| block.parent()).skip_while(is_own)
}

pub fn is_inside(statement: Statement, kinds: &[BlockKind]) -> bool {
    enclosing(statement).any(|block| kinds.contains(&block.kind()))
}

/// The blocks of some kinds. There are none while the nesting is broken, as their extent is then a guess.
pub fn blocks<'a>(subject: &Subject<'a>, kinds: &'static [BlockKind]) -> impl Iterator<Item = Block<'a>> + use<'a> {
    let count = if subject.is_well_nested() { usize::MAX } else { 0 };
    subject.file.blocks().take(count).filter(|block| kinds.contains(&block.kind()))
}

/// The blocks of some kinds that are inside no block of those kinds.
pub fn outermost<'a>(subject: &Subject<'a>, kinds: &'static [BlockKind]) -> impl Iterator<Item = Block<'a>> + use<'a> {
    blocks(subject, kinds).filter(|block| !is_inside(block.opener(), kinds))
}

/// The nodes around this one, innermost first.
pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), |node| node.parent())
}

/// What a branch holds directly, without comments.
pub fn contents(branch: Branch<'_>) -> impl Iterator<Item = Item<'_>> + Clone {
    branch.items().filter(|item| is_code(&start(*item)))
}

pub fn start(item: Item<'_>) -> Statement<'_> {
    match item {
        Item::Statement(statement) => statement,
        Item::Block(block) => block.opener(),
    }
}

/// The item, if there is exactly one.
pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The name that a node spells, without a leading `!`.
pub fn name<'a>(subject: &Subject<'a>, node: Node) -> &'a str {
    subject.text(node.span()).trim_start_matches('!')
}

pub fn is_any(token: &Token, words: &[&str]) -> bool {
    words.iter().any(|word| token.is(word))
}

pub fn is_literal(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Text | TokenKind::String)
}

/// Whether two stretches of code differ at most in white space and in the letter case of their words.
pub fn same_code(left: &[Token], right: &[Token]) -> bool {
    let same = |(a, b): (&Token, &Token)| if a.kind == TokenKind::Word { a.is(b.text) } else { a.text == b.text };
    left.len() == right.len() && left.iter().zip(right).all(same)
}

/// Whether the code holds `sy-FIELD`.
pub fn mentions_sy(tokens: &[Token], field: &str) -> bool {
    tokens.windows(3).any(|three| three[1].kind == TokenKind::Dash && three[0].is("sy") && three[2].is(field))
}

/// The one operand of a `Source` without operators or parentheses.
pub fn operand(source: Node<'_>) -> Option<Node<'_>> {
    source.children().next().filter(|child| child.tokens().len() == source.tokens().len())
}

/// The target and the source of a plain assignment, `a = b` or `MOVE b TO a`.
pub fn assignment(statement: Statement<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let is_plain = statement.kind() == StatementKind::Move
        && match statement.child(NodeKind::Operator) {
            Some(operator) => operator.first().text == "=",
            None => statement.own_tokens().all(|token| is_any(token, &["MOVE", "TO"])),
        };
    let target = only(statement.children().filter(|node| is_plain && node.kind() == NodeKind::Target))?;
    Some((target, statement.child(NodeKind::Source)?))
}

/// Whether the statement has one of these pragmas, or the pseudo comment `"#EC CODE` of one of them.
pub fn is_excused(subject: &Subject, statement: Statement, pragmas: &[&str], codes: &[&str]) -> bool {
    let inside = subject.tokens_in(statement.own_span().bytes());
    let mut comments = inside.iter().chain(subject.after(statement.last()));
    statement.pragmas().iter().any(|pragma| is_any(pragma, pragmas))
        || comments.any(|comment| codes.iter().any(|code| is_pseudo_comment(comment, code)))
}

pub fn is_pseudo_comment(token: &Token, code: &str) -> bool {
    let words = || token.text.split_whitespace().map(|word| word.trim_start_matches('"'));
    token.kind == TokenKind::Comment
        && words().zip(words().skip(1)).any(|(a, b)| a.eq_ignore_ascii_case("#EC") && b.eq_ignore_ascii_case(code))
}

//! Finding the classes, methods and routines that an edit can rely on.

use std::ops::Range;

use adtbox_abap::{Block, BlockKind, ErrorKind, File, Item, Options, Statement, StatementKind};
use adtbox_sdk::{Error, Result, code, normalize_source};

use super::splice::Splice;

const MAX_LISTED: usize = 60;

/// Other errors do not stop an edit, which may be the one that mends them.
pub fn parse(source: &str) -> Result<File<'_>> {
    let file = adtbox_abap::parse(source, &Options::default());
    match file.errors().iter().find(|it| matches!(it.kind, ErrorKind::LimitExceeded | ErrorKind::LineEndings)) {
        Some(error) => Err(Error::invalid_argument(format!("the source cannot be read: {}", error.message))),
        None => Ok(file),
    }
}

/// What a caller gave, with LF line ends and without blank lines around it.
pub fn fragment(given: &str) -> String {
    let text = normalize_source(given);
    let start = text[..text.len() - text.trim_start().len()].rfind('\n').map_or(0, |end| end + 1);
    text[start..].trim_end().to_owned()
}

pub fn is_code(statement: &Statement) -> bool {
    statement.kind() != StatementKind::Comment
}

/// The word after `CLASS`, `METHOD`, `FORM` or `MODULE`.
pub fn name_of(block: Block<'_>) -> &str {
    block.opener().tokens().get(1).map_or("", |name| name.text.trim_start_matches('!'))
}

pub fn named<'a>(file: &'a File, kind: BlockKind, name: &str) -> Option<Block<'a>> {
    file.blocks().find(|block| block.kind() == kind && name_of(*block).eq_ignore_ascii_case(name))
}

pub fn methods_of(implementation: Block<'_>) -> impl Iterator<Item = Block<'_>> + Clone {
    implementation.items().filter_map(|item| match item {
        Item::Block(block) if block.kind() == BlockKind::Method => Some(block),
        _ => None,
    })
}

/// The statement that ends the block. After a missing period, the one that the parser found may end a later block.
pub fn closer(block: Block<'_>) -> Result<Statement<'_>> {
    let own = block.closer().filter(|closer| {
        let hides_one = |statement: Statement| {
            statement.kind() == StatementKind::Unknown && statement.tokens().iter().any(|it| it.is(closer.first().text))
        };
        closer.tokens().len() == 1 && closer.terminator().is_some() && !block.body().any(hides_one)
    });
    own.ok_or_else(|| {
        let first = block.opener().first();
        let (word, line) = (first.text.to_uppercase(), first.start.line);
        Error::invalid_argument(format!("{word} {} in line {line} has no clear end", name_of(block)))
            .with_hint("look for a missing period or END statement in it; action=update replaces a whole source")
    })
}

pub fn extent(block: Block) -> Result<Range<usize>> {
    Ok(block.opener().span().to(closer(block)?.span()).bytes())
}

/// The block that a fragment consists of, apart from comments. `form` says what was expected.
pub fn sole_block<'a>(fragment: &'a File, kinds: &[BlockKind], form: &str) -> Result<Block<'a>> {
    let mut items = fragment.items().filter(|item| !matches!(item, Item::Statement(it) if !is_code(it)));
    let block = match (items.next(), items.next()) {
        (Some(Item::Block(block)), None) if kinds.contains(&block.kind()) => Some(block),
        _ => None,
    };
    // A stray ENDCLASS would end the class that the block goes into.
    let ends_class = |block: Block| block.body().any(|it| it.kind() == StatementKind::EndClass);
    block.filter(|block| closer(*block).is_ok() && !ends_class(*block)).ok_or_else(|| {
        Error::invalid_argument(format!("`source` must be {form}, and nothing else"))
            .with_hint("check that each of its statements ends with a period")
    })
}

pub fn expect_name(block: Block, wanted: &str) -> Result<()> {
    if name_of(block).eq_ignore_ascii_case(wanted) {
        return Ok(());
    }
    Err(Error::invalid_argument(format!("`source` is for {:.80}, not for {wanted:.80}", name_of(block))))
}

/// A heading that the caller has read along with the block, and sent back, is not doubled.
pub fn replace(source: &str, old: Block, fragment: &str, new: Block) -> Result<Splice> {
    let mut range = extent(old)?;
    let heading = fragment[..new.span().bytes().start].trim();
    let above = heading
        .lines()
        .rev()
        .try_fold(source[..range.start].trim_end(), |rest, line| rest.strip_suffix(line.trim()).map(str::trim_end));
    if let Some(above) = above.filter(|_| !heading.is_empty()) {
        let start = source.len() - source[above.len()..].trim_start().len();
        range.start = super::splice::opened_line(source, start).map_or(range.start, |_| start);
    }
    Ok(Splice::lines(source, range, fragment))
}

/// `what` is as in `method x`, and `known` is what there is instead.
pub fn not_found(what: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Error {
    let known: Vec<_> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let hint = match known.len().checked_sub(MAX_LISTED + 1) {
        _ if known.is_empty() => "there is none".to_owned(),
        None => format!("there are: {}", known.join(", ")),
        Some(more) => format!("there are: {} and {} more", known[..MAX_LISTED].join(", "), more + 1),
    };
    Error::new(code::NOT_FOUND, format!("{what:.200} was not found")).with_hint(hint)
}

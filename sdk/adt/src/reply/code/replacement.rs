//! Making SAP's edits in a source.

use super::{Position, Range};
use crate::{Error, Result, code, normalize_source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub range: Range,
    /// What SAP saw there. Empty if it does not say.
    pub old: String,
    pub new: String,
}

impl Replacement {
    /// Every range refers to `source` as it is. Insertions at one place keep their order.
    pub fn apply_all(source: &str, replacements: &[Self]) -> Result<String> {
        let line_starts: Vec<_> = [0].into_iter().chain(source.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let mut spans = Vec::new();
        for replacement in replacements {
            let Range { start, end } = replacement.range;
            let span = offset(source, &line_starts, start).zip(offset(source, &line_starts, end));
            let old = normalize_source(&replacement.old);
            let fits = |(from, to): &(usize, usize)| {
                source.get(*from..*to).is_some_and(|found| old.is_empty() || found.eq_ignore_ascii_case(&old))
            };
            spans.push((span.filter(fits).ok_or_else(|| misfit(start))?, replacement));
        }
        spans.sort_by_key(|(span, _)| *span);
        let (mut edited, mut done) = (String::new(), 0);
        for ((from, to), replacement) in spans {
            let kept = source.get(done..from).ok_or_else(|| Error::invalid_response("two of its edits overlap"))?;
            edited.extend([kept, &normalize_source(&replacement.new)]);
            done = to;
        }
        Ok(edited + &source[done..])
    }
}

/// SAP counts columns in UTF-16 units. The start of the line after the last is the end of the text.
fn offset(source: &str, line_starts: &[usize], Position { line, column }: Position) -> Option<usize> {
    let index = (line as usize).checked_sub(1)?;
    let Some(start) = line_starts.get(index) else {
        return (index == line_starts.len() && column == 0).then_some(source.len());
    };
    let (mut at, mut units) = (*start, 0);
    let mut characters = source[at..].chars().take_while(|c| *c != '\n');
    while units < column as usize {
        let character = characters.next()?;
        (at, units) = (at + character.len_utf8(), units + character.len_utf16());
    }
    Some(at)
}

fn misfit(Position { line, .. }: Position) -> Error {
    Error::new(code::CONFLICT, format!("SAP's edit in line {line} does not fit the source as it is now"))
        .with_hint("somebody may have changed it meanwhile; try again")
}

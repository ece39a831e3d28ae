//! Replacing stretches of a source. A `"` comment runs to the end of its line and a `*` counts only in the first
//! column, so new text always gets lines of its own.

use std::ops::Range;

/// One stretch of a source, and what takes its place.
pub struct Splice {
    range: Range<usize>,
    text: String,
}

/// The splices must not overlap.
pub fn apply(source: &str, splices: impl IntoIterator<Item = Splice>) -> String {
    let mut splices: Vec<_> = splices.into_iter().collect();
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let (mut result, mut kept_from) = (String::with_capacity(source.len()), 0);
    for Splice { range, text } in splices {
        result.push_str(&source[kept_from..range.start.max(kept_from)]);
        result.push_str(&text);
        kept_from = range.end.max(kept_from);
    }
    result + &source[kept_from..]
}

impl Splice {
    pub fn exact(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn lines(source: &str, range: Range<usize>, text: &str) -> Self {
        let (start, before) = opened_line(source, range.start).map_or((range.start, "\n"), |start| (start, ""));
        let after = if closed_line(source, range.end).is_some() { "" } else { "\n" };
        Self::exact(start..range.end, format!("{before}{text}{after}"))
    }

    /// Replaces all between two statements, except a comment on the line of the first.
    pub fn between(source: &str, range: Range<usize>, text: &str) -> Self {
        let start = closed_line(source, range.start).unwrap_or(range.start);
        let end = opened_line(source, range.end).unwrap_or(range.end);
        Self::exact(start..end, format!("{}{text}\n", line_break(source, start)))
    }

    /// New lines after the statement that ends at `at`.
    pub fn after(source: &str, at: usize, text: &str) -> Self {
        match closed_line(source, at) {
            Some(end) => Self::exact(end..end, format!("{}{text}", line_break(source, end))),
            None => Self::exact(at..at, format!("\n{text}\n")),
        }
    }

    /// New lines before the statement that starts at `at`.
    pub fn before(source: &str, at: usize, text: &str) -> Self {
        match opened_line(source, at) {
            Some(start) => Self::exact(start..start, format!("{text}\n")),
            None => Self::exact(at..at, format!("\n{text}\n")),
        }
    }

    /// A new paragraph at the end.
    pub fn append(source: &str, text: &str) -> Self {
        let ending = &source[source.trim_end().len()..];
        let missing = if source.trim().is_empty() { 0 } else { 2usize.saturating_sub(ending.matches('\n').count()) };
        Self::exact(source.len()..source.len(), format!("{}{text}\n", "\n".repeat(missing)))
    }

    /// Lines that the range fills go with it, as does one of the two blank lines around a paragraph.
    pub fn remove(source: &str, range: Range<usize>) -> Self {
        let (Some(start), Some(end)) = (opened_line(source, range.start), closed_line(source, range.end)) else {
            return Self::exact(range, "");
        };
        let end = next_line(source, end);
        let is_blank = |line: Option<&str>| line.is_some_and(|line| line.trim().is_empty());
        let is_paragraph = is_blank(source[..start].lines().next_back()) && is_blank(source[end..].lines().next());
        Self::exact(start..if is_paragraph { next_line(source, end) } else { end }, "")
    }
}

/// Where the line starts, if only white space comes before `at`.
pub fn opened_line(source: &str, at: usize) -> Option<usize> {
    let start = source[..at].rfind('\n').map_or(0, |end| end + 1);
    source[start..at].trim().is_empty().then_some(start)
}

/// Where the line ends, if at most a comment comes after `at`.
pub fn closed_line(source: &str, at: usize) -> Option<usize> {
    let rest = source[at..].lines().next().unwrap_or_default();
    (rest.trim().is_empty() || rest.trim_start().starts_with('"')).then_some(at + rest.len())
}

/// Where the ABAP Doc directly above the statement at `at` starts, or else `at`.
pub fn documented_from(source: &str, mut at: usize) -> usize {
    while let Some(start) = opened_line(source, at)
        && let Some(above) = source[..start].split_inclusive('\n').next_back().map(str::trim_start)
        && above.starts_with("\"!")
    {
        at = start - above.len();
    }
    at
}

/// Leaves text alone that is indented already, and comments that must stay in the first column.
pub fn indented(text: &str, indent: &str) -> String {
    let moves = |line: &str| !line.is_empty() && !line.starts_with('*');
    if text.lines().find(|line| moves(line)).is_some_and(|line| line.starts_with([' ', '\t'])) {
        return text.to_owned();
    }
    let lines = text.lines().map(|line| if moves(line) { format!("{indent}{line}") } else { line.to_owned() });
    lines.collect::<Vec<_>>().join("\n")
}

fn next_line(source: &str, at: usize) -> usize {
    source[at..].find('\n').map_or(source.len(), |end| at + end + 1)
}

fn line_break(source: &str, at: usize) -> &'static str {
    if source[at..].starts_with("\r\n") { "\r\n" } else { "\n" }
}

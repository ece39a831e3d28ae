//! The lines of a source that match a pattern, with their context.

use std::fmt::Write;

use adtbox_sdk::{Error, Output, Result};
use regex_lite::{Regex, RegexBuilder};
use serde_json::json;

use crate::excerpt::Lines;
use crate::method::Methods;

const MAX_PATTERN: usize = 512;
const MAX_MATCHES: usize = 100;
const CONTEXT: usize = 3;
/// In characters. A longer line is searched whole, but shown cut.
const MAX_SHOWN: usize = 1000;
/// Matching takes time in proportion to this, and never more than linear time in the source.
const MAX_COMPILED_BYTES: usize = 64 << 10;

pub struct Block<'a> {
    /// Shown if there are several.
    pub name: Option<&'a str>,
    pub source: &'a str,
    pub has_methods: bool,
}

impl<'a> Block<'a> {
    pub fn plain(source: &'a str) -> Self {
        Self { name: None, source, has_methods: false }
    }
}

pub struct Pattern<'a> {
    text: &'a str,
    /// Nothing for a plain word, which is found far faster without.
    regex: Option<Result<Regex, regex_lite::Error>>,
}

/// The index of a block, and a line in it from 1.
type Place = (usize, usize);

impl<'a> Pattern<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        if text.chars().count() > MAX_PATTERN {
            return Err(Error::invalid_argument(format!("`grep` has more than {MAX_PATTERN} characters")));
        }
        // The engine ignores the case of ASCII letters only, and `\S` must keep its own.
        let lower = text.chars().map(|c| if c.is_ascii() { c.to_string() } else { c.to_lowercase().to_string() });
        let compile = || {
            RegexBuilder::new(&String::from_iter(lower)).case_insensitive(true).size_limit(MAX_COMPILED_BYTES).build()
        };
        Ok(Self { text, regex: (regex_lite::escape(text) != text).then(compile) })
    }

    pub fn search(&self, blocks: &[Block], lines: Lines) -> Result<Output> {
        self.search_under("", blocks, lines)
    }

    pub fn search_under(&self, heading: &str, blocks: &[Block], lines: Lines) -> Result<Output> {
        let (places, shown) = self.find(blocks, lines)?;
        let of_each = if lines.are_given() && blocks.len() > 1 { " of each source" } else { "" };
        let place = lines.as_place() + of_each;
        let (count, places) = (places.len(), &places[..places.len().min(MAX_MATCHES)]);
        let mut text = match count {
            0 => format!("{heading}No matches found for /{shown}/i{place}."),
            _ => format!("{heading}{count} match(es) for /{shown}/i{place}:"),
        };
        for in_block in places.chunk_by(|a, b| a.0 == b.0) {
            render(&mut text, &blocks[in_block[0].0], &Vec::from_iter(in_block.iter().map(|(_, line)| *line)));
        }
        if count > MAX_MATCHES {
            _ = write!(text, "\n\n... showing first {MAX_MATCHES} of {count} matches. Narrow your pattern.");
        }
        let matches = places.iter().map(|&(block, line)| match blocks[block].name {
            Some(name) => json!({ "block": name, "line": line }),
            None => json!({ "line": line }),
        });
        let matches = Vec::from_iter(matches);
        let data = json!({ "matchCount": count, "truncated": count > MAX_MATCHES, "matches": matches, "text": text });
        Output::text(text).with_data(&data)
    }

    /// As a regex, and failing that as plain text: `lines( items )` is both. Also gives the pattern that counted.
    fn find(&self, blocks: &[Block], lines: Lines) -> Result<(Vec<Place>, String)> {
        let lower = Vec::from_iter(blocks.iter().map(|block| block.source.to_lowercase()));
        let matching = |test: &dyn Fn(&str) -> bool| -> Vec<Place> {
            let all = lower.iter().enumerate().flat_map(|(at, text)| (1..).zip(text.lines()).map(move |it| (at, it)));
            all.filter(|(_, (number, line))| lines.contains(*number) && test(line))
                .map(|(at, (number, _))| (at, number))
                .collect()
        };
        let word = self.text.to_lowercase();
        let literally = || matching(&|line| line.contains(&word));
        let places = match &self.regex {
            None => return Ok((literally(), self.text.to_owned())),
            Some(Ok(regex)) => matching(&|line| regex.is_match(line)),
            Some(Err(_)) => Vec::new(),
        };
        let literal = if places.is_empty() { literally() } else { Vec::new() };
        match &self.regex {
            _ if !literal.is_empty() => Ok((literal, regex_lite::escape(self.text))),
            Some(Err(error)) => Err(Error::invalid_argument(format!(
                "`grep` is no valid regex ({error}), and no line holds it as plain text"
            ))
            .with_hint("escape brackets with a backslash; look-around and back references are not supported")),
            _ => Ok((places, self.text.to_owned())),
        }
    }
}

/// `matches` is sorted.
fn render(text: &mut String, block: &Block, matches: &[usize]) {
    text.extend(block.name.map(|name| format!("\n=== {name} ===")));
    // A source too large to parse is still searched, only without the labels.
    let methods = block.has_methods.then(|| Methods::of(block.source).ok()).flatten();
    let is_near = |number: usize| {
        let next = matches.get(matches.partition_point(|it| it + CONTEXT < number));
        next.is_some_and(|it| *it <= number + CONTEXT)
    };
    let mut previous: Option<(usize, Option<String>)> = None;
    for (number, line) in (1..).zip(block.source.lines()).filter(|(number, _)| is_near(*number)) {
        let label = methods.as_ref().and_then(|methods| methods.label_at(number));
        if previous.as_ref().is_some_and(|(last, owner)| last + 1 < number || *owner != label) {
            text.push_str("\n--");
        }
        if previous.is_none_or(|(_, owner)| owner != label) {
            text.extend(label.iter().map(|label| format!("\n[{label}]")));
        }
        let marker = if matches.binary_search(&number).is_ok() { '>' } else { ' ' };
        let ending = if line.chars().nth(MAX_SHOWN).is_some() { " [line cut]" } else { "" };
        _ = write!(text, "\n{marker}{number:5}: {line:.MAX_SHOWN$}{ending}");
        previous = Some((number, label));
    }
}

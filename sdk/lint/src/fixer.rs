//! Applies fixes until none is left.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use adtbox_abap::{File, Token, TokenKind};

use crate::engine::{Purpose, check, parse};
use crate::rules::LONGEST_LINE;
use crate::subject::width;
use crate::{Config, Edit, Error, Issue, lint};

const MAX_PASSES: usize = 100;
/// How often one pass may parse the source to find the fixes that break it.
const MAX_TRIALS: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fixed {
    pub source: String,
    /// How many fixes were applied.
    pub applied: usize,
    /// The rules that they belong to, sorted.
    pub rules: Vec<&'static str>,
    /// The issues of the fixed source.
    pub remaining: Vec<Issue>,
}

struct Fix {
    rule: &'static str,
    edits: Vec<Edit>,
}

/// Fixes one file, so that fixing it again changes nothing. Line endings and a BOM stay. A fix is left out if it
/// would add a parser error, make a line longer than SAP accepts, turn code into a comment or edit native SQL.
pub fn fix(path: &str, source: &str, config: &Config) -> Result<Fixed, Error> {
    let mut source = source.to_owned();
    let mut applied = Vec::new();
    let mut seen = Vec::new();
    for _ in 0..MAX_PASSES {
        let fingerprint = fingerprint(&source);
        // Rules that undo each other's fixes lead back to an earlier text, which is then as good as it gets.
        if let Some((_, count)) = seen.iter().find(|(earlier, _)| *earlier == fingerprint) {
            applied.truncate(*count);
            break;
        }
        seen.push((fingerprint, applied.len()));
        let file = parse(path, &source, config)?;
        let mut fixes = without_overlaps(check(path, &source, &file, config, Purpose::Fix));
        fixes.retain(|fix| !fix.edits.iter().any(|edit| is_within_native_code(&file, edit)));
        let harmless = harmless(path, &source, defects(&source, &file), config, &fixes);
        if harmless.is_empty() {
            break;
        }
        applied.extend(harmless.iter().map(|fix| fix.rule));
        source = apply(&source, &harmless);
    }
    let count = applied.len();
    applied.sort_unstable();
    applied.dedup();
    Ok(Fixed { remaining: lint(path, &source, config)?, source, applied: count, rules: applied })
}

fn fingerprint(source: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    source.hash(&mut hasher);
    hasher.finish()
}

/// Takes fixes in source order, sorted by rule. One that touches an earlier one waits for the next pass.
fn without_overlaps(issues: Vec<Issue>) -> Vec<Fix> {
    let mut taken = BTreeMap::new();
    let mut fixes = Vec::new();
    for Issue { rule, fix, .. } in issues {
        let Some(edits) = fix else { continue };
        let (Some(first), Some(last)) = (edits.first(), edits.last()) else { continue };
        // The whole stretch counts, as a fix may rely on what stands between its edits.
        let (start, end) = (first.bytes.start, last.bytes.end);
        if taken.range(..=end).next_back().is_none_or(|(_, earlier_end)| *earlier_end < start) {
            taken.insert(start, end);
            fixes.push(Fix { rule, edits });
        }
    }
    fixes.sort_by_key(|fix| fix.rule);
    fixes
}

/// Tries all fixes at once, then rule by rule, then in halves.
fn harmless<'f>(path: &str, source: &str, allowed: Defects, config: &Config, fixes: &'f [Fix]) -> Vec<&'f Fix> {
    let mut accepted = Vec::new();
    let mut batches = VecDeque::from([fixes]);
    for _ in 0..MAX_TRIALS {
        let Some(batch @ [first, ..]) = batches.pop_front() else { break };
        let trial: Vec<_> = accepted.iter().copied().chain(batch).collect();
        let text = apply(source, &trial);
        if parse(path, &text, config)
            .is_ok_and(|file| defects(&text, &file).iter().zip(allowed).all(|(now, before)| *now <= before))
        {
            accepted = trial;
        } else if batch.iter().any(|fix| fix.rule != first.rule) {
            batches.extend(batch.chunk_by(|a, b| a.rule == b.rule));
        } else if batch.len() > 1 {
            batches.extend(batch.chunks(batch.len().div_ceil(2)));
        }
    }
    accepted
}

/// Errors, overlong lines and comment lines: `*sflight` in the first column is no longer a work area.
type Defects = [usize; 3];

fn defects(source: &str, file: &File) -> Defects {
    let lines = |test: fn(&&str) -> bool| source.trim_start_matches('\u{feff}').lines().filter(test).count();
    [file.errors().len(), lines(|line| width(line) > LONGEST_LINE), lines(|line| line.starts_with('*'))]
}

/// There, white space can be part of a literal that spans lines.
fn is_within_native_code(file: &File, edit: &Edit) -> bool {
    let (before, after) =
        file.tokens().split_at(file.tokens().partition_point(|it| it.span().bytes().start <= edit.bytes.start));
    let is_native = |token: Option<&Token>| token.is_some_and(|token| token.kind == TokenKind::Native);
    is_native(before.last())
        && (is_native(after.first()) || before.last().is_some_and(|it| edit.bytes.start < it.span().bytes().end))
}

fn apply(source: &str, fixes: &[&Fix]) -> String {
    let mut edits: Vec<_> = fixes.iter().flat_map(|fix| &fix.edits).collect();
    edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
    let mut text = String::with_capacity(source.len());
    let mut copied = 0;
    for edit in edits {
        text += &source[copied..edit.bytes.start];
        text += &edit.text;
        copied = edit.bytes.end;
    }
    text + &source[copied..]
}

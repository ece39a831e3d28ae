//! Reads `.env` without expanding anything, so that `$TMP` and a password with `$` or `#` arrive whole.
//!
//! The usual crates expand variables and cut at `#`.

const MAX_QUOTED_LINES: usize = 200;

#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    /// In upper case.
    pub key: String,
    pub line: usize,
    /// The error says what is wrong with the line, never what is on it.
    pub value: Result<String, &'static str>,
    /// The value was followed by ` #`, which may or may not have been meant as a comment.
    pub was_cut: bool,
}

/// A malformed line is an entry too: the file may also serve other programs, so the caller decides.
pub fn parse(text: &str) -> Vec<Entry> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let lines: Vec<_> = text.split(['\n', '\r']).collect();
    let (mut entries, mut next) = (Vec::new(), 0);
    while let Some(line) = lines.get(next).map(|line| line.trim_start()) {
        next += 1;
        let line =
            line.strip_prefix("export").filter(|rest| rest.starts_with([' ', '\t'])).unwrap_or(line).trim_start();
        let (key, rest) =
            line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(line.len()));
        if key.is_empty() {
            continue;
        }
        let mut entry = Entry { key: key.to_ascii_uppercase(), line: next, value: Err("has no `=`"), was_cut: false };
        match rest.trim_start().strip_prefix('=').map(|raw| (raw, raw.trim_start())) {
            None => {}
            Some((_, value)) if value.starts_with(['"', '\'', '`']) => {
                let found = quoted(value, &lines[next..]);
                next += found.as_ref().map_or(0, |(value, _)| value.matches('\n').count());
                // In `'a' #b'`, either quote could be the closing one.
                entry.was_cut = found.as_ref().is_some_and(|(_, comment)| comment.trim_end().ends_with(&value[..1]));
                entry.value = found.map(|(value, _)| value).ok_or("has no closing quote at its end");
            }
            Some((raw, _)) => {
                let comment = [" #", "\t#"].iter().filter_map(|start| raw.find(start)).min();
                entry.was_cut = comment.is_some();
                entry.value = Ok(raw[..comment.unwrap_or(raw.len())].trim().to_owned());
            }
        }
        entries.push(entry);
    }
    entries
}

/// The value and what follows it. The closing quote is the first that only a comment follows.
fn quoted<'a>(start: &'a str, following: &[&'a str]) -> Option<(String, &'a str)> {
    let (quote, first) = start.split_at(1);
    let mut value = String::new();
    for line in [first].iter().chain(following.iter().take(MAX_QUOTED_LINES)) {
        for (at, _) in line.match_indices(quote) {
            let (before, after) = (&line[..at], &line[at + 1..]);
            if after.trim_start().is_empty() || after.starts_with([' ', '\t']) && after.trim_start().starts_with('#') {
                return Some((value + before, after));
            }
            // On a later line it opens another value, which an unclosed one must not swallow.
            if !value.is_empty() && !before.ends_with('\\') {
                return None;
            }
        }
        value.extend([line, "\n"]);
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::parse;

    fn only_value(text: &str) -> Result<String, &'static str> {
        let mut entries = parse(text);
        assert_eq!(entries.len(), 1, "{entries:?}");
        entries.remove(0).value
    }

    #[test]
    fn reads_lines_as_people_write_them() {
        for (line, value) in [
            ("A=Win#ter$1:x", "Win#ter$1:x"),
            ("\u{feff}export a = $TMP,Z*  # packages\r\n\r\n# the end", "$TMP,Z*"),
            (r#"A="say "hi" #1" "#, r#"say "hi"#),
            (r#"A="it"s\n" # why"#, r#"it"s\n"#),
            ("A='{\n  \"url\": 1\n}'", "{\n  \"url\": 1\n}"),
            ("A=", ""),
        ] {
            assert_eq!(only_value(line).as_deref(), Ok(value), "{line}");
        }
    }

    #[test]
    fn names_the_fault_of_a_malformed_line() {
        assert_eq!(only_value("A: b"), Err("has no `=`"));
        assert_eq!(only_value("A=\"b"), Err("has no closing quote at its end"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_quoted_value_arrives_whole_whatever_came_before(before in "[a-z =#$\r\n\u{e4}]{0,40}", value in "[ -&(-~\u{e4}]{0,40}") {
            let last = parse(&format!("{before}\nKEY='{value}'\n")).pop().unwrap();
            prop_assert_eq!((last.key.as_str(), last.value), ("KEY", Ok(value)));
        }

        #[test]
        fn entries_keep_their_line_numbers_in_any_text(text in "[A-C='\"`# \n\u{20ac}]{0,60}") {
            for entry in parse(&text) {
                prop_assert!(text.split('\n').nth(entry.line - 1).unwrap().trim_start().starts_with(&entry.key));
            }
        }
    }
}

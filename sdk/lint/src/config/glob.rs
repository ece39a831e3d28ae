//! The file patterns of `global.files`.

use regex_lite::Regex;

use crate::options::compile;

/// Matches paths that start with `/`, as seen from the configuration's folder.
pub(super) fn compile_glob(glob: &str) -> Result<Regex, String> {
    let mut rest = glob.trim_start_matches("./").trim_start_matches('/');
    let mut pattern = String::from("^/");
    let mut open_braces = 0usize;
    while let Some(first) = rest.chars().next() {
        let (taken, translated) = match first {
            '*' if rest.starts_with("**/") => (3, "(?:.*/)?"),
            '*' if rest.starts_with("**") => (2, ".*"),
            '*' => (1, "[^/]*"),
            '?' => (1, "[^/]"),
            '[' if rest.starts_with("[!") => (2, "[^"),
            '[' | ']' | '-' => (1, &rest[..1]),
            '{' => {
                open_braces += 1;
                (1, "(?:")
            }
            ',' if open_braces > 0 => (1, "|"),
            '}' if open_braces > 0 => {
                open_braces -= 1;
                (1, ")")
            }
            '(' | '|' => return Err(format!("holds `{glob}`, but only *, **, ?, [..] and {{a,b}} are supported")),
            _ => (first.len_utf8(), &*regex_lite::escape(&rest[..first.len_utf8()])),
        };
        pattern += translated;
        rest = &rest[taken..];
    }
    compile(&(pattern + "$")).map_err(|_| format!("holds `{glob}`, whose brackets do not pair up"))
}

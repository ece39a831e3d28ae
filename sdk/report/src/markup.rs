//! Text from SAP or a user's file, made safe for HTML and Markdown.

use crate::{printable, printable_line};

/// For an element's content or a quoted attribute.
pub fn html_text(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}

/// One line that starts no emphasis, link, tag, formula or table cell. It must not begin a line of its own.
pub fn markdown_text(text: &str) -> String {
    let characters: Vec<_> = printable_line(text).chars().collect();
    let is_word_at =
        |index: Option<usize>| index.and_then(|it| characters.get(it)).is_some_and(|c| c.is_alphanumeric());
    let mut safe = String::with_capacity(text.len());
    for (index, &character) in characters.iter().enumerate() {
        let (after_word, before_word) = (is_word_at(index.checked_sub(1)), is_word_at(Some(index + 1)));
        let is_markup = match character {
            '_' => !(after_word && before_word),
            // Bare addresses become links.
            ':' => characters.get(index + 1) == Some(&'/'),
            '.' => index >= 3 && characters[index - 3..index].iter().all(|c| c.eq_ignore_ascii_case(&'w')),
            _ => r"\`*[]<>&|~#$@".contains(character),
        };
        safe.extend(is_markup.then_some('\\'));
        safe.push(character);
    }
    safe
}

/// A block of code whose fence is longer than any that the code holds. It ends in a newline.
pub fn markdown_block(language: &'static str, code: &str) -> String {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", printable(code).trim_end_matches('\n'))
}

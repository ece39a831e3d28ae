//! Text from SAP or a user's file, made safe for terminals and XML.

use std::borrow::Cow;

/// Spells out as `\u{1b}` whatever could steer a terminal, reorder text or is barred from XML.
/// Tabs and line feeds stay, and CRLF becomes a line feed.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        if is_unprintable(character) {
            safe.extend(character.escape_unicode());
        } else {
            safe.push(character);
        }
    }
    safe.into()
}

/// Like [`printable`], with a space for each tab and line feed, so that the text cannot pose as further lines.
pub fn printable_line(text: &str) -> Cow<'_, str> {
    let safe = printable(text);
    if safe.contains(['\n', '\t']) { safe.replace(['\n', '\t'], " ").into() } else { safe }
}

fn is_unprintable(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        // Line separators, direction overrides and isolates, and the two that XML has no place for.
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    }
}

//! The one line-ending rule for source code.

/// Source text with LF line ends and no byte order mark.
///
/// SAP serves CRLF and accepts both, so everything is read, compared and written in this form.
pub fn normalize_source(text: &str) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let lines: Vec<&str> = text.split('\n').map(|line| line.trim_end_matches('\r')).collect();
    lines.join("\n")
}

//! Rules about lines, white space and alignment.

mod lines;

pub(crate) use self::lines::LONGEST_LINE;
use crate::Rule;

pub(super) static RULES: &[Rule] = &[
    lines::SEVEN_BIT_ASCII,
    lines::CONTAINS_TAB,
    lines::FINAL_NEWLINE,
    lines::LINE_BREAK_STYLE,
    lines::LINE_LENGTH,
    lines::SEQUENTIAL_BLANK,
    lines::WHITESPACE_END,
];

//! How the grammar's tables name tokens. The build script shares this file.

/// Declares a bit for each class, and lists the classes for the build script.
macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident = $bit:literal,)*) => {
        $($(#[$doc])* pub const $name: u32 = 1 << $bit;)*
        #[allow(dead_code)]
        pub const CLASSES: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

classes! {
    /// Any token.
    ANY = 0,
    /// A word that can be a name, whether or not it is also a keyword.
    NAME = 1,
    /// `<name>`
    FIELD_SYMBOL = 2,
    /// A name before the parenthesis of a call.
    CALLEE = 3,
    /// A name before `=>`.
    OWNER = 4,
    /// A name with `~` in it.
    QUALIFIED = 5,
    /// A name that starts with a backslash.
    PATH = 6,
    /// `/5`, a column on a new line of a list.
    LIST_COLUMN = 7,
    NUMBER = 8,
    LITERAL = 9,
    TEMPLATE = 10,
    TEMPLATE_START = 11,
    TEMPLATE_MIDDLE = 12,
    TEMPLATE_END = 13,
    /// A name that is no keyword and that nothing touches on its right: the quick way through most operands.
    LONE = 14,
    /// `e001`
    MESSAGE_NUMBER = 15,
    /// The end of the statement. This class and those after it describe a place, and take no token.
    END = 16,
    /// No white space comes before.
    GLUED = 17,
    /// White space comes before, or a literal is on either side, which needs none.
    SPACED = 18,
    /// The parenthesis that closes a call comes before.
    AFTER_CALL = 19,
    /// The next token is not the start of a longer operand, as `table` is in `table-field`.
    WHOLE = 20,
}

const CLASS_BITS: u16 = 21;

/// The bit that stands for a word in a guard. Words share bits, so a guard can only rule a branch out.
pub const fn word_bit(word: u16) -> u64 {
    1 << (CLASS_BITS + word % (64 - CLASS_BITS))
}

/// The size of the hash table of words.
pub const SLOTS: usize = 4096;

/// Where the search for a word starts, in any letter case.
pub fn slot(word: &[u8]) -> usize {
    let hash = word.iter().fold(0u32, |hash, byte| (hash ^ u32::from(byte | 0x20)).wrapping_mul(0x9e37_79b1));
    (hash >> (32 - SLOTS.ilog2())) as usize
}

//! Input beyond these limits is refused with [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded).

/// The size of one source text.
pub const MAX_BYTES: usize = 16 << 20;

/// How deep blocks nest, and how deep parentheses, brackets and string templates nest in one statement.
pub const MAX_NESTING: usize = 100;

/// The tokens of all statements of a file, with the start of a chain counted once for each of its parts.
pub const MAX_TOKENS: usize = 1_500_000;

/// The statements and comments of a file.
pub const MAX_STATEMENTS: usize = 250_000;

/// The tokens of one statement.
pub const MAX_STATEMENT_TOKENS: usize = 500_000;

//! SAPLint and the lint command.

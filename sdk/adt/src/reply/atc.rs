//! ATC runs and their results.

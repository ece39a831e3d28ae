//! ATC.

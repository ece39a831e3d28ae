//! Dumps, traces and logs.

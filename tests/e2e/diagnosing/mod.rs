//! Syntax checks, diffs, quick fixes, dumps and traces.

//! ABAP Unit runs and their coverage.

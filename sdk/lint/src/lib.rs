//! Lint rules for ABAP, configured as abaplint is.

//! ABAP Unit.

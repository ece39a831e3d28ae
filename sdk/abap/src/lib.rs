//! A lexer, grammar and outline for ABAP and CDS.

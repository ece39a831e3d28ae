//! A lexer, grammar and outline for ABAP and CDS.
//!
//! [`parse`] never fails: it reads what it can and lists the rest in [`File::errors`].
//!
//! ```
//! use adtbox_abap::{Options, StatementKind, parse};
//!
//! let file = parse("DATA: a TYPE i, b TYPE i.", &Options::default());
//! let kinds: Vec<_> = file.statements().map(|statement| statement.kind()).collect();
//! assert_eq!(kinds, [StatementKind::Data, StatementKind::Data]);
//! assert!(file.errors().is_empty());
//! ```

mod block;
pub mod cds;
mod classify;
mod doubt;
mod error;
mod file;
mod grammar;
mod keys;
mod lexer;
pub mod limits;
mod matcher;
mod node;
mod node_kind;
mod outline;
mod outliner;
mod release;
mod roles;
mod split;
mod statement;
mod statement_kind;
mod structure;
mod terminal;
mod token;

pub use block::{Block, BlockKind, Branch, Item};
pub use error::{Error, ErrorKind};
pub use file::{File, Options, parse};
pub use lexer::lex;
pub use node::Node;
pub use node_kind::NodeKind;
pub use outline::{Class, ClassKind, Direction, Method, Outline, Parameter, Routine, Section, Visibility};
pub use release::Release;
pub use statement::Statement;
pub use statement_kind::StatementKind;
pub use token::{Position, Span, Token, TokenKind};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/abap-parser.md")]
struct Manual;

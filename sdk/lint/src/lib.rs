//! Lint rules for ABAP and CDS, with abaplint's rule names and configuration format. No I/O.
//!
//! ```
//! use adtbox_lint::{Config, fix, lint};
//!
//! let config = Config::from_file(r#"{ rules: { whitespace_end: true } }"#)?;
//! let issues = lint("zdemo.prog.abap", "REPORT zdemo. \n", &config)?;
//! assert_eq!((issues[0].rule, issues[0].line, issues[0].column), ("whitespace_end", 1, 14));
//! assert_eq!(fix("zdemo.prog.abap", "REPORT zdemo. \n", &config)?.source, "REPORT zdemo.\n");
//! # Ok::<(), adtbox_lint::Error>(())
//! ```

mod config;
mod engine;
mod fixer;
mod issue;
mod options;
mod rule;
mod rules;
mod subject;

pub use adtbox_abap::Release;
pub use config::{Config, Preset, Unsupported};
pub use engine::lint;
pub use fixer::{Fixed, fix};
pub use issue::{Edit, Issue, Severity};
pub use options::{DefaultValue, RuleOption};
pub use rule::Rule;
pub use rules::{rule, rules};
pub use subject::Language;

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The configuration is malformed. The text names the place.
    Config(String),
    /// The file's name ends in neither `.abap` nor `.asddls`.
    FileType(String),
    /// The source is beyond one of the parser's limits, so nothing was checked.
    Limit(String),
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Config(message) | Self::Limit(message) => f.write_str(message),
            Self::FileType(name) => write!(f, "{name} is neither ABAP (.abap) nor CDS (.asddls)"),
        }
    }
}

impl std::error::Error for Error {}

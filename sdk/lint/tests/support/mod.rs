//! Checks one rule against a table of cases.

#![allow(dead_code, reason = "each test program uses its own share")]

use adtbox_lint::{Config, Release, fix, lint};

/// One rule with its options, in a file of some name and release.
#[derive(Clone, Copy)]
pub struct Setup {
    rule: &'static str,
    options: &'static str,
    file: &'static str,
    release: Release,
}

pub fn rule(rule: &'static str) -> Setup {
    Setup { rule, options: "true", file: "zexample.prog.abap", release: Release::V758 }
}

impl Setup {
    /// In JSON5.
    pub fn options(self, options: &'static str) -> Self {
        Self { options, ..self }
    }

    pub fn file(self, file: &'static str) -> Self {
        Self { file, ..self }
    }

    pub fn release(self, release: Release) -> Self {
        Self { release, ..self }
    }

    pub fn config(self) -> Config {
        let mut config = Config::from_file(&format!("{{ rules: {{ '{}': {} }} }}", self.rule, self.options)).unwrap();
        assert_eq!(config.unsupported(), []);
        config.set_release(self.release);
        config
    }

    /// Each case is a source and the lines of its issues. A BOM and CRLF must make no difference.
    #[track_caller]
    pub fn finds(self, cases: &[(&str, &[u32])]) -> Self {
        for (source, expected) in cases {
            for source in [source.to_string(), as_saved_on_windows(source)] {
                let issues = lint(self.file, &source, &self.config()).unwrap();
                let lines: Vec<_> = issues.iter().map(|issue| issue.line).collect();
                assert_eq!(lines, *expected, "{} in:\n{source}\n{issues:#?}", self.rule);
            }
        }
        self
    }

    /// Each case is a source before and after fixing. A BOM and CRLF must stay, and a second run change nothing.
    #[track_caller]
    pub fn fixes(self, cases: &[(&str, &str)]) -> Self {
        let fixed = |source: &str| fix(self.file, source, &self.config()).unwrap().source;
        for (before, after) in cases {
            assert_eq!(fixed(before), *after, "{}", self.rule);
            assert_eq!(fixed(after), *after, "{}, the second time", self.rule);
            if before.contains('\n') {
                assert_eq!(fixed(&as_saved_on_windows(before)), as_saved_on_windows(after), "{}", self.rule);
            }
        }
        self
    }
}

pub fn as_saved_on_windows(source: &str) -> String {
    format!("\u{feff}{}", source.replace('\n', "\r\n"))
}

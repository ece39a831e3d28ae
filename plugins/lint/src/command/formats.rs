//! The forms of the report. Text and JSON are ARC-1's; the others are shared with every check.

use adtbox_report::{Colour, Finding, Grouping, Position, Report, Severity, printable_line};
use adtbox_sdk::arguments;
use adtbox_sdk::context::{self, Terminal};
use serde::Serialize;

#[arguments]
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Text,
    Annotated,
    Json,
    Checkstyle,
    Sarif,
    Junit,
    Gitlab,
}

/// ARC-1's issue, and its file.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FileIssue<'a> {
    file: &'a str,
    rule: &'a str,
    message: &'a str,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    severity: &'a str,
}

impl<'a> FileIssue<'a> {
    pub fn of(finding: &'a Finding) -> Self {
        let numbers = |at: Option<Position>| at.map_or((1, 1), |at| (at.line, at.column.unwrap_or(1)));
        let ((line, column), (end_line, end_column)) = (numbers(finding.start), numbers(finding.end));
        let Finding { file, rule, message, severity, .. } = finding;
        let (file, severity) = (file.as_deref().unwrap_or_default(), severity.label());
        Self { file, rule, message, line, column, end_line, end_column, severity }
    }
}

impl Format {
    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Text | Self::Annotated)
    }

    pub fn for_terminal(self) -> Self {
        if self == Self::Text && context::terminal().is_some() { Self::Annotated } else { self }
    }

    /// Whether it prints an issue's source line, or takes its fingerprint from it.
    pub fn shows_source(self) -> bool {
        !matches!(self, Self::Text | Self::Json | Self::Checkstyle)
    }

    pub fn write(self, report: Report, gap_files: &[String], names_files: bool) -> String {
        match self {
            Self::Text => lines(&report, names_files),
            Self::Annotated => {
                let colour = if context::terminal() == Some(Terminal::Colour) { Colour::Ansi } else { Colour::Off };
                in_characters(report).annotated(Grouping::ByFile, colour)
            }
            Self::Json => json(report, gap_files),
            Self::Checkstyle => report.checkstyle(|finding| format!("abaplint.{}", finding.rule)),
            Self::Sarif => in_characters(report).sarif(),
            Self::Junit => report.junit(),
            Self::Gitlab => report.gitlab(),
        }
    }
}

pub fn line(finding: &Finding, names_file: bool) -> String {
    let FileIssue { file, rule, message, line, column, severity, .. } = FileIssue::of(finding);
    let (file, colon) = if names_file { (file, ":") } else { ("", "") };
    printable_line(&format!("{file}{colon}{line}:{column} [{severity}] {rule}: {message}")).into_owned()
}

fn lines(report: &Report, names_files: bool) -> String {
    if report.findings.is_empty() && report.gaps.is_empty() {
        return if report.in_baseline == 0 { "No issues found." } else { "No new issues found." }.to_owned();
    }
    let issues = report.findings.iter().map(|finding| line(finding, names_files) + "\n");
    issues.chain(report.gaps.iter().map(|gap| format!("incomplete: {}\n", printable_line(gap)))).collect()
}

/// An array has no other place for a gap, so each is an error on its file.
fn json(Report { mut findings, gaps, .. }: Report, gap_files: &[String]) -> String {
    for (gap, file) in gaps.into_iter().zip(gap_files) {
        findings.push(Finding { file: Some(file.clone()), ..Finding::new("incomplete", Severity::Error, gap) });
    }
    let issues: Vec<_> = findings.iter().map(FileIssue::of).collect();
    serde_json::to_string_pretty(&issues).expect("strings and numbers are valid JSON")
}

/// The linter counts columns in UTF-16 units, as abaplint does. SARIF and the markers count characters.
fn in_characters(mut report: Report) -> Report {
    for Finding { start, end, source_line, .. } in &mut report.findings {
        let (Some(text), Some(first)) = (source_line.as_deref().filter(|text| !text.is_ascii()), *start) else {
            continue;
        };
        let on_line = [start, end].into_iter().flatten().filter(|at| at.line == first.line);
        for column in on_line.filter_map(|at| at.column.as_mut()) {
            let before = text.encode_utf16().take(column.saturating_sub(1) as usize);
            *column -= before.filter(|unit| (0xDC00..0xE000).contains(unit)).count() as u32;
        }
    }
    report
}

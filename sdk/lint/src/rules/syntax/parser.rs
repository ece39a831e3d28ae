//! Rules that pass on the parser's errors.

use adtbox_abap::{Error, ErrorKind};

use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Rule, Severity};

pub(crate) fn is_about_nesting(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::UnclosedBlock | ErrorKind::Misplaced)
}

pub(super) fn pass_on(error: &Error, report: &mut Report) {
    report
        .add(error.span, &error.message)
        .rejected(error.certain || error.kind == ErrorKind::NotInCloud)
        .doubtful(error.kind == ErrorKind::PossibleMacro || is_about_nesting(error.kind) && !error.certain);
}

pub(super) const PARSER_ERROR: Rule = Rule {
    name: "parser_error",
    summary: "Write statements that exist in the configured release",
    explanation: "Reports a statement that is misspelt, lacks its period, needs a later release or is not allowed \
                  in ABAP Cloud. Name macros from other files in `syntax.globalMacros`; under a preset, what \
                  looks like a call of one is only a warning.",
    bad: "DATA total TYPE i\ntotal = 1.",
    good: "DATA total TYPE i.\ntotal = 1.",
    check: parser_error,
    ..Rule::ERROR
};

fn parser_error(subject: &Subject, _: &Options, report: &mut Report) {
    for error in subject.file.errors().iter().filter(|error| !is_about_nesting(error.kind)) {
        pass_on(error, report);
    }
}

pub(super) const STRUCTURE: Rule = Rule {
    name: "structure",
    summary: "Close every block, and keep statements where they belong",
    explanation: "Reports a block without its closing statement, and `ELSE`, `WHEN`, `ENDIF` and the like \
                  outside their block. Unless it is set itself, this rule takes the setting of `parser_error`.",
    bad: "IF total > 0.\n  WRITE total.",
    good: "IF total > 0.\n  WRITE total.\nENDIF.",
    check: structure,
    ..Rule::ERROR
};

fn structure(subject: &Subject, _: &Options, report: &mut Report) {
    if let Some(define) = subject.file.macro_that_hides_blocks() {
        let message = "the blocks of this file were not checked, because this macro opens or closes one";
        report.add(define.span(), message).severity = Severity::Info;
    }
    for error in subject.file.errors().iter().filter(|error| is_about_nesting(error.kind)) {
        pass_on(error, report);
    }
}

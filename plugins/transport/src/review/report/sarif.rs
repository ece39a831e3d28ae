//! The review for code scanning, with the names that abapGit gives the files.

use adtbox_report::{AbapGitFile, Position, Report};

use super::words;
use crate::review::model::{Finding, Object, Review};

pub fn write(review: &Review) -> String {
    let findings = review.findings().into_iter().map(|(object, finding)| placed(object, finding));
    let mut report = Report::new("adtbox transport review", findings.collect(), Some(review.fail_on));
    report.gaps.extend(review.gaps().iter().map(|gap| format!("{}: {}", words::subject_of(gap), gap.reason)));
    let skipped = review.skipped.iter().map(|check| format!("{}: left out with --skip", check.title()));
    let uncovered = review.uncovered.iter().map(|it| format!("{}: {}", it.entry, it.reason));
    report.omissions.extend(skipped.chain(uncovered).chain(review.notes.iter().cloned()));
    report.sarif()
}

fn placed(object: &Object, finding: &Finding) -> adtbox_report::Finding {
    let file =
        finding.source.as_ref().map_or_else(|| AbapGitFile::metadata(&object.kind, &object.name), |it| it.file());
    let rule = format!("{}/{}", finding.check.id(), finding.rule);
    adtbox_report::Finding {
        rule_title: Some(words::origin(finding)),
        object: Some(object.label()),
        start: finding.line.filter(|_| file.same_lines).map(Position::line),
        file: Some(file.name),
        source_line: object.code_of(finding).map(String::from),
        ..adtbox_report::Finding::new(rule.trim_end_matches('/'), finding.severity, &finding.message)
    }
}

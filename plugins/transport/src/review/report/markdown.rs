//! The review for a ticket or a pull request: GitHub's dialect, without HTML.

use std::fmt::Write;

use adtbox_report::{Verdict, markdown_block, markdown_text as text};

use super::words;
use crate::review::model::{Check, Review};
use crate::review::verdict::Status;

/// With these, a report usually fits a comment, which may have about 65,000 characters.
const MAX_FINDINGS: usize = 50;
const MAX_BYTES: usize = 60_000;

pub fn write(review: &Review) -> String {
    let (request, verdict) = (&review.request, review.verdict());
    let sign = sign(match verdict {
        Verdict::Passed => Status::Passed,
        Verdict::Failed => Status::Failed,
        Verdict::Incomplete => Status::Incomplete,
    });
    let mut page = format!("## {sign}Review of {}: {}\n\n", text(&review.id), words::verdict(verdict));
    _ = writeln!(page, "**{}**\n", text(&words::headline(review)));
    let facts = [("Request", request.description.clone())].into_iter().chain(words::facts(review));
    facts.for_each(|(name, value)| _ = writeln!(page, "- {name}: {}", text(&value)));
    page.push('\n');
    checks(&mut page, review);
    let gaps = review.gaps().into_iter().map(|gap| (words::subject_of(&gap), gap.reason));
    list(&mut page, "Not checked", gaps);
    findings(&mut page, review);
    objects(&mut page, review);
    list(&mut page, "Covered by no check", review.uncovered.iter().map(|it| (it.entry.clone(), it.reason.to_owned())));
    list(&mut page, "Notes", review.notes.iter().map(|note| ("Note".to_owned(), note.clone())));
    changes(&mut page, review);
    page
}

fn sign(status: Status) -> &'static str {
    match status {
        Status::Passed => "✅ ",
        Status::Failed => "❌ ",
        Status::Incomplete => "⚠️ ",
        Status::Skipped | Status::NotApplicable => "",
    }
}

/// The cells are Markdown already.
fn table(page: &mut String, titles: &[&str], rows: impl Iterator<Item = Vec<String>>) {
    _ = writeln!(page, "| {} |\n|{}", titles.join(" | "), "---|".repeat(titles.len()));
    rows.for_each(|cells| _ = writeln!(page, "| {} |", cells.join(" | ")));
}

fn list(page: &mut String, title: &str, items: impl Iterator<Item = (String, String)>) {
    let items: String = items.map(|(subject, said)| format!("- **{}**: {}\n", text(&subject), text(&said))).collect();
    if !items.is_empty() {
        _ = write!(page, "\n### {title}\n\n{items}");
    }
}

fn checks(page: &mut String, review: &Review) {
    let row = |check: Check| {
        let result = format!("{}{}", sign(review.status(check)), words::result(review, check));
        vec![check.title().to_owned(), result, words::detail(review, check)]
    };
    table(page, &["Check", "Result", "Details"], Check::ALL.into_iter().map(row));
}

fn findings(page: &mut String, review: &Review) {
    let findings = review.findings();
    if findings.is_empty() {
        return;
    }
    page.push_str("\n### Findings\n\n");
    let rows = findings.iter().take(MAX_FINDINGS).map(|(object, finding)| {
        let label = finding.severity.label();
        let severity = if review.blocks(finding) { format!("**{label}**") } else { label.to_owned() };
        let age = words::age(object, finding).map(|age| format!(" ({age})")).unwrap_or_default();
        let place = text(&words::place(object, finding)) + &age;
        vec![severity, place, text(&finding.message), text(&words::origin(finding))]
    });
    table(page, &["Severity", "Where", "Finding", "Check"], rows);
    if findings.len() > MAX_FINDINGS {
        _ = writeln!(
            page,
            "\n{} more, none of them more severe, are in `--format html`.",
            findings.len() - MAX_FINDINGS
        );
    }
}

fn objects(page: &mut String, review: &Review) {
    if review.objects.is_empty() {
        return;
    }
    page.push_str("\n### Objects\n\n");
    let rows = review.objects.iter().map(|object| {
        let cells = Check::ALL.map(|check| match review.status_of(object, check) {
            Status::Passed => words::cell(review, object, check),
            status => format!("{}{}", sign(status), words::cell(review, object, check)),
        });
        [text(&object.label())].into_iter().chain(cells).collect()
    });
    table(page, &[&["Object"][..], &Check::ALL.map(Check::title)].concat(), rows);
}

/// A diff is shown whole or not at all.
fn changes(page: &mut String, review: &Review) {
    let all = review.objects.iter().flat_map(|object| object.comparisons());
    let changed: Vec<_> = all.filter(|(_, comparison)| !comparison.is_empty()).collect();
    if !changed.is_empty() {
        page.push_str("\n### Changes\n");
    }
    for (source, comparison) in changed {
        let (label, baseline) = (text(&source.id.label()), text(&words::baseline(comparison)));
        let lines = words::changed_lines((comparison.added, comparison.removed));
        _ = writeln!(page, "\n**{} {label}** {lines}, {baseline}\n", source.id.object.kind().code);
        let block = markdown_block("diff", &comparison.unified());
        let fits = page.len() + block.len() <= MAX_BYTES;
        page.push_str(if fits { &block } else { "Too long for a comment; `--format html` shows it.\n" });
    }
}

//! The review for a terminal or a log.

use std::fmt::Write;

use adtbox_report::{Colour, Severity, Verdict, printable_line};

use super::words;
use crate::review::model::{Check, Finding, Object, Review};
use crate::review::verdict::Status;

const MAX_BRIEF: usize = 20;
const PLAIN: &str = "0";
const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "1;31";
const GREEN: &str = "1;32";
const YELLOW: &str = "1;33";
const CYAN: &str = "1;36";

struct Page<'a> {
    review: &'a Review,
    colour: Colour,
    text: String,
}

/// The verdict comes last here, where a terminal leaves it in sight.
pub fn write(review: &Review, colour: Colour) -> String {
    let mut page = Page { review, colour, text: String::new() };
    page.line(&[(BOLD, &format!("{} {}", review.id, review.request.description))]);
    for (name, value) in words::facts(review) {
        page.line(&[(DIM, &format!("  {name:<12}")), (PLAIN, &value)]);
    }
    page.section("Objects", &review.objects, Page::object);
    page.section("Covered by no check", &review.uncovered, |page, it| page.item(&it.entry, it.reason));
    page.section("Notes", &review.notes, |page, note| page.line(&[(PLAIN, "  "), (PLAIN, note)]));
    page.section("Findings", &review.findings(), |page, (object, finding)| page.finding(object, finding));
    page.section("Not checked", &review.gaps(), |page, gap| page.item(&words::subject_of(gap), &gap.reason));
    page.section("Checks", &Check::ALL, |page, check| page.check(*check));
    let style = match review.verdict() {
        Verdict::Passed => GREEN,
        Verdict::Failed => RED,
        Verdict::Incomplete => YELLOW,
    };
    page.line(&[]);
    page.line(&[(style, &conclusion(review)), (PLAIN, " "), (PLAIN, &words::headline(review))]);
    page.text
}

/// The verdict, and the first of the things that stand in the way of a pass.
pub fn briefly(review: &Review) -> String {
    let gaps = review.gaps().into_iter().filter(|gap| gap.check.is_some());
    let gaps = gaps.map(|gap| format!("  - {}: {}", words::subject_of(&gap), gap.reason));
    let blocking = review.findings().into_iter().filter(|(_, finding)| review.blocks(finding));
    let blocking = blocking
        .map(|(object, it)| format!("  - {}: {} [{}]", words::place(object, it), it.message, words::origin(it)));
    let uncovered = review.uncovered.iter().map(|it| format!("  - {}: {}", it.entry, it.reason));
    let lines = [format!("{} {}", conclusion(review), words::headline(review))].into_iter();
    let lines = lines.chain(gaps).chain(blocking.take(MAX_BRIEF)).chain(uncovered.take(MAX_BRIEF));
    lines.map(|line| printable_line(&line).into_owned()).collect::<Vec<_>>().join("\n")
}

fn conclusion(review: &Review) -> String {
    format!("Review of {}: {}.", review.id, words::verdict(review.verdict()))
}

impl Page<'_> {
    fn line(&mut self, pieces: &[(&str, &str)]) {
        let painted = pieces.iter().map(|&(style, text)| match style {
            PLAIN => printable_line(text).into_owned(),
            style => self.colour.paint(style, text),
        });
        _ = writeln!(self.text, "{}", painted.collect::<String>().trim_end());
    }

    fn section<T>(&mut self, title: &str, items: &[T], write: impl Fn(&mut Self, &T)) {
        if !items.is_empty() {
            self.line(&[]);
            self.line(&[(BOLD, title)]);
        }
        items.iter().for_each(|item| write(self, item));
    }

    fn item(&mut self, subject: &str, reason: &str) {
        self.line(&[(PLAIN, &format!("  {subject}: {reason}"))]);
    }

    fn object(&mut self, object: &Object) {
        let lines = words::cell(self.review, object, Check::Diff);
        let is_compared = self.review.status_of(object, Check::Diff) == Status::Passed;
        let label = format!("  {:<36}{:<12}", object.label() + " ", if is_compared { &lines } else { "" });
        self.line(&[(PLAIN, &label), (DIM, &object.description)]);
    }

    fn finding(&mut self, object: &Object, finding: &Finding) {
        let style = match finding.severity {
            Severity::Error => RED,
            Severity::Warning => YELLOW,
            Severity::Info | Severity::Hint => CYAN,
        };
        let (message, origin) = (format!(": {} ", finding.message), format!("[{}]", words::origin(finding)));
        self.line(&[(PLAIN, "  "), (style, finding.severity.label()), (PLAIN, &message), (DIM, &origin)]);
        let age = words::age(object, finding).map(|age| format!(" ({age})")).unwrap_or_default();
        self.line(&[(DIM, "    --> "), (PLAIN, &words::place(object, finding)), (DIM, &age)]);
        if let Some(code) = object.code_of(finding) {
            self.line(&[(DIM, "      | "), (PLAIN, &format!("{:.260}", code.trim()))]);
        }
    }

    fn check(&mut self, check: Check) {
        let style = match self.review.status(check) {
            Status::Passed => GREEN,
            Status::Failed => RED,
            Status::Incomplete => YELLOW,
            Status::Skipped | Status::NotApplicable => DIM,
        };
        let (title, result) =
            (format!("  {:<12}", check.title()), format!("{:<16}", words::result(self.review, check)));
        self.line(&[(PLAIN, &title), (style, &result), (PLAIN, &words::detail(self.review, check))]);
    }
}

//! Parses one file and runs the enabled rules on it.

use adtbox_abap::limits::MAX_BYTES;
use adtbox_abap::{ErrorKind, File, TokenKind};

use crate::config::Enabled;
use crate::issue::Report;
use crate::subject::Subject;
use crate::{Config, Edit, Error, Issue, Language};

/// Lints one file, and returns its issues in source order.
///
/// `path` ends in an abapGit file name, such as `zcl_a.clas.abap`, which tells the language and the object.
/// The patterns in `exclude` see all of it.
pub fn lint(path: &str, source: &str, config: &Config) -> Result<Vec<Issue>, Error> {
    let file = parse(path, source, config)?;
    Ok(check(path, source, &file, config, Purpose::Report))
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Report,
    /// Runs only the rules that fix, and lifts `maxIssuesPerFile`.
    Fix,
}

pub(crate) fn parse<'a>(path: &str, source: &'a str, config: &Config) -> Result<File<'a>, Error> {
    let file = match Language::of(path).ok_or_else(|| Error::FileType(path.to_owned()))? {
        Language::Abap => adtbox_abap::parse(source, &config.parser),
        Language::Cds if source.len() > MAX_BYTES => {
            return Err(Error::Limit(format!("the source exceeds the limit of {MAX_BYTES} bytes")));
        }
        Language::Cds => File::default(),
    };
    match file.errors().iter().find(|error| error.kind == ErrorKind::LimitExceeded) {
        Some(limit) => Err(Error::Limit(limit.message.clone())),
        None => Ok(file),
    }
}

pub(crate) fn check<'a>(
    path: &str,
    source: &'a str,
    file: &'a File<'a>,
    config: &Config,
    purpose: Purpose,
) -> Vec<Issue> {
    let subject = Subject::new(path, source, file, config.release());
    let is_exception_class = subject.is_exception_class();
    let language = Language::of(path);
    let applies = |enabled: &&Enabled| {
        language.is_some_and(|language| enabled.rule.languages.contains(&language))
            && (purpose == Purpose::Report || enabled.rule.fixes)
            && !(is_exception_class && enabled.options.skips_exception_classes())
    };
    let mut issues = Vec::new();
    for enabled in config.rules_for(path).filter(applies) {
        let limit = if purpose == Purpose::Report { enabled.options.max_issues() } else { usize::MAX };
        let mut report = Report { rule: enabled.rule.name, severity: enabled.severity, limit, issues: Vec::new() };
        (enabled.rule.check)(&subject, &enabled.options, &mut report);
        report.issues.truncate(limit);
        if enabled.from_preset {
            report.issues.iter_mut().for_each(Issue::soften_if_doubtful);
        }
        issues.append(&mut report.issues);
    }
    let crlf = source.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    for issue in &mut issues {
        issue.fix.take_if(|edits| !is_sound(&subject, issue.rule, edits));
        for edit in issue.fix.iter_mut().flatten().filter(|edit| crlf && edit.text.contains('\n')) {
            edit.text = edit.text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
    }
    issues.sort_by_key(|issue| (issue.line, issue.column, issue.rule));
    issues
}

/// Whether the edits can be applied, and keep the comments and pragmas that they touch.
fn is_sound(subject: &Subject, rule: &str, edits: &[Edit]) -> bool {
    let mut remarks = edits
        .iter()
        .flat_map(|edit| subject.tokens_in(edit.bytes.clone()))
        .filter(|token| matches!(token.kind, TokenKind::Comment | TokenKind::Pragma));
    edits.iter().all(|edit| subject.source.get(edit.bytes.clone()).is_some())
        && edits.windows(2).all(|pair| pair[0].bytes.end <= pair[1].bytes.start)
        && (crate::rules::REMOVE_REMARKS.contains(&rule)
            || remarks.all(|remark| edits.iter().any(|edit| edit.text.contains(remark.text))))
}

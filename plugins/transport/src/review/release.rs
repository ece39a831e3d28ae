//! The review before a release.

use std::time::Duration;

use adtbox_report::Verdict;
use adtbox_sdk::reply::transport::Transport;
use adtbox_sdk::{Error, Flag, Result, code, context};

use super::report::{self, Format};
use super::{ReviewArguments, Threshold};

const ANY: &str = "any";
const DEFAULT_SECONDS: u32 = 600;
/// Longer than any release may wait.
const NO_LIMIT: Duration = Duration::from_secs(86_400);

/// A blank value never reaches a plugin. The default tells it from a flag that was not given.
pub const FINGERPRINT: Flag = Flag::new("fingerprint", "fingerprint").default(ANY);

/// The flags of `transport release` that concern the review.
pub struct Wanted {
    pub review: bool,
    pub fingerprint: Option<String>,
    pub skip: Option<String>,
    pub fail_on: Option<Threshold>,
    pub allow_uncovered: bool,
    pub variant: Option<String>,
    pub timeout: Option<u32>,
}

/// The request as it was when it passed, and what to tell the user.
pub struct Cleared {
    pub request: Transport,
    pub note: String,
}

/// Anything but a pass is an error, since a dry run would replace any other output by its preview.
pub fn clear(
    id: &str,
    Wanted { review, fingerprint, skip, fail_on, allow_uncovered, variant, timeout }: Wanted,
) -> Result<Option<Cleared>> {
    let usage = |message| Error::new(code::USAGE_ERROR, message).with_hint("nothing was released");
    let fingerprint = Some(fingerprint.ok_or_else(|| usage("--fingerprint is empty"))?).filter(|it| it != ANY);
    if !review {
        let has_options =
            fingerprint.or(skip).or(variant).is_some() || fail_on.is_some() || timeout.is_some() || allow_uncovered;
        return if has_options { Err(usage("the options of a review need --review")) } else { Ok(None) };
    }
    let (fail_on, timeout) = (fail_on.unwrap_or(Threshold::Error), timeout.unwrap_or(DEFAULT_SECONDS));
    let arguments =
        ReviewArguments { id: id.to_owned(), format: Format::Text, skip, fail_on, allow_uncovered, variant, timeout };
    let review = super::run(&arguments, fingerprint.as_deref())?;
    let said = report::briefly(&review);
    let code = match review.verdict() {
        Verdict::Passed => {
            // The review's limit must not cut off the reads that prove the release.
            context::limit_time(NO_LIMIT);
            return Ok(Some(Cleared { request: review.request, note: said }));
        }
        Verdict::Failed => code::RELEASE_BLOCKED,
        Verdict::Incomplete => code::CHECK_INCOMPLETE,
    };
    let id = &review.id;
    Err(Error::new(code, format!("{id} was not released. {said}"))
        .with_hint(format!("`adtbox transport review {id}` shows the whole review")))
}

/// `seen` is the fingerprint of an earlier review. Without one of its own, this review is incomplete anyway.
pub(super) fn expect_unchanged(id: &str, seen: Option<&str>, now: Option<&str>) -> Result<()> {
    if seen.zip(now).is_none_or(|(seen, now)| seen.trim().eq_ignore_ascii_case(now)) {
        return Ok(());
    }
    Err(Error::new(code::RELEASE_BLOCKED, format!("{id} has changed since the review with that fingerprint"))
        .with_hint("review it again; nothing was released"))
}

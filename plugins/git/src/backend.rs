//! Which backend a call means, and abapGit's list of repositories.

use adtbox_sdk::reply::git::{Repository, gcts};
use adtbox_sdk::{Error, Result, Setting, adt, arguments, code, context};
use serde::Serialize;

pub const GCTS_MODE: Setting = Setting::new("gcts", "The value of SAP_FEATURE_GCTS.");

#[arguments]
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Backend {
    Gcts,
    Abapgit,
}

/// The form of every result.
#[derive(Serialize)]
pub struct Answer<T> {
    pub backend: Backend,
    pub result: T,
}

impl Backend {
    pub fn answer<T>(self, result: T) -> Answer<T> {
        Answer { backend: self, result }
    }

    /// gCTS if the system has it.
    pub fn or_default(given: Option<Self>) -> Result<Self> {
        given.map_or_else(|| Ok(if has_gcts()? { Self::Gcts } else { Self::Abapgit }), Ok)
    }

    /// For an action that only this backend has.
    pub fn alone(self, given: Option<Self>) -> Result<()> {
        if given.is_none_or(|given| given == self) {
            return Ok(());
        }
        let name = if self == Self::Gcts { "gCTS" } else { "abapGit" };
        Err(Error::invalid_argument(format!("only {name} has this action")).with_hint("leave `backend` out"))
    }

    /// A change that was meant for gCTS must not be made through abapGit instead.
    pub fn for_change(given: Option<Self>) -> Result<()> {
        if Self::or_default(given)? == Self::Abapgit {
            return Ok(());
        }
        let message = "gCTS changes are refused, because gCTS does not say beforehand which packages they reach";
        Err(Error::new(code::POLICY_DENIED, message)
            .with_hint("nothing was changed; for abapGit, give backend=abapgit"))
    }
}

fn has_gcts() -> Result<bool> {
    match context::setting("gcts").as_deref() {
        Some("on") => Ok(true),
        Some("off") => Ok(false),
        _ => Ok(!matches!(adt::send(gcts::request(&["system"]))?.status, 403 | 404)),
    }
}

pub fn repositories() -> Result<Vec<Repository>> {
    let response = adt::send(Repository::list_request())?;
    if response.status == 404 {
        return Err(Error::new(code::CAPABILITY_NOT_AVAILABLE, "this system has no abapGit backend for ADT (404)")
            .with_hint("on premise it is an add-on, apart from abapGit itself"));
    }
    Repository::parse_all(response)
}

pub fn by_key(key: &str) -> Result<Repository> {
    find(key, |repository| repository.key == key.trim())
}

/// A package is linked at most once, so people can name a repository by it.
pub fn by_key_or_package(name: &str) -> Result<Repository> {
    find(name, |repository| repository.key == name.trim() || repository.package.eq_ignore_ascii_case(name.trim()))
}

fn find(name: &str, is_meant: impl Fn(&Repository) -> bool) -> Result<Repository> {
    let all = repositories()?;
    all.iter().find(|repository| is_meant(repository)).cloned().ok_or_else(|| {
        let known: Vec<_> = all.iter().take(20).map(|it| format!("{} ({})", it.key, it.package)).collect();
        let hint =
            if known.is_empty() { "no package is linked".to_owned() } else { format!("it has {}", known.join(", ")) };
        Error::new(code::NOT_FOUND, format!("abapGit has no repository `{name:.80}`")).with_hint(hint)
    })
}

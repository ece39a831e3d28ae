//! How a simulator is set up.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub profile: Profile,
    /// The loopback port; 0 takes any free one.
    pub port: u16,
    /// Added to every request.
    pub latency: Duration,
    /// Keeps the repository between runs. Several simulators may share one file.
    pub state_file: Option<PathBuf>,
    /// Replaces [`crate::CLIENT`].
    pub client: Option<String>,
    /// Replaces [`crate::PASSWORD`].
    pub password: Option<String>,
    pub quirks: Quirks,
}

/// Oddities of single installations, whatever their release.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quirks {
    /// The stateful header is ignored, so LOCK succeeds and every PUT gives 423.
    pub no_stateful: bool,
    /// `HEAD core/discovery` answers this status, without a token.
    pub csrf_head_status: Option<u16>,
    /// `core/discovery` answers 200 without a token.
    pub no_core_discovery_token: bool,
}

/// The release to imitate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Profile {
    Nw750,
    #[default]
    S4758,
    Abap816,
    Btp,
}

impl Profile {
    pub const ALL: [Profile; 4] = [Self::Nw750, Self::S4758, Self::Abap816, Self::Btp];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Nw750 => "7.50",
            Self::S4758 => "7.58",
            Self::Abap816 => "8.16",
            Self::Btp => "btp",
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FromStr for Profile {
    type Err = UnknownProfile;

    fn from_str(text: &str) -> Result<Self, UnknownProfile> {
        Self::ALL
            .into_iter()
            .find(|profile| profile.as_str().eq_ignore_ascii_case(text))
            .ok_or_else(|| UnknownProfile(text.to_owned()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownProfile(String);

impl fmt::Display for UnknownProfile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = Profile::ALL.map(Profile::as_str).join(", ");
        write!(f, "unknown profile `{}`: expected one of {known}", self.0)
    }
}

impl std::error::Error for UnknownProfile {}

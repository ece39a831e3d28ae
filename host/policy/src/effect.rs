//! What a request does to a system, whatever its HTTP method.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Read,
    Data,
    Sql,
    /// Harmless ABAP Unit tests.
    Test,
    Execute,
    Write,
    Transport,
    Git,
    System,
}

impl Effect {
    pub const ALL: [Self; 9] = [
        Self::Read,
        Self::Data,
        Self::Sql,
        Self::Test,
        Self::Execute,
        Self::Write,
        Self::Transport,
        Self::Git,
        Self::System,
    ];

    pub fn as_str(self) -> &'static str {
        ["read", "data", "sql", "test", "execute", "write", "transport", "git", "system"][self as usize]
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|effect| effect.as_str() == name)
    }

    pub fn mutates(self) -> bool {
        !matches!(self, Self::Read | Self::Data | Self::Sql | Self::Test)
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects(u16);

impl Effects {
    pub const NONE: Self = Self(0);
    pub const READ: Self = Self::NONE.with(Effect::Read);
    /// Every effect that changes nothing.
    pub const HARMLESS: Self = Self::READ.with(Effect::Data).with(Effect::Sql).with(Effect::Test);
    pub const WRITE: Self = Self::NONE.with(Effect::Write);

    /// What a manifest's list allows. Every effect includes `read`, since none works without look-ups.
    pub fn declared(names: &[String]) -> Result<Self, String> {
        names.iter().try_fold(Self::NONE, |effects, name| {
            let effect = Effect::parse(name).ok_or_else(|| format!("`{name:.40}` is not an effect"))?;
            Ok(effects.with(effect).with(Effect::Read))
        })
    }

    #[must_use]
    pub const fn with(self, effect: Effect) -> Self {
        Self(self.0 | 1 << effect as u16)
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, effect: Effect) -> bool {
        self.with(effect) == self
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Effect> {
        Effect::ALL.into_iter().filter(move |effect| self.contains(*effect))
    }

    pub fn mutates(self) -> bool {
        self.iter().any(Effect::mutates)
    }
}

impl FromIterator<Effect> for Effects {
    fn from_iter<T: IntoIterator<Item = Effect>>(effects: T) -> Self {
        effects.into_iter().fold(Self::NONE, Self::with)
    }
}

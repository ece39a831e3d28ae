//! The ABAP releases that the grammar tells apart.

/// A release, ordered by age. `Cloud` has the newest syntax, without the statements that ABAP Cloud forbids.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Release {
    V700,
    V702,
    V740Sp02,
    V740Sp05,
    V740Sp08,
    V750,
    V751,
    V752,
    V753,
    V754,
    V755,
    V756,
    V757,
    V758,
    /// The newest on-premise release, which accepts everything that the grammar knows.
    #[default]
    V816,
    Cloud,
}

impl Release {
    /// Every release with its name in `syntax.version` of `abaplint.json`.
    pub const ALL: [(Self, &str); 16] = [
        (Self::V700, "v700"),
        (Self::V702, "v702"),
        (Self::V740Sp02, "v740sp02"),
        (Self::V740Sp05, "v740sp05"),
        (Self::V740Sp08, "v740sp08"),
        (Self::V750, "v750"),
        (Self::V751, "v751"),
        (Self::V752, "v752"),
        (Self::V753, "v753"),
        (Self::V754, "v754"),
        (Self::V755, "v755"),
        (Self::V756, "v756"),
        (Self::V757, "v757"),
        (Self::V758, "v758"),
        (Self::V816, "v816"),
        (Self::Cloud, "Cloud"),
    ];

    /// Reads a name such as `v750` or `Cloud`, in any letter case. `open-abap` counts as 7.02.
    pub fn from_name(name: &str) -> Option<Self> {
        let mut known = Self::ALL.into_iter().chain([(Self::V702, "open-abap")]);
        known.find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|(release, _)| release)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

//! Where a finding is.

use crate::percent_decode;

/// SAP writes `…/source/main#start=86,0`, or `…/source/main#type=CLAS%2FOM;name=RUN;start=6` within a member.
#[derive(Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// Without the fragment.
    pub uri: &'a str,
    pub member: Option<Member>,
    /// From 1, at the start of the member if there is one.
    pub line: Option<u32>,
    /// From 1. SAP's column 0 stands for the whole line.
    pub column: Option<u32>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Member {
    /// Such as `CLAS/OM` for a method.
    pub kind: String,
    pub name: String,
}

impl<'a> Location<'a> {
    pub fn parse(location: &'a str) -> Self {
        let (uri, fragment) = location.split_once('#').unwrap_or((location, ""));
        let value = |key: &str| fragment.split(';').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='));
        let mut numbers = value("start").unwrap_or_default().split(',').map(|number| number.parse::<u32>().ok());
        let mut next = || numbers.next().flatten().filter(|number| *number > 0);
        let name = || percent_decode(value("name").unwrap_or_default());
        Self {
            uri,
            member: value("type").map(|kind| Member { kind: percent_decode(kind), name: name() }),
            line: next(),
            column: next().map(|offset| offset.saturating_add(1)),
        }
    }

    /// The line in the whole source, if SAP says it.
    pub fn absolute_line(&self) -> Option<u32> {
        self.line.filter(|_| self.member.is_none())
    }
}

//! The words of a source, and which objects they name.

use crate::Profile;
use crate::repository::{MAIN, Object, Repository};

/// The kinds that code can name. An access control, say, only shares the name of its view.
const NAMED: [&str; 9] = ["CLAS", "INTF", "PROG", "FUNC", "TABL", "DDLS", "DTEL", "DOMA", "TTYP"];

pub struct Word<'a> {
    pub text: &'a str,
    /// From 1.
    pub line: usize,
    /// From 0.
    pub column: usize,
}

pub fn words(source: &str) -> impl Iterator<Item = Word<'_>> {
    let lines = (1..).zip(source.lines()).filter(|(_, text)| !text.starts_with('*'));
    lines.flat_map(|(line, text)| {
        let code = text.split('"').next().and_then(|code| code.split("//").next()).unwrap_or_default();
        let mut next = 0;
        code.split(|c: char| !c.is_ascii_alphanumeric() && !"_/".contains(c)).filter_map(move |text| {
            let column = next;
            next += text.len() + 1;
            (!text.is_empty()).then_some(Word { text, line, column })
        })
    })
}

/// The active text of each part.
pub fn sources(object: &Object) -> impl Iterator<Item = (&str, &str)> {
    object.parts.iter().filter_map(|(name, part)| Some((name.as_str(), part.active.as_ref()?.text.as_str())))
}

pub fn known(repository: &Repository, profile: Profile) -> impl Iterator<Item = &Object> {
    repository.objects.values().filter(move |object| object.object_type.is_known(profile))
}

pub fn can_be_named(object: &Object) -> bool {
    NAMED.contains(&object.object_type.kind)
}

/// The parts of `user` that name `used`.
pub fn parts_using<'a>(user: &'a Object, used: &Object) -> Vec<&'a str> {
    if !can_be_named(used) || user.key() == used.key() {
        return Vec::new();
    }
    let using = sources(user).filter(|(_, text)| words(text).any(|word| word.text.eq_ignore_ascii_case(&used.name)));
    using.map(|(part, _)| part).collect()
}

pub fn source_uri(object: &Object, part: &str, profile: Profile) -> String {
    let below = if part == MAIN { "source" } else { "includes" };
    format!("{}/{below}/{part}", object.uri(profile))
}

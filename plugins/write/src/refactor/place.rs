//! Finding the object and the place in its source that a user means.

use adtbox_sdk::reply::SearchHit;
use adtbox_sdk::reply::code::{Position, Range, Selection};
use adtbox_sdk::{Error, ObjectRef, Part, Result, adt, code, short_type};

const MAX_HITS: u32 = 100;

/// Without a type, the name must be that of just one object.
pub fn find_object(kind: Option<&str>, name: &str) -> Result<ObjectRef> {
    let name = ObjectRef::checked_name(name)?;
    // The others may lie in a function group, or be one of two types.
    if let Some(kind) = kind.filter(|kind| !["FUNC", "INCL", "TABL"].contains(&short_type(kind).as_str())) {
        return ObjectRef::new(kind, &name, None);
    }
    let hits = SearchHit::parse_all(adt::send(SearchHit::request(&name, MAX_HITS))?)?;
    let named = hits.iter().filter(|hit| hit.object_name.eq_ignore_ascii_case(&name));
    let typed = named.filter(|hit| kind.is_none_or(|kind| short_type(kind) == short_type(&hit.object_type)));
    let mut found: Vec<_> = typed
        .filter_map(|hit| {
            let owner = ObjectRef::owning(&hit.uri);
            ObjectRef::new(&hit.object_type, &name, owner.as_ref().and_then(ObjectRef::group)).ok()
        })
        .collect();
    found.dedup();
    match &found[..] {
        [only] => Ok(only.clone()),
        [] => {
            Err(Error::new(code::NOT_FOUND, format!("{name} was not found")).with_hint("check the name with a search"))
        }
        several => {
            let types: Vec<_> = several.iter().map(|object| object.kind().adt_type).collect();
            Err(Error::invalid_argument(format!("several objects are named {name}"))
                .with_hint(format!("give one of {} as `type` (--adt-type)", types.join(", "))))
        }
    }
}

/// A source as the user sees it: with the draft, if there is one.
pub struct Source {
    pub object: ObjectRef,
    pub part: Part,
    pub text: String,
}

impl Source {
    pub fn find(kind: Option<&str>, name: &str, include: Option<&str>) -> Result<Self> {
        let object = find_object(kind, name)?;
        // Only a class has includes. For other types the argument is filler.
        let part = include.filter(|_| object.kind().code == "CLAS").map_or(Ok(Part::Main), Part::parse)?;
        Self::read(object, part)
    }

    pub fn read(object: ObjectRef, part: Part) -> Result<Self> {
        let text = adt::send(object.source_request(part))?.source()?;
        Ok(Self { object, part, text })
    }

    fn line(&self, line: u32) -> Result<Vec<char>> {
        let found = self.text.lines().nth((line as usize).saturating_sub(1));
        found.map(|text| text.chars().collect()).ok_or_else(|| {
            let count = self.text.lines().count();
            Error::invalid_argument(format!("there is no line {line}: {} ends at line {count}", self.label()))
        })
    }

    /// Before the character in column `col`, or before the line's first word.
    pub fn start(&self, line: u32, col: Option<u32>) -> Result<Position> {
        let characters = self.line(line)?;
        let indentation = characters.iter().take_while(|c| c.is_whitespace()).count();
        let before = col.map_or(indentation, |col| (col as usize).saturating_sub(1));
        let within = characters.get(..before).ok_or_else(|| {
            Error::invalid_argument(format!("line {line} of {} has only {} columns", self.label(), characters.len()))
        })?;
        Ok(after(line, within))
    }

    /// After the character in column `col`, or after the line's last word.
    pub fn end(&self, line: u32, col: Option<u32>) -> Result<Position> {
        let characters = self.line(line)?;
        let length = characters.iter().rposition(|c| !c.is_whitespace()).map_or(0, |last| last + 1);
        Ok(after(line, &characters[..col.map_or(length, |col| length.min(col as usize))]))
    }

    /// The whole name that has a character in column `col`.
    pub fn name_at(&self, line: u32, col: u32) -> Result<Range> {
        let (characters, at) = (self.line(line)?, (col as usize).saturating_sub(1));
        let is_in_name = |c: &&char| c.is_ascii_alphanumeric() || "_/".contains(**c);
        let (before, rest) = characters.split_at(at.min(characters.len()));
        let (start, end) = (before.len() - before.iter().rev().take_while(is_in_name).count(), before.len());
        let end = end + rest.iter().take_while(is_in_name).count();
        if end == before.len() {
            return Err(Error::invalid_argument(format!("there is no name in line {line}, column {col}"))
                .with_hint(format!("both count from 1, and the line is `{:.120}`", String::from_iter(&characters))));
        }
        Ok(Range { start: after(line, &characters[..start]), end: after(line, &characters[..end]) })
    }

    pub fn select(&self, range @ Range { start, end }: Range) -> Result<Selection> {
        if (start.line, start.column) >= (end.line, end.column) {
            return Err(Error::invalid_argument("the selection is empty, or ends before it starts"));
        }
        Ok(Selection { object: self.object.clone(), part: self.part, range })
    }

    pub fn label(&self) -> String {
        label(&self.object, self.part)
    }
}

/// SAP counts columns from 0, in UTF-16 units.
fn after(line: u32, characters: &[char]) -> Position {
    Position { line, column: characters.iter().map(|c| c.len_utf16() as u32).sum() }
}

pub fn label(object: &ObjectRef, part: Part) -> String {
    if part == Part::Main { object.to_string() } else { format!("{object} include {}", part.as_str()) }
}

//! Changes that SAP works out and makes itself. Every object that SAP says is affected must be allowed.

use crate::bindings::adtbox::plugin::refactorings as host;
use crate::objects::to_wire;
use crate::reply::code::{Edit, Range, Selection};
use crate::{ObjectRef, Part, Request, Result, adt};

/// A dry run reports nothing.
#[derive(Debug)]
pub struct Refactored {
    pub sources: Vec<(ObjectRef, Part)>,
    pub transport: Option<String>,
}

#[derive(Debug)]
pub struct Moved {
    /// The package that the object was in. If that is the new one, nothing was done.
    pub from: String,
    pub transport: Option<String>,
}

/// Renames what is at that place, wherever it is used.
pub fn rename(place: &Selection, new_name: &str, transport: Option<&str>) -> Result<Refactored> {
    outcome(host::rename(&selection(place), new_name, transport)?)
}

/// Moves statements into a new method, with the parameters that SAP proposes.
pub fn extract_method(
    statements: &Selection,
    name: &str,
    visibility: Option<&str>,
    transport: Option<&str>,
) -> Result<Refactored> {
    outcome(host::extract_method(&selection(statements), name, visibility, transport)?)
}

/// All are authorized before the first is moved. With `from`, each must be in that package now.
pub fn move_objects(
    objects: &[ObjectRef],
    from: Option<&str>,
    to: &str,
    transport: Option<&str>,
) -> Result<Vec<Moved>> {
    let moved = host::move_objects(&objects.iter().map(to_wire).collect::<Vec<_>>(), from, to, transport)?;
    Ok(moved.into_iter().map(|(from, transport)| Moved { from, transport }).collect())
}

/// Sends an [`Edit::request`]. A dry run can see past it if the fix is known to do nothing but give edits.
pub fn fix_edits(request: Request) -> Result<Vec<Edit>> {
    Edit::parse_all(adt::from_wire(host::fix_edits(&adt::to_wire(request)))?)
}

fn selection(Selection { object, part, range: Range { start, end } }: &Selection) -> host::Selection {
    let (start, end) = ((start.line, start.column), (end.line, end.column));
    host::Selection { object: to_wire(object), part: part.as_str().to_owned(), start, end }
}

fn outcome(host::Refactored { sources, transport }: host::Refactored) -> Result<Refactored> {
    let sources = sources.iter().map(|(object, part)| {
        Ok((ObjectRef::new(&object.kind, &object.name, object.group.as_deref())?, Part::parse(part)?))
    });
    Ok(Refactored { sources: sources.collect::<Result<_>>()?, transport })
}

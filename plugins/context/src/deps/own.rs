//! The object's own sources and documentation.

use std::collections::BTreeSet;

use adtbox_abap::{Options, parse};
use adtbox_sdk::reply::document::Documentation;
use adtbox_sdk::{ObjectRef, Part, Response, Result, Reuse, adt};

use super::names::Names;
use super::report::Report;
use super::unparsed;
use crate::fetch::{self, Wanted, tolerate};
use crate::target::{Kind, naming};

/// A behavior pool has all of its code in these. What only the tests use is no dependency.
const LOCAL_PARTS: [Part; 2] = [Part::Definitions, Part::Implementations];
const MAX_INCLUDES: usize = 50;

/// What to call a source, and its text.
type Labelled = (String, String);

pub fn read(
    kind: Kind,
    name: &str,
    group: Option<&str>,
    documented: bool,
    report: &mut Report,
) -> Result<Vec<Labelled>> {
    let object = adt::locate(kind.code(), name, group)?;
    let locals = if kind == Kind::Class { &LOCAL_PARTS[..] } else { &[] };
    let requests =
        [&Part::Main].into_iter().chain(locals).map(|part| object.source_request(*part).reuse(Reuse::Revalidate));
    let documentation = documented.then(|| ObjectRef::new("SKTD", name, None)).transpose()?;
    let documentation = documentation.map(|it| it.metadata_request().query("version", "active"));
    let mut replies = adt::send_all(requests.chain(documentation)).into_iter();

    let main = replies.next().into_iter().map(|reply| reply?.source()).collect::<Result<String>>();
    let mut sources = vec![(name.to_owned(), main.map_err(|error| naming(&object, error))?)];
    for (part, reply) in locals.iter().zip(&mut replies) {
        let label = format!("the include {}", part.as_str());
        sources.extend(optional(&label, reply.and_then(Response::source), report)?.map(|text| (label, text)));
    }
    if let Some(reply) = replies.next() {
        let document = reply.and_then(Response::xml).and_then(|root| Documentation::of(&root));
        let markdown = optional("the documentation", document, report)?.map(|it| it.markdown().trim().to_owned());
        report.documentation = markdown.filter(|text| !text.is_empty());
    }
    Ok(sources)
}

/// It is no loss if this does not exist, but it is if it cannot be read.
fn optional<T>(label: &str, result: Result<T>, report: &mut Report) -> Result<Option<T>> {
    let result = tolerate(result)?;
    let error = result.as_ref().err().filter(|error| !error.is_absent());
    report.doubts.extend(error.map(|error| format!("Could not read {label}: {error}")));
    Ok(result.ok())
}

/// The names in these sources, and in the programs that they include.
pub fn names(mut sources: Vec<Labelled>, report: &mut Report) -> Result<Names> {
    let (mut names, mut followed) = (Names::default(), BTreeSet::new());
    while !sources.is_empty() {
        for (label, text) in sources.drain(..) {
            let unread = names.collect(&parse(&text, &Options::default()));
            report.doubts.extend(unread.map(|error| unparsed(&label, &error)));
        }
        let new = names.includes.difference(&followed).take(MAX_INCLUDES - followed.len());
        let wanted: Vec<_> = new.map(|name| Wanted { name: name.clone(), types: Wanted::INCLUDE }).collect();
        for (source, Wanted { name, .. }) in fetch::sources(&wanted)?.into_iter().zip(wanted) {
            match source {
                Ok(source) => sources.push((name.clone(), source.text)),
                Err(error) => report.doubts.push(format!("Could not read the include {name}: {error}")),
            }
            followed.insert(name);
        }
    }
    let left: Vec<_> = names.includes.difference(&followed).map(String::as_str).collect();
    report
        .doubts
        .extend((!left.is_empty()).then(|| format!("Includes past {MAX_INCLUDES}, not read: {}", left.join(", "))));
    Ok(names)
}

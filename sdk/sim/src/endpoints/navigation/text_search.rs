//! The search in source code. No reply is on record, so this has only what clients are known to read.

use super::words::{known, source_uri, sources};
use crate::Profile;
use crate::http::{Reply, XML};
use crate::refusal::Refusal;
use crate::routes::{Call, Outcome};
use crate::xml::{CORE, Element, namespace};

pub fn search(call: &mut Call, _: &[&str]) -> Outcome {
    let (request, profile) = (call.request, call.profile);
    // SAP does not map the spelling `textSearch`.
    if profile == Profile::Nw750 || !request.path.ends_with("textsearch") {
        return Err(Refusal::EndpointAbsent(request.path.clone()));
    }
    let media_type = request.negotiate(&[XML])?;
    let wanted = request.required("searchString")?.to_lowercase();
    let index = |name| request.required(name)?.parse::<usize>().map_err(|_| Refusal::ParameterInvalid(name));
    let (from, to) = (index("searchFromIndex")?, index("searchToIndex")?);
    let passes = |name, value: &str| request.given(name).is_none_or(|given| given.eq_ignore_ascii_case(value));

    let objects = known(call.repository, profile)
        .filter(|object| passes("objectType", object.object_type.kind) && passes("packageName", &object.package));
    let hits = objects.flat_map(|object| sources(object).map(move |part| (object, part))).filter_map(
        |(object, (part, text))| {
            let uri = source_uri(object, part, profile);
            let lines = (1..).zip(text.lines()).filter(|(_, line)| line.to_lowercase().contains(&wanted));
            let lines = lines.map(|(number, line)| {
                Element::new("search:textLine")
                    .attr("uri", format!("{uri}#start={number},0"))
                    .leaf("search:content", line)
            });
            let lines: Vec<_> = lines.collect();
            let main = Element::new("search:adtMainObject")
                .attrs(&[("adtcore:type", object.object_type.id), ("adtcore:name", &object.name)]);
            (!lines.is_empty())
                .then(|| Element::new("search:textSearchObject").attr("uri", &uri).child(main).children(lines))
        },
    );
    let root = Element::new("search:textSearchResult")
        .declare(&[namespace("search", "http://www.sap.com/adt/ris/textSearch"), CORE])
        .children(hits.take(to).skip(from.saturating_sub(1)));
    Ok(Reply::xml(media_type, &root))
}

//! Reading many sources in few round trips.

use adtbox_sdk::reply::SearchHit;
use adtbox_sdk::{Error, ObjectRef, Part, Request, Response, Result, Reuse, adt, code};

/// What can go wrong with one object while the others can still be read.
const LOCAL_FAULTS: [&str; 7] = [
    code::NOT_FOUND,
    code::CAPABILITY_NOT_AVAILABLE,
    code::INVALID_ARGUMENT,
    code::SAP_HTTP_ERROR,
    code::SAP_INVALID_RESPONSE,
    code::RESPONSE_TOO_LARGE,
    code::TIMEOUT,
];

/// The outer error, such as a refused logon, ends the call. The inner one is for the result to report.
pub fn tolerate<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if !LOCAL_FAULTS.contains(&&*error.code) => Err(error),
        result => Ok(result),
    }
}

pub struct Source {
    pub object: ObjectRef,
    pub text: String,
}

/// A name, and the types that it may have, the likeliest first.
#[derive(Clone)]
pub struct Wanted {
    pub name: String,
    pub types: &'static [&'static str],
}

impl Wanted {
    pub const CLASS: &[&str] = &["CLAS", "INTF"];
    pub const INTERFACE: &[&str] = &["INTF", "CLAS"];
    pub const FUNCTION: &[&str] = &["FUNC"];
    pub const INCLUDE: &[&str] = &["INCL"];
    pub const DATA_SOURCE: &[&str] = &["DDLS", "TABL/DT", "TABL/DS"];
    pub const TABLE: &[&str] = &["TABL/DT", "TABL/DS"];
    pub const STRUCTURE: &[&str] = &["TABL/DS", "TABL/DT"];

    /// The step that tries the type at `index`.
    fn attempt(&self, index: usize) -> Step {
        match self.types.get(index).copied() {
            Some("FUNC") => ObjectRef::checked_name(&self.name).map_or_else(Step::failed, |_| Step::FindGroup),
            Some(kind) => ObjectRef::new(kind, &self.name, None).map_or_else(Step::failed, |it| Step::Read(it, index)),
            None => Step::failed(Error::new(code::NOT_FOUND, format!("not found as {}", self.types.join(" or ")))),
        }
    }

    fn after(&self, step: &Step, reply: Result<Response>) -> Step {
        match step {
            Step::Read(object, index) => match reply.and_then(Response::source) {
                Err(error) if error.is_absent() => self.attempt(index + 1),
                text => Step::Done(text.map(|text| Source { object: object.clone(), text })),
            },
            _ => reply.and_then(SearchHit::parse_all).map_or_else(Step::failed, |hits| {
                let mut objects = hits.iter().filter_map(|hit| ObjectRef::owning(&hit.uri));
                let module = objects.find(|it| it.kind().code == "FUNC" && it.name().eq_ignore_ascii_case(&self.name));
                module.map_or_else(|| self.attempt(1), |module| Step::Read(module, 0))
            }),
        }
    }
}

enum Step {
    FindGroup,
    /// With the index of its type.
    Read(ObjectRef, usize),
    Done(Result<Source>),
}

impl Step {
    fn failed(error: Error) -> Self {
        Self::Done(Err(error))
    }

    fn request(&self, name: &str) -> Option<Request> {
        match self {
            Self::FindGroup => Some(SearchHit::request(name, 100)),
            Self::Read(object, _) => Some(object.source_request(Part::Main).reuse(Reuse::Revalidate)),
            Self::Done(_) => None,
        }
    }
}

/// The main sources, in order. Each round asks at once about all that are still open.
pub fn sources(wanted: &[Wanted]) -> Result<Vec<Result<Source>>> {
    let mut steps: Vec<_> = wanted.iter().map(|wanted| wanted.attempt(0)).collect();
    loop {
        let open = steps.iter().zip(wanted).enumerate();
        let (indexes, requests): (Vec<_>, Vec<_>) =
            open.filter_map(|(index, (step, wanted))| Some((index, step.request(&wanted.name)?))).unzip();
        if indexes.is_empty() {
            break;
        }
        for (index, reply) in indexes.into_iter().zip(adt::send_all(requests)) {
            steps[index] = wanted[index].after(&steps[index], tolerate(reply)?);
        }
    }
    Ok(steps.into_iter().filter_map(|step| if let Step::Done(source) = step { Some(source) } else { None }).collect())
}

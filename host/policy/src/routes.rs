//! Every request that may reach SAP. What is not listed here is denied, GETs too: some mutate.

use adtbox_adt::{ObjectRef, ObjectType, is_object_name};

use crate::{Conduct, Effect, Effects, Family, RouteOwner};

pub struct Route {
    pub method: &'static str,
    /// Below `/sap/bc/adt`. See [`Route::matches`] for the placeholders.
    path: &'static str,
    /// Parameters that choose the route, with the value that they must have.
    pub selects: &'static [(&'static str, &'static str)],
    /// The other parameters that it may have.
    pub parameters: &'static [&'static str],
    pub effects: Effects,
    pub conduct: Conduct,
    pub body: Body,
    pub owner: RouteOwner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Body {
    None,
    Text,
    /// Parsed and written out again, so that SAP reads what the gate read.
    Xml,
    /// XML that names the new object's package.
    NewObject,
    /// XML that names every object it acts on.
    References,
}

const VERSION: &[&str] = &["version"];
const UNDER_LOCK: &[&str] = &["lockHandle", "corrNr"];

/// Plugins may send the reads and the runs. The changes are for the host's typed capabilities alone.
pub static ROUTES: &[Route] = &[
    get("discovery").shared(),
    get("core/discovery").shared(),
    get("core/http/systeminformation").shared(),
    get("system/components").shared(),
    get("activation/inactiveobjects"),
    get("packages/{name}"),
    get("repository/informationsystem/search").selects(&[("operation", "quickSearch")]).parameters(&[
        "query",
        "maxResults",
        "objectType",
        "packageName",
    ]),
    get("repository/objectstructure").parameters(&["objectname", "objecttype"]),
    get("{object}").parameters(VERSION),
    get("{object}/objectstructure").parameters(VERSION),
    get("{source}").parameters(VERSION),
    get("{history}"),
    get("{history}/{number}"),
    get("{history}/{number}/{number}/content"),
    query("repository/nodestructure").parameters(&[
        "parent_type",
        "parent_name",
        "parent_tech_name",
        "withShortDescriptions",
    ]),
    Route { owner: RouteOwner::Family(Family::Transport), ..query("cts/transportchecks") },
    run("oo/classrun/{name}"),
    run("programs/programrun/{name}"),
    change("POST", "{object}", Conduct::Lock).selects(&[("_action", "LOCK"), ("accessMode", "MODIFY")]),
    Route { effects: Effects::NONE, ..change("POST", "{object}", Conduct::Cleanup) }
        .selects(&[("_action", "UNLOCK")])
        .parameters(&["lockHandle"]),
    change("PUT", "{source}", Conduct::Change).parameters(UNDER_LOCK).body(Body::Text),
    change("DELETE", "{object}", Conduct::Change).parameters(UNDER_LOCK),
    change("POST", "{object}/includes", Conduct::Create).parameters(UNDER_LOCK).body(Body::Xml),
    change("POST", "{collection}", Conduct::Create).parameters(&["corrNr"]).body(Body::NewObject),
    change("POST", "activation", Conduct::LongChange)
        .selects(&[("method", "activate")])
        .parameters(&["preauditRequested"])
        .body(Body::References),
];

const fn get(path: &'static str) -> Route {
    Route {
        method: "GET",
        path,
        selects: &[],
        parameters: &[],
        effects: Effects::READ,
        conduct: Conduct::Read,
        body: Body::None,
        owner: RouteOwner::Family(Family::Read),
    }
}

/// A POST that only asks.
const fn query(path: &'static str) -> Route {
    Route { method: "POST", body: Body::Xml, ..get(path) }
}

const fn change(method: &'static str, path: &'static str, conduct: Conduct) -> Route {
    Route { method, effects: Effects::WRITE, conduct, owner: RouteOwner::Family(Family::Write), ..get(path) }
}

/// The code can do all that the SAP user can, so no package bounds it.
const fn run(path: &'static str) -> Route {
    Route { method: "POST", effects: Effects::NONE.with(Effect::Execute), conduct: Conduct::Create, ..get(path) }
        .shared()
}

/// What the placeholders of a path stood for.
#[derive(Default)]
pub struct Match {
    pub object: Option<ObjectRef>,
    pub collection: Option<&'static ObjectType>,
}

impl Route {
    const fn selects(self, selects: &'static [(&'static str, &'static str)]) -> Self {
        Self { selects, ..self }
    }

    const fn parameters(self, parameters: &'static [&'static str]) -> Self {
        Self { parameters, ..self }
    }

    const fn shared(self) -> Self {
        Self { owner: RouteOwner::Everyone, ..self }
    }

    const fn body(self, body: Body) -> Self {
        Self { body, ..self }
    }

    /// | Placeholder | Stands for |
    /// |---|---|
    /// | `{name}`, `{number}` | One ABAP name; digits |
    /// | `{collection}` | The collection of an object type |
    /// | `{object}` | An object of such a type |
    /// | `{source}` | Its `source/main`, or a class include |
    /// | `{history}` | The `versions` of an object or of a source |
    pub fn matches(&self, segments: &[String]) -> Option<Match> {
        let mut found = Match::default();
        let rest = self.path.split('/').try_fold(segments, |rest, word| match word {
            "{collection}" => {
                found.collection = Some(ObjectType::of_collection(rest)?);
                Some(&[][..])
            }
            "{object}" | "{source}" | "{history}" => {
                let (object, below) = ObjectRef::split(rest)?;
                let below_source = strip_source(&object, below);
                found.object = Some(object);
                match word {
                    "{object}" => Some(below),
                    "{source}" => below_source,
                    _ => strip(below_source.unwrap_or(below), |it| it.eq_ignore_ascii_case("versions")),
                }
            }
            "{name}" => strip(rest, is_object_name),
            "{number}" => strip(rest, |it| it.chars().all(|c| c.is_ascii_digit())),
            fixed => strip(rest, |it| it.eq_ignore_ascii_case(fixed)),
        })?;
        rest.is_empty().then_some(found)
    }
}

fn strip(segments: &[String], test: impl Fn(&str) -> bool) -> Option<&[String]> {
    segments.split_first().filter(|(first, _)| test(first)).map(|(_, rest)| rest)
}

fn strip_source<'a>(object: &ObjectRef, below: &'a [String]) -> Option<&'a [String]> {
    let ([folder, part], rest) = below.split_first_chunk()?;
    let is_main = folder.eq_ignore_ascii_case("source") && part.eq_ignore_ascii_case("main");
    let is_include = object.kind().code == "CLAS"
        && folder.eq_ignore_ascii_case("includes")
        && part.chars().all(|c| c.is_ascii_alphabetic());
    (is_main || is_include).then_some(rest)
}

//! The objects that are read as JSON.

use adtbox_sdk::reply::document::*;
use adtbox_sdk::reply::{FeatureToggle, SearchHit};
use adtbox_sdk::xml::Element;
use adtbox_sdk::{
    Content, Error, ObjectRef, Output, Part, Request, Result, action, adt, arguments, code, short_type, system,
};
use serde_json::Value;

use crate::drafts::{NO_DRAFT, Version};
use crate::source::{Instead, about, naming};

type Render = fn(&Element) -> Result<Output>;

const DOCUMENTS: [(&str, Render); 6] = [
    ("DOMA", |root| Output::json(&Domain::of(root)?)),
    ("DTEL", |root| Output::json(&DataElement::of(root)?)),
    ("TTYP", |root| Output::json(&TableType::of(root)?)),
    ("ENQU", |root| Output::json(&LockObject::of(root)?)),
    ("MSAG", |root| Output::json(&MessageClass::of(root)?)),
    ("SRVB", |root| Output::json(&ServiceBinding::of(root)?)),
];

#[arguments]
pub struct DocumentArguments {
    #[arg(rename = "type")]
    kind: String,
    name: String,
    version: Option<Version>,
    // Declared only to be refused: the definition must not pass for a diff.
    action: Option<Instead>,
}

impl DocumentArguments {
    fn object(&self) -> Result<ObjectRef> {
        if self.action.is_some() {
            return Err(Error::invalid_argument(format!("a {} has no diff", self.kind))
                .with_hint("read it with version=active and with version=inactive"));
        }
        ObjectRef::new(&self.kind, &self.name, None)
    }

    /// Without a version, SAP answers with the user's draft if there is one.
    fn versioned(&self, request: Request) -> Request {
        match self.version {
            Some(Version::Active) => request.query("version", "active"),
            Some(Version::Inactive) => request.query("version", "inactive"),
            _ => request,
        }
    }

    fn note(&self, root: &Element) -> Option<String> {
        let note = match (self.version, root.core("version")) {
            (Some(Version::Inactive), "active") => NO_DRAFT,
            (Some(Version::Active), "inactive" | "new") => "This object has never been activated.",
            (None, "inactive" | "new") => "This is your inactive draft.",
            _ => return None,
        };
        Some(note.to_owned())
    }
}

/// the definition as JSON; your draft unless `version` is given.
#[action(names("DOMA", "DTEL", "TTYP", "ENQU", "MSAG", "SRVB"), effects(read), idempotent)]
pub fn document(arguments: DocumentArguments) -> Result<Output> {
    let object = arguments.object()?;
    let (_, render) =
        DOCUMENTS.iter().find(|(code, _)| *code == arguments.kind).ok_or_else(|| unknown(&arguments.kind))?;
    let root = adt::send(arguments.versioned(object.metadata_request()))?.xml().map_err(|it| naming(&object, it))?;
    Ok(render(&root)?.with_notes(arguments.note(&root)))
}

/// likewise, with `source`. Newer releases only.
#[action(
    names("DESD", "DTSC", "CSNM", "EVTB", "EVTO", "COTA", "DSFD", "DTDC", "UIAD", "DRTY", "APLO", "SAJC", "SAJT"),
    effects(read),
    idempotent
)]
pub fn server_driven(arguments: DocumentArguments) -> Result<Output> {
    let object = arguments.object()?;
    let requests = [object.metadata_request(), object.source_request(Part::Main)];
    let [metadata, source] = adt::send_each(requests.map(|request| arguments.versioned(request)));
    let root = metadata?.xml().map_err(|error| naming(&object, unless_listed(&object, error)))?;
    let source = source?.source().map_err(|error| naming(&object, error))?;
    let mut result = serde_json::to_value(ServerDriven::of(&root)?).map_err(Error::invalid_response)?;
    // A draft need not be valid JSON, and is then given as text.
    let json = (object.kind().content == Content::ServerDrivenJson).then(|| serde_json::from_str(&source).ok());
    result["source"] = json.flatten().unwrap_or(Value::String(source));
    Ok(Output::json(&result)?.with_notes(arguments.note(&root)))
}

/// Discovery is large, so it is asked only after a failure, which on a release without the type can be of any kind.
fn unless_listed(object: &ObjectRef, error: Error) -> Error {
    match system::has_collection(object.kind().collection()) {
        Ok(false) => Error::new(code::CAPABILITY_NOT_AVAILABLE, "Its discovery does not list the type")
            .with_hint("server-driven types depend on the release; most need SAP_BASIS 7.58 or 8.16"),
        _ => error,
    }
}

#[arguments]
pub struct Named {
    #[arg(rename = "type")]
    kind: String,
    name: String,
}

/// an authorization field, a toggle's states, an enhancement implementation.
#[action(names("AUTH", "FEATURE_TOGGLE", "ENHO"), effects(read), idempotent)]
pub fn setting(Named { kind, name }: Named) -> Result<Output> {
    let name = ObjectRef::checked_name(&name)?;
    let read = || match kind.as_str() {
        "AUTH" => Output::json(&AuthorizationField::of(&adt::send(AuthorizationField::request(&name))?.xml()?)?),
        "FEATURE_TOGGLE" => Output::json(&FeatureToggle::parse(adt::send(FeatureToggle::request(&name))?)?),
        "ENHO" => Output::json(&enhancement(&name)?),
        other => Err(unknown(other)),
    };
    read().map_err(|error| about(&format!("{kind} {name}"), error))
}

/// Most implement a BAdI. For another subtype that collection fails in several ways, and a search tells which it is.
fn enhancement(name: &str) -> Result<Enhancement> {
    let read = |kind: EnhancementKind| -> Result<Enhancement> {
        let mut enhancement = Enhancement::of(&adt::send(kind.request(name))?.xml()?)?;
        enhancement.source = kind.source_request(name).map(|request| adt::send(request)?.source()).transpose()?;
        Ok(enhancement)
    };
    let failure = match read(EnhancementKind::BADI) {
        Err(error) if error.is_absent() || error.is(code::SAP_HTTP_ERROR) => error,
        result => return result,
    };
    let hits = SearchHit::parse_all(adt::send(SearchHit::request(name, 100).query("objectType", "ENHO"))?)?;
    let is_it = |kind: &EnhancementKind| {
        hits.iter()
            .any(|hit| hit.object_name.eq_ignore_ascii_case(name) && short_type(&hit.object_type) == kind.adt_type)
    };
    [EnhancementKind::PLUG_IN, EnhancementKind::GENERIC].into_iter().find(is_it).map_or(Err(failure), read)
}

fn unknown(kind: &str) -> Error {
    Error::invalid_argument(format!("`{kind}` is not a type of this action"))
}

//! The ways in which an endpoint says no, and their form on the wire.

use crate::Profile;
use crate::http::{Reply, TEXT, XML};
use crate::repository::Key;
use crate::session::{Caller, Language};
use crate::xml::{Element, Namespace, namespace};

const EXCEPTION: Namespace = namespace("exc", "http://www.sap.com/abapxml/types/communicationframework");

pub enum Refusal {
    AcceptMissing,
    NotAcceptable(String),
    UnsupportedMediaType(String),
    MethodNotSupported(String),
    ParameterMissing(&'static str),
    ParameterInvalid(&'static str),
    InvalidData(String),
    Preview(String),
    /// With its status.
    AbapGit(u16, String),
    UriNotMapped(String),
    /// The path lies below a known collection, but nothing serves it.
    NoHandler,
    EndpointAbsent(String),
    ObjectAbsent(String),
    AlreadyExists(Key),
    ProgramExists(String),
    CreationFailed(String),
    Locked {
        user: String,
        name: String,
    },
    InvalidLockHandle {
        key: Key,
        handle: String,
    },
    IncludeMissing(String),
    TransportAbsent(String),
    RequestNotModifiable(String),
    HeldByRequest {
        key: Key,
        request: String,
        owner: String,
    },
}

struct Exception {
    status: u16,
    type_id: &'static str,
    english: String,
    german: Option<String>,
    properties: Vec<(String, String)>,
}

impl Exception {
    fn new(status: u16, type_id: &'static str, english: impl Into<String>) -> Self {
        Self { status, type_id, english: english.into(), german: None, properties: Vec::new() }
    }

    fn german(mut self, text: String) -> Self {
        self.german = Some(text);
        self
    }

    fn t100(mut self, class: &str, number: &str, variables: &[&str]) -> Self {
        let keys = ["ID", "NO", "V1", "V2", "V3", "V4"].map(|key| format!("T100KEY-{key}"));
        let values = [class, number].into_iter().chain(variables.iter().copied());
        self.properties = keys.into_iter().zip(values.map(str::to_owned)).collect();
        self
    }
}

impl Refusal {
    pub fn reply(self, profile: Profile, caller: &Caller) -> Reply {
        let is_750 = profile == Profile::Nw750;
        if is_750 && caller.by_ticket && matches!(self, Self::Locked { .. }) {
            return Reply::logon_page(403, "Logon failed");
        }
        let origin = if matches!(self, Self::AbapGit(..)) { "org.abapgit.adt" } else { "com.sap.adt" };
        let Some(mut exception) = self.exception(is_750) else {
            return Reply::ok(TEXT, "No suitable resource found").status(404);
        };
        if is_750 {
            exception.properties.clear();
        }
        let text = exception.german.filter(|_| caller.language == Language::German);
        let text = text.unwrap_or(exception.english);
        let message = |name| Element::new(name).attr("lang", caller.language.code()).text(&text);
        let properties = exception.properties.iter();
        let entries = properties.map(|(key, value)| Element::new("entry").attr("key", key).text(value));
        let root = Element::new("exc:exception")
            .declare(&[EXCEPTION])
            .child(Element::new("namespace").attr("id", origin))
            .child(Element::new("type").attr("id", exception.type_id))
            .child(message("message"))
            .child(message("localizedMessage"))
            .child(Element::new("properties").children(entries));
        Reply::xml(XML, &root).status(exception.status)
    }

    fn exception(self, is_750: bool) -> Option<Exception> {
        const RESOURCE: &str = "SADT_RESOURCE";
        Some(match self {
            Self::NoHandler => return None,
            Self::AcceptMissing => Exception::new(400, "ExceptionResourceBadRequest", "Accept header missing"),
            Self::NotAcceptable(types) => {
                let text = format!("The message content is not acceptable. Accepted content types: {types}");
                Exception::new(406, "ExceptionResourceNotAcceptable", text)
                    .german(format!("Nachrichteninhalt ist nicht zulässig. Zulässige Inhaltstypen: {types}"))
                    .t100(RESOURCE, "044", &[&types])
            }
            Self::UnsupportedMediaType(types) => {
                let text = format!("Unsupported Media Type. Supported Media Types: {types}");
                Exception::new(415, "ExceptionUnsupportedMediaType", text).t100(RESOURCE, "039", &[&types])
            }
            Self::MethodNotSupported(method) => {
                let text = format!("Resource controller does not support method {method}");
                Exception::new(405, "ExceptionMethodNotSupported", text).t100(RESOURCE, "010", &[&method])
            }
            Self::ParameterMissing(name) => {
                let text = format!("Parameter {name} could not be found.");
                Exception::new(400, "ExceptionParameterNotFound", text)
                    .german(format!("Parameter {name} wurde nicht gefunden."))
                    .t100(RESOURCE, "017", &[name])
            }
            Self::ParameterInvalid(name) => {
                let text = format!("Parameter {name} has an invalid value");
                Exception::new(400, "ExceptionParameterValueInvalid", text)
            }
            Self::InvalidData(text) => Exception::new(400, "ExceptionInvalidData", &text).t100("00", "001", &[&text]),
            Self::AbapGit(status, text) => Exception::new(status, "", text),
            Self::Preview(text) => {
                Exception::new(400, "ExceptionDataPreviewGeneral", &text).t100("ADT_DATAPREVIEW_MSG", "004", &[&text])
            }
            Self::UriNotMapped(uri) => {
                let text = format!("URI-Mapping cannot be performed due to invalid URI: {uri}");
                Exception::new(if is_750 { 500 } else { 400 }, "uriMappingError", text).t100(
                    "SADT_TOOLS_CORE",
                    "004",
                    &[&uri],
                )
            }
            Self::EndpointAbsent(path) => {
                let text = format!("Resource  {path} does not exist.");
                Exception::new(404, "ExceptionResourceNotFound", text)
                    .german(format!("Ressource  {path} ist nicht vorhanden."))
            }
            Self::ObjectAbsent(name) => {
                let text = format!("Error while importing object {name} from the database");
                Exception::new(404, "ExceptionResourceNotFound", text)
                    .german(format!("Fehler beim Importieren des Objekts {name} von der Datenbank"))
                    .t100("SWB_TOOL", "025", &[&name])
            }
            Self::AlreadyExists(key) => {
                let text = format!("Resource {key} does already exist.");
                Exception::new(if is_750 { 405 } else { 400 }, "ExceptionResourceAlreadyExists", text)
                    .german(format!("Ressource {key} ist bereits vorhanden."))
            }
            Self::ProgramExists(name) => {
                let text = format!("A program or include already exists with the name {name}.");
                Exception::new(500, "ExceptionResourceCreationFailure", text)
                    .german(format!("Es gibt bereits ein Programm oder Include namens {name}."))
            }
            Self::CreationFailed(text) => Exception::new(500, "ExceptionResourceCreationFailure", text),
            Self::Locked { user, name } => {
                let text = format!("User {user} is currently editing {name}");
                Exception::new(403, "ExceptionResourceNoAccess", text)
                    .german(format!("Benutzer {user} bearbeitet bereits {name}"))
                    .t100("EU", "510", &[&user, &name])
            }
            Self::InvalidLockHandle { key, handle } => {
                let text = format!("Resource {key} is not locked (invalid lock handle: {handle})");
                Exception::new(423, "ExceptionResourceInvalidLockHandle", text)
                    .german(format!("Ressource {key} ist nicht gesperrt (ungültiges Sperr-Handle: {handle})"))
                    .t100(RESOURCE, "026", &[key.kind(), key.name(), &handle])
            }
            Self::IncludeMissing(class) => {
                let text = format!("{class:=<30}CCAU does not have any inactive version");
                Exception::new(500, "ExceptionResourceSaveFailure", text)
                    .german(format!("{class:=<30}CCAU hat keine inaktive Fassung"))
            }
            Self::TransportAbsent(number) => {
                let text = format!("Resource Transport Request/Task {number} does not exist.");
                Exception::new(404, "ExceptionResourceNotFound", text).t100(
                    RESOURCE,
                    "002",
                    &["Transport Request/Task", &number],
                )
            }
            Self::RequestNotModifiable(request) => {
                let text = format!("Request {request} does not exist or is already released");
                Exception::new(403, "ExceptionResourceNoAccess", text)
                    .german(format!("Auftrag {request} ist nicht vorhanden oder bereits freigegeben"))
            }
            Self::HeldByRequest { key, request, owner } => {
                let text = format!("Object R3TR {key} is already locked in request {request} of user {owner}");
                Exception::new(500, "ExceptionResourceSaveFailure", text)
                    .german(format!("Objekt R3TR {key} ist bereits in Auftrag {request} von Benutzer {owner} gesperrt"))
                    .t100("CTS_WBO_API", "020", &[&format!("R3TR {}", key.kind()), key.name(), &request, &owner])
            }
        })
    }
}

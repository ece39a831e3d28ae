//! Finds what a request would do, from the request alone.

use adtbox_adt::reply::TextPart;
use adtbox_adt::reply::code::QUICKFIXES;
use adtbox_adt::reply::git::gcts;
use adtbox_adt::xml::{Element, ns};
use adtbox_adt::{AdtPath, Error, ObjectRef, Request, Result};

use crate::routes::{self, Body, Match, Route};
use crate::{Conduct, Effect, Effects, RouteOwner, denial, document, transport_id};

/// The host alone sets logon, session and client headers.
const HEADERS: &[&str] = &["accept", "content-type", "if-none-match"];
const MAX_TEXT: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sender {
    Plugin,
    Host,
}

/// Something that a request changes, whose package must be allowed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Object(ObjectRef),
    /// The package of an object that does not exist yet.
    Package(String),
}

/// A well-formed request on a listed route.
pub struct Classified {
    pub(crate) request: Request,
    pub(crate) effects: Effects,
    pub(crate) conduct: Conduct,
    pub(crate) owner: RouteOwner,
    pub(crate) targets: Vec<Target>,
    pub(crate) transport: Option<String>,
}

impl Classified {
    pub fn effects(&self) -> Effects {
        self.effects
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// A change to a task is judged by the request that SAP says it belongs to.
    #[must_use]
    pub fn within_request(self, request: &str) -> Self {
        Self { transport: self.transport.map(|_| request.to_owned()), ..self }
    }
}

pub fn classify(mut request: Request, sender: Sender) -> Result<Classified> {
    let refuse = |why: String| refusal(&request, &why);
    let (route, found) = find_route(&request, sender).map_err(refuse)?;
    let (body, mut targets) = read_body(&request, route.body, &found).map_err(refuse)?;
    if route.conduct.mutates() {
        targets.extend(found.object.map(Target::Object));
    }
    if let Some(body) = &body {
        request.body = body.to_xml().into_bytes();
    }
    // The host must be able to police a change whichever families are disabled.
    let owner = if sender == Sender::Host && !route.conduct.mutates() { RouteOwner::Everyone } else { route.owner };
    let named = found.transport.as_deref().or(body.as_ref().and_then(crate::refactoring::transport));
    let changed = named.or(request.parameter("request")).filter(|_| route.conduct.mutates());
    let transport = changed.or(request.parameter("corrNr")).map(transport_id).transpose()?;
    Ok(Classified { request, effects: route.effects, conduct: route.conduct, owner, targets, transport })
}

fn find_route(request: &Request, sender: Sender) -> Result<(&'static Route, Match), String> {
    request.path.check().map_err(|why| format!("the path is ambiguous, because {why}"))?;
    let (table, segments): (Vec<_>, _) = match request.path.below(&gcts::ROOT) {
        Some(segments) => (routes::GCTS_ROUTES.iter().collect(), segments),
        None => (routes::all().collect(), request.path.below_adt().ok_or("it is outside /sap/bc/adt")?),
    };
    let is_selected = |route: &&Route| route.selects.iter().all(|(key, value)| request.parameter(key) == Some(value));
    let candidates = table.into_iter().filter(|route| route.method == request.method).filter(is_selected);
    let mut matching = candidates.filter_map(|route| Some((route, route.matches(segments)?)));
    let (route, found) = matching.next().ok_or("the route table does not list it")?;
    let changes_object = route.effects.contains(Effect::Write) && !matches!(route.body, Body::Fix);
    if sender == Sender::Plugin && (changes_object || route.conduct == Conduct::Cleanup) {
        return Err("objects are changed through a change set or a lock, not by a plain request".into());
    }
    if sender == Sender::Plugin && route.effects.contains(Effect::Transport) {
        return Err("requests are changed through the interface `transports`, not by a plain request".into());
    }
    let parameters: Vec<_> =
        route.selects.iter().map(|(key, _)| *key).chain(route.parameters.iter().copied()).collect();
    check_envelope(request, &parameters)?;
    Ok((route, found))
}

pub(crate) fn refusal(request: &Request, why: &str) -> Error {
    let message = format!("the gate refused {:.10} {:.200}: {why}", request.method, request.path.to_string());
    denial(message, "only listed routes reach SAP; `adtbox plugin inspect` shows a plugin's own")
}

/// The parameters and headers, which could change what a listed path does or for whom.
pub(crate) fn check_envelope(request: &Request, parameters: &[&str]) -> Result<(), String> {
    check_pairs("parameter", &request.query, parameters)?;
    check_pairs("header", &request.headers, HEADERS)?;
    if request.headers.iter().any(|(_, value)| !value.is_ascii()) {
        return Err("a header is not ASCII".into());
    }
    let media_type = request.header_value("content-type").unwrap_or_default().to_ascii_lowercase();
    // SAP would read such a body as further parameters.
    if media_type.contains("form-urlencoded") || media_type.contains("multipart") {
        return Err("its body is a form".into());
    }
    Ok(())
}

fn check_pairs(what: &str, pairs: &[(String, String)], allowed: &[&str]) -> Result<(), String> {
    pairs.iter().enumerate().try_for_each(|(at, (key, value))| {
        if !allowed.iter().any(|known| known.eq_ignore_ascii_case(key)) {
            Err(format!("it may not have the {what} `{key:.40}`"))
        } else if pairs[..at].iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(key)) {
            Err(format!("it has the {what} `{key}` twice"))
        } else if value.len() > MAX_TEXT || value.contains(char::is_control) {
            Err(format!("its {what} `{key}` is longer than {MAX_TEXT} bytes or holds a control character"))
        } else {
            Ok(())
        }
    })
}

/// The body to send instead, if it is XML, and the targets that it names.
fn read_body(request: &Request, kind: Body, found: &Match) -> Result<(Option<Element>, Vec<Target>), String> {
    let text = str::from_utf8(&request.body).map_err(|_| "its body is not UTF-8")?;
    let root = match kind {
        Body::None if !text.is_empty() => return Err("it may not have a body".into()),
        Body::None | Body::Text => return Ok((None, Vec::new())),
        Body::CheckedText(test) => return test(text).map(|()| (None, Vec::new())),
        _ => Element::parse(text).map_err(|why| format!("its body cannot be read, because {why}"))?,
    };
    let targets = match kind {
        Body::NewObject => document::new_object(request, &root, found)?,
        Body::Document => document::replacement(&root, found)?,
        Body::NewRequest => vec![routing_package(&root).ok_or("its body does not name exactly one package")?],
        Body::References => references(&root).map_err(|error| error.message)?,
        Body::Naming(find) => find(&root)?,
        Body::Binding => {
            let binding = routes::published_binding(request.parameter("servicename"), &root);
            vec![binding.ok_or("its query and its body do not name the same service binding")?]
        }
        Body::Fix => fixed_objects(&root).map_err(|error| error.message)?,
        Body::Rooted(namespace, name) if !root.is(namespace, name) => return Err(format!("its body is no <{name}>")),
        Body::Checked(test) => test(&root).map(|()| Vec::new())?,
        _ => Vec::new(),
    };
    Ok((Some(root), targets))
}

fn routing_package(root: &Element) -> Option<Target> {
    let [package] = root.select("values/DATA/DEVCLASS")[..] else { return None };
    ObjectRef::checked_name(&package.text).ok().map(Target::Package)
}

fn references(root: &Element) -> Result<Vec<Target>> {
    let is_reference = |child: &Element| child.is(ns::CORE, "objectReference") && child.children.is_empty();
    if !root.is(ns::CORE, "objectReferences") || root.children.is_empty() || !root.children.iter().all(is_reference) {
        return Err(Error::invalid_argument("its body is not a list of object references"));
    }
    let mut targets = Vec::new();
    for reference in &root.children {
        let uris = [reference.core("uri")].into_iter().chain(reference.attribute(ns::CORE, "parentUri"));
        for uri in uris {
            targets.extend(objects_in(uri)?.into_iter().map(Target::Object));
        }
    }
    Ok(targets)
}

/// The objects of the source that is fixed and of every other source that is sent along.
fn fixed_objects(root: &Element) -> Result<Vec<Target>> {
    if !root.is(QUICKFIXES, "proposalRequest") || root.select("input/objectReference").is_empty() {
        return Err(Error::invalid_argument("its body does not name the source to fix"));
    }
    let (mut targets, mut open) = (Vec::new(), vec![root]);
    while let Some(element) = open.pop() {
        open.extend(&element.children);
        let uris = element.attributes.iter().filter(|it| it.name.to_ascii_lowercase().ends_with("uri"));
        for uri in uris {
            targets.extend(objects_in(&uri.value)?.into_iter().map(Target::Object));
        }
        if element.name == "objectReference" && element.core("uri").is_empty() {
            return Err(Error::invalid_argument("a reference in its body has no URI"));
        }
    }
    Ok(targets)
}

/// The object that a reference points at and, for an include, the main program given as its context.
pub(crate) fn objects_in(uri: &str) -> Result<Vec<ObjectRef>> {
    let unknown = || Error::invalid_argument(format!("`{uri:.200}` is no object of a known type"));
    let address = uri.split('#').next().unwrap_or_default();
    let of_pool = || Some(TextPart::split(AdtPath::parse(address).ok()?.below_adt()?)?.0);
    let owner = ObjectRef::owning(address).or_else(of_pool).ok_or_else(unknown)?;
    let Some((_, query)) = address.split_once('?') else { return Ok(vec![owner]) };
    let context = query.strip_prefix("context=").filter(|value| !value.contains('&')).ok_or_else(unknown)?;
    let context = AdtPath::parse(&adtbox_adt::percent_decode(context))?;
    let (main_program, _) = context.below_adt().and_then(ObjectRef::split).ok_or_else(unknown)?;
    Ok(vec![owner, main_program])
}

//! Writing XML with everything escaped, and reading it by namespace.

use std::fmt::{self, Display};

use quick_xml::escape::{escape, partial_escape, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::{LocalName, ResolveResult};
use quick_xml::{NsReader, XmlVersion};

use crate::refusal::Refusal;

#[derive(Clone, Copy)]
pub struct Namespace {
    pub prefix: &'static str,
    pub uri: &'static str,
}

pub const fn namespace(prefix: &'static str, uri: &'static str) -> Namespace {
    Namespace { prefix, uri }
}

pub const UNQUALIFIED: Namespace = namespace("", "");
pub const CORE: Namespace = namespace("adtcore", "http://www.sap.com/adt/core");
pub const SOURCE: Namespace = namespace("abapsource", "http://www.sap.com/adt/abapsource");
pub const ATOM: Namespace = namespace("atom", "http://www.w3.org/2005/Atom");
pub const ASX: Namespace = namespace("asx", "http://www.sap.com/abapxml");

const MAX_DEPTH: usize = 64;

/// An element to be written.
#[derive(Clone)]
pub struct Element {
    name: String,
    attributes: String,
    content: String,
}

impl Element {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), attributes: String::new(), content: String::new() }
    }

    /// An `atom:link` whose relation lies below SAP's common prefix.
    pub fn link(href: impl Display, relation: &str) -> Self {
        let relation = format!("http://www.sap.com/adt/relations/{relation}");
        Self::new("atom:link").attr("href", href).attr("rel", relation)
    }

    pub fn attr(mut self, name: &str, value: impl Display) -> Self {
        self.attributes += &format!(r#" {name}="{}""#, escape(value.to_string()));
        self
    }

    pub fn attr_if(self, name: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.attr(name, value),
            None => self,
        }
    }

    pub fn attrs(self, pairs: &[(&str, &str)]) -> Self {
        pairs.iter().fold(self, |element, (name, value)| element.attr(name, value))
    }

    pub fn declare(self, namespaces: &[Namespace]) -> Self {
        namespaces.iter().fold(self, |element, Namespace { prefix, uri }| element.attr(&format!("xmlns:{prefix}"), uri))
    }

    pub fn text(mut self, text: impl Display) -> Self {
        self.content += &partial_escape(text.to_string());
        self
    }

    /// Adds elements that are already written out.
    pub fn markup(mut self, markup: &str) -> Self {
        self.content += markup;
        self
    }

    pub fn child(mut self, child: Element) -> Self {
        self.content += &child.to_string();
        self
    }

    pub fn children(self, children: impl IntoIterator<Item = Element>) -> Self {
        children.into_iter().fold(self, Self::child)
    }

    /// Adds a child that holds only text.
    pub fn leaf(self, name: &str, text: impl Display) -> Self {
        self.child(Self::new(name).text(text))
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, attributes, content } = self;
        if content.is_empty() {
            write!(f, "<{name}{attributes}/>")
        } else {
            write!(f, "<{name}{attributes}>{content}</{name}>")
        }
    }
}

/// ABAP's boolean.
pub fn flag(set: bool) -> &'static str {
    if set { "X" } else { "" }
}

struct Name {
    namespace: String,
    local: String,
}

impl Name {
    fn resolved((namespace, local): (ResolveResult, LocalName)) -> Option<Self> {
        let namespace = match namespace {
            ResolveResult::Bound(namespace) => namespace.into_inner(),
            ResolveResult::Unbound => "",
            ResolveResult::Unknown(_) => return None,
        };
        Some(Self { namespace: namespace.to_owned(), local: local.into_inner().to_owned() })
    }

    fn is(&self, namespace: Namespace, local: &str) -> bool {
        self.namespace == namespace.uri && self.local == local
    }
}

/// An element of a request body.
pub struct Node {
    name: Name,
    attributes: Vec<(Name, String)>,
    children: Vec<Node>,
    pub text: String,
}

impl Node {
    /// Reads a document that must have the given root.
    pub fn parse(body: &str, namespace: Namespace, root: &str) -> Result<Self, Refusal> {
        read_document(body)
            .filter(|node| node.name.is(namespace, root))
            .ok_or_else(|| Refusal::InvalidData(format!("System expected the element '{{{}}}{root}'", namespace.uri)))
    }

    /// Reads the `DATA` element of a serialised ABAP structure.
    pub fn parse_asx(body: &str) -> Result<Self, Refusal> {
        let values = Self::parse(body, ASX, "abap")?.into_child(ASX, "values");
        values
            .and_then(|values| values.into_child(UNQUALIFIED, "DATA"))
            .ok_or_else(|| Refusal::InvalidData("System expected the element 'DATA'".to_owned()))
    }

    /// An attribute that is present and not blank.
    pub fn attr(&self, namespace: Namespace, local: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(name, _)| name.is(namespace, local));
        found.map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn required_attr(&self, namespace: Namespace, local: &str) -> Result<&str, Refusal> {
        self.attr(namespace, local).ok_or_else(|| {
            let uri = namespace.uri;
            Refusal::InvalidData(format!("System expected the attribute '{{{uri}}}{local}'"))
        })
    }

    pub fn children(&self, namespace: Namespace, local: &str) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.name.is(namespace, local))
    }

    /// The text of a field of an ABAP structure.
    pub fn field(&self, name: &str) -> &str {
        self.children(UNQUALIFIED, name).next().map_or("", |field| field.text.trim())
    }

    pub fn local(&self) -> &str {
        &self.name.local
    }

    pub fn all(&self) -> impl Iterator<Item = &Node> {
        self.children.iter()
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        self.children.iter_mut()
    }

    /// The first element at a path of local names.
    pub fn at(&self, path: &str) -> Option<&Node> {
        path.split('/').try_fold(self, |node, local| node.all().find(|child| child.local() == local))
    }

    pub fn at_mut(&mut self, path: &str) -> Option<&mut Node> {
        path.split('/').try_fold(self, |node, local| node.all_mut().find(|child| child.local() == local))
    }

    /// The element with these namespaces' prefixes, and without anything from another namespace.
    pub fn written(&self, namespaces: &[Namespace]) -> Option<Element> {
        let qualified = |name: &Name| {
            let namespace = namespaces.iter().find(|it| it.uri == name.namespace)?;
            Some(format!("{}:{}", namespace.prefix, name.local))
        };
        let attributes = self.attributes.iter().filter_map(|(name, value)| Some((qualified(name)?, value)));
        let element = attributes.fold(Element::new(qualified(&self.name)?), |it, (name, value)| it.attr(&name, value));
        let text = if self.children.is_empty() { &self.text } else { "" };
        Some(element.text(text).children(self.all().filter_map(|child| child.written(namespaces))))
    }

    fn into_child(self, namespace: Namespace, local: &str) -> Option<Self> {
        self.children.into_iter().find(|child| child.name.is(namespace, local))
    }
}

fn read_document(body: &str) -> Option<Node> {
    let mut reader = NsReader::from_str(body);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Node> = Vec::new();
    loop {
        let text = match reader.read_event().ok()? {
            Event::Start(start) if open.len() < MAX_DEPTH => {
                open.push(read_start(&reader, &start)?);
                continue;
            }
            Event::End(_) => {
                let node = open.pop()?;
                match open.last_mut() {
                    Some(parent) => parent.children.push(node),
                    None => return Some(node),
                }
                continue;
            }
            Event::Text(text) => text.xml10_content().into_owned(),
            Event::CData(text) => text.xml10_content().into_owned(),
            Event::GeneralRef(name) => unescape(&format!("&{};", &*name)).ok()?.into_owned(),
            Event::Decl(_) | Event::Comment(_) | Event::PI(_) => continue,
            _ => return None,
        };
        if let Some(node) = open.last_mut() {
            node.text += &text;
        }
    }
}

fn read_start(reader: &NsReader<&[u8]>, start: &BytesStart) -> Option<Node> {
    let resolver = reader.resolver();
    let attributes = start.attributes().map(|attribute| {
        let attribute = attribute.ok()?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
        Some((Name::resolved(resolver.resolve_attribute(attribute.key))?, value.into_owned()))
    });
    Some(Node {
        name: Name::resolved(resolver.resolve_element(start.name()))?,
        attributes: attributes.collect::<Option<_>>()?,
        children: Vec::new(),
        text: String::new(),
    })
}

//! Writes an object's XML document. A plugin supplies the content, and cannot change whose document it is.

use adtbox_adt::xml::{Attribute, Element, ns};
use adtbox_adt::{Error, ObjectRef, Request, Result, code};
use adtbox_policy::{Target, documented, has_writable_document};
use adtbox_sap::locked;

use super::creation::shape_of;
use super::plan::Plan;
use super::{Change, Difference, Editor, Step, Text, document_form};
use crate::call::Call;

const MESSAGES: &str = "http://www.sap.com/adt/MessageClass";

pub(super) enum DocumentChange<'a> {
    Replace(Element),
    /// Attributes and elements to lay over the document as it is under the lock.
    Amend(&'a Element),
}

impl DocumentChange<'_> {
    pub fn replacing(object: &ObjectRef, xml: &str) -> Result<Self> {
        let unread = |why| Error::invalid_argument(format!("the document of {object} cannot be read, because {why}"));
        let document = Element::parse(xml).map_err(unread)?;
        check_root(object, &document).map(|()| Self::Replace(document))
    }

    fn applied_to(self, object: &ObjectRef, current: &Element) -> Result<Element> {
        let mut new = document_form::settled(match self {
            Self::Replace(document) => document,
            Self::Amend(fragment) => overlaid(current.clone(), fragment),
        });
        // It has no name where a dry run only pretends that it exists.
        if !current.core("name").is_empty() && identity(&new) != identity(current) {
            let message = format!("the new document of {object} names another object or package");
            return Err(Error::invalid_argument(message).with_hint("SAPManage moves objects between packages"));
        }
        // The owner, the languages and the dates are SAP's.
        let is_saps = |it: &Attribute| it.namespace == ns::CORE && it.name != "description";
        new.attributes.retain(|it| !is_saps(it));
        new.attributes.extend(current.attributes.iter().filter(|it| is_saps(it)).cloned());
        Ok(new)
    }
}

/// Refuses a step whose XML is not its object's.
pub(super) fn check(step: &Step) -> Result<()> {
    match step {
        Step::Create { object, content: Some(content), .. } => {
            let allowed = shape_of(object)?.children;
            match content.children.iter().find(|child| !allowed.contains(&&*child.name)) {
                Some(other) => Err(Error::invalid_argument(format!("a new {object} takes no <{:.40}>", other.name))),
                None => check_root(object, content),
            }
        }
        Step::Write { object, source, .. } if !object.kind().has_source() => {
            DocumentChange::replacing(object, source).map(drop)
        }
        Step::Amend { object, fragment } if has_writable_document(object) => check_root(object, fragment),
        Step::Amend { object, .. } => Err(Error::invalid_argument(format!("{object} has no document to amend"))),
        _ => Ok(()),
    }
}

impl Call {
    /// Documentation is attached to its object, whose package must therefore be allowed too.
    pub(super) async fn check_documented(&self, step: &Step, plan: &Plan) -> Result<()> {
        let target = match step {
            Step::Create { content: Some(content), .. } => documented(content),
            Step::Write { object, source, .. } if object.kind().code == "SKTD" => {
                Element::parse(source).and_then(|document| documented(&document))
            }
            _ => Ok(None),
        };
        match target.map_err(Error::invalid_argument)? {
            Some(Target::Object(object))
                if plan.of(&object).is_some() || locked(&self.scope.preview).created(&object).is_some() =>
            {
                Ok(())
            }
            Some(target) => self.allowed_package(&target).await.map(drop),
            None => Ok(()),
        }
    }

    /// What a create puts into the new object's document, for a review.
    pub(super) async fn initial_document(
        &self,
        object: &ObjectRef,
        description: &str,
        content: Option<&Element>,
    ) -> Result<Option<Difference>> {
        let Some(content) = content else { return Ok(None) };
        let root = Element::new(&content.namespace, &content.name).with_attribute(ns::CORE, "description", description);
        let document = root.with_children(content.children.clone()).to_xml();
        self.rewriting(&Text::document(object), &document).await.map(Some)
    }

    pub(super) async fn describe_document(&self, object: &ObjectRef, change: DocumentChange<'_>) -> Result<Change> {
        let (text, shape) = (Text::document(object), shape_of(object)?);
        let current = match self.so_far(&text).await?.latest.as_str() {
            "" => Element::new(shape.namespace, shape.root),
            xml => Element::parse(xml).map_err(Error::invalid_response)?,
        };
        let new = change.applied_to(object, &current)?.to_xml();
        Ok(Change::of("update", object).with_diffs([self.rewriting(&text, &new).await?]).depending_on(new))
    }
}

impl Editor {
    pub(super) async fn write_document(&self, call: &Call, change: DocumentChange<'_>) -> Result<()> {
        let (object, text) = (self.object(), Text::document(self.object()));
        let current = Element::parse(&call.served(&text).await?).map_err(Error::invalid_response)?;
        let new = change.applied_to(object, &current)?;
        let (saved, body) = (new.to_xml(), with_deletions(new, &current).to_xml());
        let request = Request::new("PUT", object.path()).body(&call.media_type(object).await?, body);
        let step = format!("write {object}{}", if object.kind().has_source() { " document" } else { "" });
        self.overwrite(call, step, &text, &saved, request).await
    }

    /// Attributes are read back, because SAP can answer 200 and keep a function module's processing type.
    pub(super) async fn amend(&self, call: &Call, fragment: &Element) -> Result<()> {
        self.write_document(call, DocumentChange::Amend(fragment)).await?;
        if fragment.attributes.is_empty() {
            return Ok(());
        }
        let saved = call.served(&Text::document(self.object())).await?;
        let saved = Element::parse(&saved).map_err(Error::invalid_response)?;
        match fragment.attributes.iter().find(|it| saved.attribute(&it.namespace, &it.name) != Some(&it.value)) {
            Some(lost) => {
                let message = format!("SAP accepted {}, but did not keep its {:.40}", self.object(), lost.name);
                Err(Error::new(code::SAP_HTTP_ERROR, message).with_hint("set it in SAP GUI, or delete the object"))
            }
            None => Ok(()),
        }
    }
}

fn check_root(object: &ObjectRef, root: &Element) -> Result<()> {
    let shape = shape_of(object)?;
    if !root.is(shape.namespace, shape.root) {
        return Err(Error::invalid_argument(format!("the document of {object} must be a <{}>", shape.root)));
    }
    check_texts(root)
}

/// XML cannot hold most control characters, and no short text has a line end.
fn check_texts(element: &Element) -> Result<()> {
    let is_forbidden = |c: char| c.is_control() && !c.is_ascii_whitespace();
    if element.core("description").contains(char::is_control) || element.text.contains(is_forbidden) {
        return Err(Error::invalid_argument("a description must be one line, and no text may have control characters"));
    }
    element.children.iter().try_for_each(check_texts)
}

/// The type and name of the object, and of what it belongs to.
fn identity(root: &Element) -> Vec<(&str, &str)> {
    let homes = root.children.iter().filter(|it| matches!(&*it.name, "packageRef" | "containerRef" | "refObject"));
    std::iter::once(root).chain(homes).map(|it| (it.core("type"), it.core("name"))).collect()
}

/// The nth child of a name goes over the nth of that name, or is added.
fn overlaid(mut base: Element, fragment: &Element) -> Element {
    fragment.attributes.iter().for_each(|it| base.set_attribute(&it.namespace, &it.name, &it.value));
    base.text.clone_from(&fragment.text);
    let mut is_free = vec![true; base.children.len()];
    for child in &fragment.children {
        match (0..is_free.len()).find(|at| is_free[*at] && base.children[*at].is(&child.namespace, &child.name)) {
            Some(at) => {
                is_free[at] = false;
                base.children[at] = overlaid(std::mem::take(&mut base.children[at]), child);
            }
            None => base.children.push(child.clone()),
        }
    }
    base
}

/// SAP keeps a message that a document merely leaves out.
fn with_deletions(new: Element, current: &Element) -> Element {
    let numbers = |root: &Element| -> Vec<String> {
        root.children("messages").filter_map(|it| it.attribute(MESSAGES, "msgno")).map(String::from).collect()
    };
    let kept = numbers(&new);
    let gone = numbers(current).into_iter().filter(|number| !kept.contains(number));
    new.with_children(gone.map(|it| Element::new(MESSAGES, "deletedmessages").with_attribute(MESSAGES, "msgno", &it)))
}

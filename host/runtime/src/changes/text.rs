//! The texts of an object that a change can overwrite, and the conditions that a change set puts on them.

use adtbox_adt::reply::FunctionGroup;
use adtbox_adt::xml::Element;
use adtbox_adt::{Error, ObjectRef, Part, Request, Response, Result, code, normalize_source};
use adtbox_sap::locked;
use sha2::{Digest, Sha256};

use super::document_form;
use crate::call::Call;

/// A source or a document. Previews show its diff, plans and conditions compare it, and the journal saves it.
#[derive(Clone)]
pub(crate) struct Text {
    pub object: ObjectRef,
    /// Such as `main` or `testclasses`. Plugins and the journal know the text by it.
    pub name: &'static str,
    read: Request,
    has_versions: bool,
    is_document: bool,
}

/// What a text must be for a change set to go ahead.
pub(crate) struct Expectation {
    pub text: Text,
    sha256: String,
}

impl Text {
    pub fn source(object: &ObjectRef, part: Part) -> Self {
        if !object.kind().has_source() {
            return Self::document(object);
        }
        Self { has_versions: true, ..Self::new(object, part.as_str(), object.source_request(part)) }
    }

    /// The object's XML document, which is its main text if it has no source.
    pub fn document(object: &ObjectRef) -> Self {
        let name = if object.kind().has_source() { "document" } else { Part::Main.as_str() };
        Self { has_versions: true, is_document: true, ..Self::new(object, name, object.metadata_request()) }
    }

    /// What a person reads of this text's content. For a document, that leaves out what SAP fills in.
    pub fn shown(&self, content: &str) -> String {
        let document = self.is_document.then(|| Element::parse(content).ok()).flatten();
        document.map_or_else(|| content.to_owned(), |root| document_form::outline(&root))
    }

    fn content_of(&self, response: Response) -> Result<String> {
        let content = if self.is_document {
            response.xml().map(|root| document_form::settled(root).to_xml())
        } else {
            response.text()
        };
        match content {
            Err(error) if error.is_absent() => Ok(String::new()),
            content => content,
        }
    }

    /// Another text of the object, which `read` fetches as a write would find it.
    pub fn new(object: &ObjectRef, name: &'static str, read: Request) -> Self {
        Self { object: object.clone(), name, read, has_versions: false, is_document: false }
    }

    /// The texts that a plugin can put a condition on.
    pub fn named(object: &ObjectRef, name: &str) -> Result<Self> {
        let part = Part::parse(name)?;
        super::check_writable(object, part).map(|()| Self::source(object, part))
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.object.name(), self.name)
    }

    pub fn key(&self) -> (ObjectRef, &'static str) {
        (self.object.clone(), self.name)
    }
}

impl Expectation {
    pub fn of_document(object: &ObjectRef, document: Element) -> Self {
        let sha256 = format!("{:x}", Sha256::digest(document_form::settled(document).to_xml()));
        Self { text: Text::document(object), sha256 }
    }

    pub fn new(text: Text, sha256: &str) -> Result<Self> {
        let sha256 = sha256.trim().to_ascii_lowercase();
        if sha256.len() != 64 || !sha256.chars().all(|c| c.is_ascii_hexdigit()) {
            return Err(Error::invalid_argument(format!("`{sha256:.80}` is no SHA-256, which has 64 hex digits"))
                .with_hint("SAPRead gives it as `sourceHash` with format=editable"));
        }
        Ok(Self { text, sha256 })
    }
}

impl Call {
    /// The object's own texts.
    pub async fn texts_of(&self, object: &ObjectRef) -> Result<Vec<Text>> {
        let includes = self.metadata(object).await?.parts;
        let parts = Part::ALL.into_iter().filter(|part| *part == Part::Main || includes.contains(part));
        Ok(parts.map(|part| Text::source(object, part)).collect())
    }

    /// With those of a function group's members, which can be deleted and activated with it.
    pub async fn texts_lost_with(&self, object: &ObjectRef) -> Result<Vec<Text>> {
        let mut texts = self.texts_of(object).await?;
        if object.kind().code != "FUGR" {
            return Ok(texts);
        }
        let mut outline = self.look_up(FunctionGroup::request(object)).await?;
        if outline.clone().ok().is_err_and(|error| error.is_absent()) {
            outline = self.look_up(FunctionGroup::legacy_request(object)).await?;
        }
        let FunctionGroup { functions, includes, .. } = FunctionGroup::parse(object.name(), outline)?;
        for (kind, names) in [("INCL", includes), ("FUNC", functions)] {
            for name in names {
                texts.push(Text::source(&ObjectRef::new(kind, &name, Some(object.name()))?, Part::Main));
            }
        }
        Ok(texts)
    }

    /// What a write would replace, with SAP's line ends, or nothing if SAP has no such text. While this call
    /// holds the object's lock, it is read under that lock, and only once.
    pub async fn served(&self, text: &Text) -> Result<String> {
        let lock = self.scope.lock_on(&text.object);
        if let Some(known) = lock.as_ref().and_then(|lock| locked(&lock.texts).get(text.name).cloned()) {
            return Ok(known);
        }
        // Without a version, SAP hides another user's draft, which a write replaces all the same.
        let draft = text.read.clone().optional_query("version", text.has_versions.then_some("inactive"));
        let mut response = self.look_up_under(lock.as_deref(), draft).await?;
        // It is unconfirmed that every release answers with the active version where there is no draft.
        if text.has_versions && matches!(response.status, 400 | 404) {
            response = self.look_up_under(lock.as_deref(), text.read.clone()).await?;
        }
        let served = text.content_of(response)?;
        if let Some(lock) = lock {
            locked(&lock.texts).insert(text.name, served.clone());
        }
        Ok(served)
    }

    pub(super) async fn active(&self, text: &Text) -> Result<String> {
        text.content_of(self.look_up(text.read.clone().query("version", "active")).await?)
    }

    /// The active version, if there is one and `draft` differs from it.
    pub async fn active_beneath(&self, text: &Text, draft: &str) -> Result<Option<String>> {
        let response = self.look_up(text.read.clone().query("version", "active")).await?;
        // As in `served`: a release may refuse a version that the object does not have.
        if response.status == 400 {
            return Ok(None);
        }
        let active = normalize_source(&text.content_of(response)?);
        let differs = !active.is_empty() && text.shown(&active) != text.shown(draft);
        Ok(differs.then_some(active))
    }

    pub(super) async fn check_expectation(&self, Expectation { text, sha256 }: &Expectation) -> Result<()> {
        let served = self.served(text).await?;
        // Line ends are no difference, and a caller may have either form.
        let digests = [normalize_source(&served), served].map(|form| format!("{:x}", Sha256::digest(form)));
        if digests.contains(sha256) {
            return Ok(());
        }
        let message = format!("{} {} has changed since it was read, and was not written", text.object, text.name);
        Err(Error::new(code::CONFLICT, message)
            .with_hint("read it again and repeat the edit; another user's draft shows with version=inactive"))
    }
}

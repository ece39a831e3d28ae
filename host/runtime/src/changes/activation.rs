//! Activation. SAP answers 200 either way, so the verdict comes from the body and the inactive list.

use adtbox_adt::reply::{Activation, InactiveObject, Message, Severity};
use adtbox_adt::xml::{Element, ns};
use adtbox_adt::{AdtPath, Error, ObjectRef, Request, Result, code};

use crate::call::Call;

impl Call {
    /// Gives SAP's warnings.
    pub(super) async fn activate(&self, objects: &[ObjectRef], preaudit: bool) -> Result<Vec<Message>> {
        let step = format!("activate {}", list(objects.iter()));
        self.scope.ledger.record(step, self.activate_and_confirm(objects, preaudit)).await
    }

    async fn activate_and_confirm(&self, objects: &[ObjectRef], preaudit: bool) -> Result<Vec<Message>> {
        let failure = |summary: &str, messages: &[Message]| failure(objects, summary, messages);
        let whole: Vec<_> = objects.iter().map(|object| reference(&object.path().to_string(), object.name())).collect();
        let mut reply = self.post_activation(whole.clone(), preaudit).await?;
        if let Activation::Preaudit(inactive) = &reply {
            // The list can also offer other drafts of the user, which nobody asked to activate.
            let parts = inactive.iter().filter(|part| objects.iter().any(|object| part.belongs_to(object)));
            let mut references: Vec<_> = parts.map(part_reference).collect();
            let is_listed =
                |it: &Element| references.iter().any(|known| known.core("uri").eq_ignore_ascii_case(it.core("uri")));
            references.extend(whole.into_iter().filter(|it| !is_listed(it)).collect::<Vec<_>>());
            reply = self.post_activation(references, false).await?;
        }
        let Activation::Finished { executed, messages } = reply else {
            return Err(failure("SAP only listed the inactive parts again", &[]));
        };
        if messages.iter().any(|message| message.severity == Severity::Error) {
            return Err(
                failure("SAP found errors", &messages).with_hint("correct the inactive source, then activate again")
            );
        }
        // With no message, "not executed" means that nothing needed doing.
        if executed == Some(false) && !messages.is_empty() {
            return Err(failure("SAP did not activate", &messages));
        }
        match self.look_up(InactiveObject::request()).await.and_then(InactiveObject::parse_all) {
            Ok(inactive) => {
                let left = list(objects.iter().filter(|object| inactive.iter().any(|part| part.belongs_to(object))));
                if left.is_empty() { Ok(messages) } else { Err(failure(&format!("{left} stayed inactive"), &messages)) }
            }
            Err(error) if executed == Some(true) => {
                let text = format!("SAP reports success, but it is unconfirmed that nothing stayed inactive: {error}");
                Ok([
                    messages,
                    vec![Message { severity: Severity::Warning, text, object: String::new(), line: None, uri: None }],
                ]
                .concat())
            }
            Err(error) => Err(unconfirmed(&error)),
        }
    }

    async fn post_activation(&self, references: Vec<Element>, preaudit: bool) -> Result<Activation> {
        let request = Request::post(AdtPath::new("activation"))
            .query("method", "activate")
            .query("preauditRequested", preaudit)
            .accept("application/xml")
            .body("application/xml", Element::new(ns::CORE, "objectReferences").with_children(references).to_xml());
        let response = self.send(&self.approve_change(request).await?).await?.ok()?;
        Activation::parse(response).map_err(|error| unconfirmed(&error))
    }
}

fn reference(uri: &str, name: &str) -> Element {
    Element::new(ns::CORE, "objectReference").with_attribute(ns::CORE, "uri", uri).with_attribute(
        ns::CORE,
        "name",
        name,
    )
}

fn part_reference(part: &InactiveObject) -> Element {
    let typed = reference(&part.uri, &part.name).with_attribute(ns::CORE, "type", &part.kind);
    part.parent_uri.iter().fold(typed, |typed, parent| typed.with_attribute(ns::CORE, "parentUri", parent))
}

fn list<'a>(objects: impl Iterator<Item = &'a ObjectRef>) -> String {
    objects.map(ObjectRef::to_string).collect::<Vec<_>>().join(", ")
}

fn failure(objects: &[ObjectRef], summary: &str, messages: &[Message]) -> Error {
    let lines: String =
        messages.iter().map(|message| format!("\n- {}: {message}", message.severity.as_str())).collect();
    Error::new(code::ACTIVATION_FAILED, format!("Activation failed for {}.\n{summary}{lines}", list(objects.iter())))
}

fn unconfirmed(cause: &Error) -> Error {
    Error::new(code::OUTCOME_UNKNOWN, format!("the outcome is unknown, because {cause}"))
        .with_hint("read the object: a note says whether a draft is left")
}

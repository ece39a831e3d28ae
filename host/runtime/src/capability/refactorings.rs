//! `refactorings`: changes that SAP works out and makes itself.

use adtbox_adt::reply::code::{Position, Range, Selection};
use adtbox_adt::{Error, Part, Result};

use super::Answer;
use super::adt::{from_wire, send_classified, to_wire};
use super::objects::object;
use super::wit::{adt, objects, refactorings};
use crate::changes::Refactored;
use crate::sandbox::Guest;

fn selection(wire: &refactorings::Selection) -> Result<Selection> {
    let [start, end] = [wire.start, wire.end].map(|(line, column)| Position { line, column });
    Ok(Selection { object: object(&wire.object)?, part: Part::parse(&wire.part)?, range: Range { start, end } })
}

fn outcome(Refactored { sources, transport }: Refactored) -> refactorings::Refactored {
    let sources = sources.into_iter().map(|(object, part)| {
        let (kind, name) = (object.kind().adt_type.to_owned(), object.name().to_owned());
        (objects::ObjectRef { kind, name, group: object.group().map(String::from) }, part.as_str().to_owned())
    });
    refactorings::Refactored { sources: sources.collect(), transport }
}

impl refactorings::Host for Guest {
    async fn rename(
        &mut self,
        place: refactorings::Selection,
        new_name: String,
        transport: Option<String>,
    ) -> Answer<refactorings::Refactored> {
        let renamed = async { self.call.rename(&selection(&place)?, &new_name, transport.as_deref()).await }.await;
        self.answer_change(renamed.map(outcome))
    }

    async fn extract_method(
        &mut self,
        statements: refactorings::Selection,
        name: String,
        visibility: Option<String>,
        transport: Option<String>,
    ) -> Answer<refactorings::Refactored> {
        let (visibility, transport) = (visibility.as_deref(), transport.as_deref());
        let extracted =
            async { self.call.extract_method(&selection(&statements)?, &name, visibility, transport).await }.await;
        self.answer_change(extracted.map(outcome))
    }

    async fn move_objects(
        &mut self,
        targets: Vec<objects::ObjectRef>,
        from: Option<String>,
        to: String,
        transport: Option<String>,
    ) -> Answer<Vec<(String, Option<String>)>> {
        let moved = async {
            let targets = targets.iter().map(object).collect::<Result<Vec<_>>>()?;
            self.call.move_objects(&targets, from.as_deref(), &to, transport.as_deref()).await
        }
        .await;
        self.answer_change(moved.map(|all| all.into_iter().map(|it| (it.from, it.transport)).collect()))
    }

    async fn fix_edits(&mut self, request: adt::Request) -> Answer<adt::Response> {
        let response = async {
            let request = from_wire(request);
            if request.path.below(&["sap", "bc", "adt", "quickfixes", "proposals"]).is_none() {
                return Err(Error::invalid_argument(format!("`{:.200}` is not a quick fix", request.path.to_string())));
            }
            let classified = self.call.classify_own(request, &[])?;
            self.call.gated(self.call.authority.check_effects(classified.effects()))?;
            send_classified(&self.call, classified.reading_if_only_edits(), None).await
        }
        .await;
        self.answer(response.map(to_wire))
    }
}

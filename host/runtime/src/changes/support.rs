//! What a release cannot do safely is refused before anything is sent.

use adtbox_adt::reply::SearchHit;
use adtbox_adt::{Error, ObjectRef, Result, code};

use crate::call::Call;

const TABLES: &str = "ddic/tables";
const MAX_HITS: u32 = 100;

impl Call {
    pub(super) async fn check_creatable(&self, object: &ObjectRef) -> Result<()> {
        let kind = object.kind();
        if kind.creation.is_some_and(|creation| creation.is_optional) && self.lacks(kind.collection()).await? {
            return Err(unavailable(object, kind.collection()));
        }
        Ok(())
    }

    /// Old releases serve a table as a structure, and saving it there makes it one. Only a search tells them apart.
    pub(super) async fn check_editable(&self, object: &ObjectRef) -> Result<()> {
        match object.kind().adt_type {
            "TABL/DT" => self.check_creatable(object).await,
            "TABL/DS" => {
                let hits = SearchHit::parse_all(self.look_up(SearchHit::request(object.name(), MAX_HITS)).await?)?;
                let is_listed_as = |adt_type: &str| {
                    hits.iter()
                        .any(|it| it.object_type == adt_type && it.object_name.eq_ignore_ascii_case(object.name()))
                };
                if is_listed_as("TABL/DT") {
                    let message = format!("{object} is a database table, which writing it as a structure would damage");
                    return Err(Error::invalid_argument(message).with_hint("give its type as TABL/DT"));
                }
                if !is_listed_as("TABL/DS") && self.collection(TABLES).await?.is_none() {
                    let message = format!("a search does not confirm that {object} is a structure and no table");
                    return Err(Error::new(code::CHECK_INCOMPLETE, message).with_hint("change it in transaction SE11"));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// A user who may not read discovery gets SAP's own answer to the change.
    pub(super) async fn lacks(&self, collection: &str) -> Result<bool> {
        match self.collection(collection).await {
            Err(error) if error.is(code::SAP_AUTH_ERROR) => Err(error),
            listed => Ok(matches!(listed, Ok(None))),
        }
    }
}

fn unavailable(object: &ObjectRef, collection: &str) -> Error {
    let message = format!("{object} cannot be written on this system, whose discovery does not list {collection}");
    Error::new(code::CAPABILITY_NOT_AVAILABLE, message)
        .with_hint("the type needs a newer release; change dictionary objects in transaction SE11")
}

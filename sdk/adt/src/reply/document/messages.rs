//! Message classes.

use serde::Serialize;

use super::{Header, own};
use crate::Result;
use crate::xml::Element;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct MessageClass {
    #[serde(flatten)]
    pub header: Header,
    pub messages: Vec<MessageText>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MessageText {
    pub number: String,
    pub short_text: String,
}

impl MessageClass {
    pub fn of(root: &Element) -> Result<Self> {
        let message = |it| MessageText { number: own(it, "msgno"), short_text: own(it, "msgtext") };
        Ok(Self {
            header: Header::of(root, "messageClass")?,
            messages: root.children("messages").map(message).collect(),
        })
    }
}

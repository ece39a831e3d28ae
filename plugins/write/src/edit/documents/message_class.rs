//! Message classes.

use std::collections::BTreeMap;

use adtbox_sdk::xml::Element;
use adtbox_sdk::{Error, ObjectRef, Result};

use super::{Content, line};
use crate::edit::fields::Fields;

const NAMESPACE: &str = "http://www.sap.com/adt/MessageClass";
const MAX_TEXT: usize = 73;

/// SAP ignores the messages in a create.
pub fn create(_: &ObjectRef, fields: &Fields) -> Result<Content> {
    let mut document = Element::new(NAMESPACE, "messageClass");
    update(fields, &mut document)?;
    Ok(Content { initial: None, amendment: (!document.children.is_empty()).then_some(document) })
}

pub fn update(fields: &Fields, document: &mut Element) -> Result<()> {
    let Some(messages) = &fields.messages else { return Ok(()) };
    let mut wanted = BTreeMap::new();
    for message in messages {
        let number = three_digits(&message.number)?;
        let text = line(&format!("the text of message {number}"), &message.short_text, MAX_TEXT)?;
        if wanted.insert(number.clone(), text).is_some() {
            return Err(Error::invalid_argument(format!("message {number} is given twice")));
        }
    }
    let existing = document.children.extract_if(.., |child| child.is(NAMESPACE, "messages"));
    let mut existing: BTreeMap<_, _> =
        existing.map(|it| (it.attribute(NAMESPACE, "msgno").unwrap_or_default().to_owned(), it)).collect();
    for (number, text) in wanted {
        let mut message = existing.remove(&number).unwrap_or_else(|| {
            Element::new(NAMESPACE, "messages")
                .with_attribute(NAMESPACE, "msgno", &number)
                .with_attribute(NAMESPACE, "msgtext", "")
                .with_attribute(NAMESPACE, "selfexplainatory", "true")
                .with_attribute(NAMESPACE, "documented", "false")
        });
        message.set_attribute(NAMESPACE, "msgtext", &text);
        document.children.push(message);
    }
    Ok(())
}

fn three_digits(number: &str) -> Result<String> {
    let number = number.trim();
    if number.len() > 3 || !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::invalid_argument(format!("`{number:.20}` is not a message number from 000 to 999")));
    }
    Ok(format!("{number:0>3}"))
}

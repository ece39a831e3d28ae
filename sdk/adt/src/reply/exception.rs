//! Error replies. They are classified by status, type and T100 key, because the text is translated.

use crate::xml::Element;
use crate::{Error, Response, code};

const NAMESPACE: &str = "http://www.sap.com/abapxml/types/communicationframework";

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Exception {
    pub status: u16,
    /// Such as `ExceptionResourceNotFound`. Empty if the body is no ADT exception.
    pub kind: String,
    pub message: String,
    /// Message class and number, such as `EU 510`.
    pub t100: Option<String>,
}

impl Exception {
    pub fn of(response: &Response) -> Self {
        let status = response.status;
        let body = String::from_utf8_lossy(&response.body);
        let Some(root) = Element::parse(&body).ok().filter(|root| root.is(NAMESPACE, "exception")) else {
            // A page is never passed on; a line of plain text is the message.
            let is_markup = response.is_html() || body.trim_start().starts_with('<');
            let message = if is_markup { String::new() } else { format!("{:.300}", body.trim()) };
            return Self { status, message, ..Self::default() };
        };
        let entries = root.select("properties/entry");
        let entry = |key| entries.iter().find(|entry| entry.plain("key") == key).map(|entry| entry.text.trim());
        Self {
            status,
            kind: root.child("type").map(|kind| kind.plain("id").to_owned()).unwrap_or_default(),
            message: root.text_at("message").to_owned(),
            t100: entry("T100KEY-ID").zip(entry("T100KEY-NO")).map(|(class, number)| format!("{class} {number}")),
        }
    }

    pub fn into_error(self) -> Error {
        let (code, hint) = match (self.status, self.kind.as_str(), self.t100.as_deref()) {
            (403 | 409, _, Some("EU 510")) => (
                code::OBJECT_LOCKED,
                Some("wait until that editor is closed; a stale lock is removed in transaction SM12"),
            ),
            (_, "ExceptionResourceAlreadyExists", _) => {
                (code::CONFLICT, Some("choose another name, or update the object"))
            }
            (404, kind, _) if kind.is_empty() || self.message.contains("/sap/bc/adt/") => (
                code::CAPABILITY_NOT_AVAILABLE,
                Some("this release has no such endpoint, or its service is not active"),
            ),
            (404, ..) => (code::NOT_FOUND, Some("check the type and the name with a search")),
            (403, "", _) => (code::SAP_HTTP_ERROR, Some("check that the service is active in transaction SICF")),
            (403, ..) => {
                (code::SAP_HTTP_ERROR, Some("check the package, the transport request and the user's authorizations"))
            }
            (429 | 503, ..) => (code::SAP_HTTP_ERROR, Some("SAP is busy or down; try again later")),
            _ => (code::SAP_HTTP_ERROR, None),
        };
        let kind = if self.kind.is_empty() { String::new() } else { format!(" ({})", self.kind) };
        let detail = if self.message.is_empty() { String::new() } else { format!(": {}", self.message) };
        let message = format!("SAP answered {}{kind}{detail}", self.status);
        Error { code: code.into(), message, hint: hint.map(String::from) }
    }
}

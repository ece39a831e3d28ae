//! Whether a change must be recorded in a transport request, and in which.

use crate::xml::Element;
use crate::{AdtPath, Error, ObjectRef, Request, Response, Result, code};

use super::{Severity, non_empty};

const MEDIA_TYPE: &str = "application/vnd.sap.as+xml; charset=UTF-8; dataname=com.sap.adt.transport.service.checkData";

#[derive(Debug, Default, PartialEq, Eq)]
pub struct TransportCheck {
    /// Whether a request must be named.
    pub recording: bool,
    /// The request that already holds the object.
    pub holder: Option<String>,
    pub candidates: Vec<TransportHeader>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct TransportHeader {
    pub id: String,
    pub description: String,
}

impl TransportCheck {
    pub fn request(object: &ObjectRef, package: &str, is_new: bool) -> Request {
        let uri = object.path().to_string();
        let body = Element::asx(&[("DEVCLASS", package), ("URI", &uri), ("OPERATION", if is_new { "I" } else { "" })]);
        Request::post(AdtPath::new("cts/transportchecks")).accept(MEDIA_TYPE).body(MEDIA_TYPE, body.to_xml())
    }

    pub fn parse(response: Response) -> Result<Self> {
        let data = response.xml()?.into_asx_data()?;
        let messages = data.select("MESSAGES/CTS_MESSAGE");
        if let Some(failure) = messages.iter().find(|it| Severity::of(it.text_at("SEVERITY")) == Severity::Error) {
            let message = format!("SAP's transport check failed: {}", failure.text_at("TEXT"));
            return Err(Error::new(code::SAP_HTTP_ERROR, message));
        }
        let candidates = data.select("REQUESTS/CTS_REQUEST/REQ_HEADER").into_iter().map(|header| TransportHeader {
            id: header.text_at("TRKORR").to_owned(),
            description: header.text_at("AS4TEXT").to_owned(),
        });
        Ok(Self {
            recording: data.text_at("RECORDING") == "X",
            holder: non_empty(data.text_at("LOCKS/CTS_OBJECT_LOCK/LOCK_HOLDER/REQ_HEADER/TRKORR")),
            candidates: candidates.collect(),
        })
    }
}

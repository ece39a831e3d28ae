//! Publishing a service binding. SAP answers 200 whether or not it has.

use crate::xml::{Element, ns};
use crate::{AdtPath, Error, ObjectRef, Request, Response, Result};

const PROTOCOLS: [&str; 2] = ["odatav2", "odatav4"];

/// A job that publishes one version of a binding's service, or takes it back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Publication {
    pub binding: ObjectRef,
    /// `odatav2` or `odatav4`.
    pub protocol: &'static str,
    /// Four digits.
    pub version: String,
    pub publishes: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct PublicationReply {
    pub has_failed: bool,
    pub text: String,
}

impl Publication {
    pub fn new(binding: ObjectRef, protocol: &str, version: &str, publishes: bool) -> Result<Self> {
        if binding.kind().code != "SRVB" {
            return Err(Error::invalid_argument(format!("{binding} is no service binding")));
        }
        let protocol = PROTOCOLS.into_iter().find(|known| known.eq_ignore_ascii_case(protocol));
        let protocol = protocol.ok_or_else(|| Error::invalid_argument("a service is odatav2 or odatav4"))?;
        let version = version.trim();
        if !(1..=4).contains(&version.len()) || !version.chars().all(|c| c.is_ascii_digit()) {
            return Err(Error::invalid_argument(format!("`{version:.20}` is no service version, such as 0001")));
        }
        Ok(Self { binding, protocol, version: format!("{version:0>4}"), publishes })
    }

    pub fn verb(&self) -> &'static str {
        if self.publishes { "publish" } else { "unpublish" }
    }

    pub fn request(&self) -> Request {
        let name = self.binding.name();
        let reference = Element::new(ns::CORE, "objectReference").with_attribute(ns::CORE, "name", name);
        Request::post(AdtPath::new("businessservices").join(self.protocol).join(&format!("{}jobs", self.verb())))
            .query("servicename", name)
            .query("serviceversion", &self.version)
            .accept("application/vnd.sap.as+xml, application/*;q=0.8")
            .body("application/xml", Element::new(ns::CORE, "objectReferences").with_children([reference]).to_xml())
    }
}

impl PublicationReply {
    pub fn parse(response: Response) -> Result<Self> {
        let data = response.xml()?.into_asx_data()?;
        let texts = ["SHORT_TEXT", "LONG_TEXT"].map(|name| data.text_at(name)).into_iter().filter(|it| !it.is_empty());
        Ok(Self { has_failed: data.text_at("SEVERITY") == "ERROR", text: texts.collect::<Vec<_>>().join(": ") })
    }
}

//! The API that SAP publishes for pipelines. It checks packages and reports in Checkstyle's format.

use serde::Serialize;

use super::NAMESPACE;
use super::run::status_path;
use crate::xml::{Element, ns};
use crate::{AdtPath, Error, Request, Response, Result};

const OBJECT_SET: &str = "http://www.sap.com/adt/objectset";

pub struct CiRun<'a> {
    pub variant: &'a str,
    pub configuration: Option<&'a str>,
    /// Each package, and whether its subpackages are checked too.
    pub packages: &'a [(String, bool)],
}

impl CiRun<'_> {
    pub fn request(&self) -> Request {
        let packages = self.packages.iter().map(|(name, is_tree)| {
            let package = Element::new(OBJECT_SET, "package").with_attribute(ns::NONE, "value", name);
            package.with_attribute(ns::NONE, "includeSubpackages", &is_tree.to_string())
        });
        let set = Element::new(OBJECT_SET, "objectSet")
            .with_children([Element::new(OBJECT_SET, "packages").with_children(packages)]);
        let mut run = Element::new(NAMESPACE, "runparameters").with_attribute(ns::NONE, "checkVariant", self.variant);
        if let Some(configuration) = self.configuration {
            run = run.with_attribute(ns::NONE, "configuration", configuration);
        }
        Request::post(AdtPath::new("api/atc/runs"))
            .query("clientWait", false)
            .body("application/vnd.sap.atc.run.parameters.v1+xml", run.with_children([set]).to_xml())
    }

    /// The path of the run's status.
    pub fn parse_start(response: Response) -> Result<AdtPath> {
        status_path(response)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CiFinding {
    /// Such as `ZPACKAGE/ZCL_ORDER.CLAS`.
    pub file: String,
    pub message: String,
    /// The check's class and the message's id.
    pub source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    pub severity: String,
}

impl CiFinding {
    pub fn request(path: &AdtPath) -> Request {
        Request::get(path.clone()).accept("application/vnd.sap.atc.checkstyle.v1+xml")
    }

    /// Every `error` counts, wherever in the report it stands.
    pub fn parse_all(report: &str) -> Result<Vec<Self>> {
        let mut findings = Vec::new();
        let root = Element::parse_pruning(report, |ancestors, element| {
            let Some(file) = ancestors.last().filter(|_| element.name == "error") else { return Some(element) };
            findings.push(Self {
                file: file.plain("name").to_owned(),
                message: element.plain("message").to_owned(),
                source: element.plain("source").to_owned(),
                line: element.plain("line").trim().parse().ok(),
                severity: element.plain("severity").trim().to_lowercase(),
            });
            None
        });
        root.map_err(Error::invalid_response)?.expecting(ns::NONE, "checkstyle")?;
        Ok(findings)
    }
}

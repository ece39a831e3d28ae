//! What SAP derives from a CDS entity: its SQL, and cases worth testing.

use serde::Serialize;

use crate::reply::non_empty;
use crate::xml::Element;
use crate::{AdtPath, Request, Response, Result};

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct CdsSql {
    pub name: String,
    pub statements: Vec<CreateStatement>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct CreateStatement {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub state: String,
    pub sql: String,
}

impl CdsSql {
    pub fn request(name: &str) -> Request {
        Request::post(AdtPath::new("ddic/ddl/createstatements").name(name))
            .accept("application/vnd.sap.adt.ddl.createStatements+xml")
    }

    pub fn parse(response: Response) -> Result<Self> {
        let source = response.xml()?.expecting("http://www.sap.com/adt/ddl", "source")?;
        let statements = source.select("createStatements/createStatement").into_iter().map(|it| CreateStatement {
            name: it.core("name").to_owned(),
            kind: it.core("type").to_owned(),
            state: it.plain("state").to_owned(),
            sql: it.children("statement").map(|part| part.text.trim()).collect::<Vec<_>>().join("\n"),
        });
        Ok(Self { name: source.core("name").to_owned(), statements: statements.collect() })
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct CdsTestCases {
    pub entity: String,
    pub cases: Vec<CdsTestCase>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CdsTestCase {
    pub title: String,
    pub test_method: String,
    pub description: String,
    pub semantic_type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calculated_field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition_scenario: Option<String>,
}

impl CdsTestCases {
    /// From release 8.16.
    pub fn request(name: &str) -> Request {
        Request::get(AdtPath::new("aunit/dbtestdoubles/cds/testcases"))
            .query("ddlsourceName", name)
            .accept("application/vnd.sap.adt.aunit.dbtestdoubles.cds.testcases.v1+xml")
    }

    pub fn parse(response: Response) -> Result<Self> {
        let root = response.xml()?.expecting("http://www.sap.com/adt/dbtestdoubles/cds/testcases", "root")?;
        let case = |case: &Element| CdsTestCase {
            title: case.text_at("title").to_owned(),
            test_method: case.text_at("testMethod").to_owned(),
            description: case.text_at("description").to_owned(),
            semantic_type: case.text_at("semanticType").to_owned(),
            calculated_field: non_empty(case.text_at("calculatedField")),
            condition_scenario: non_empty(case.text_at("conditionScenario")),
        };
        let cases = root.select("testCases/testCase").into_iter().map(case).collect();
        Ok(Self { entity: root.text_at("cds").to_owned(), cases })
    }
}

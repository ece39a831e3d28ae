//! The SQL and the suggested test of the demo's CDS view. Both are scripted.

use crate::Profile;
use crate::http::Reply;
use crate::kinds::DATA_DEFINITION;
use crate::refusal::Refusal;
use crate::repository::Key;
use crate::routes::{Call, Outcome};
use crate::xml::{CORE, Element, namespace};

pub const TEST_CASES: &str = "aunit/dbtestdoubles/cds/testcases";
pub const TEST_CASES_TYPE: &str = "application/vnd.sap.adt.aunit.dbtestdoubles.cds.testcases.v1+xml";

const VIEW: &str = "ZI_DEMO_ORDER";
const SQL: &str = r#"CREATE OR REPLACE VIEW "ZI_DEMO_ORDER" AS SELECT
  "ZDEMO_ORDER"."CLIENT" AS "MANDT",
  "ZDEMO_ORDER"."ORDER_ID" AS "ORDERID",
  "ZDEMO_ORDER"."CUSTOMER" AS "CUSTOMER",
  "ZDEMO_ORDER"."STATUS" AS "STATUS",
  "ZDEMO_ORDER"."TOTAL" AS "TOTAL",
  "ZDEMO_ORDER"."CURRENCY" AS "CURRENCY"
FROM "ZDEMO_ORDER" "ZDEMO_ORDER" "#;

fn expect_view(call: &Call, name: &str) -> Result<(), Refusal> {
    let key = Key::new(DATA_DEFINITION.kind, name);
    let is_there = key.name() == VIEW && call.repository.objects.contains_key(&key);
    is_there.then_some(()).ok_or_else(|| Refusal::ObjectAbsent(key.name().to_owned()))
}

pub fn create_statements(call: &mut Call, captures: &[&str]) -> Outcome {
    expect_view(call, &captures.concat())?;
    let statement = Element::new("ddl:createStatement")
        .attrs(&[("adtcore:name", VIEW), ("adtcore:type", "1"), ("state", "A")])
        .leaf("ddl:statement", SQL);
    let source = Element::new("ddl:source")
        .attrs(&[("adtcore:name", VIEW), ("adtcore:type", DATA_DEFINITION.id), ("state", "")])
        .declare(&[namespace("ddl", "http://www.sap.com/adt/ddl"), CORE])
        .child(Element::new("ddl:createStatements").child(statement));
    Ok(Reply::xml(call.request.negotiate(&["application/vnd.sap.adt.ddl.createStatements+xml"])?, &source))
}

/// For a view with no join, cast or calculation, SAP suggests one test of the whole.
pub fn test_cases(call: &mut Call, _: &[&str]) -> Outcome {
    if call.profile != Profile::Abap816 {
        return Err(Refusal::NoHandler);
    }
    expect_view(call, call.request.required("ddlsourceName")?)?;
    let case = Element::new("cdstestcases:testCase")
        .leaf("cdstestcases:title", format!("Test {VIEW}."))
        .leaf("cdstestcases:testMethod", "test_cds_view")
        .leaf("cdstestcases:description", "Test CDS View as a whole.")
        .leaf("cdstestcases:semanticType", "NONE");
    let root = Element::new("cdstestcases:root")
        .declare(&[namespace("cdstestcases", "http://www.sap.com/adt/dbtestdoubles/cds/testcases")])
        .leaf("cdstestcases:cds", VIEW)
        .child(Element::new("cdstestcases:testCases").child(case));
    Ok(Reply::xml(call.request.negotiate(&[TEST_CASES_TYPE])?, &root))
}

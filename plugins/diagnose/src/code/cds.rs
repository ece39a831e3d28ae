//! What SAP derives from a CDS entity.

use adtbox_sdk::reply::code::{CdsSql, CdsTestCase, CdsTestCases};
use adtbox_sdk::{ObjectRef, Output, Result, action, adt, arguments, code};
use serde::Serialize;

#[arguments]
pub struct Entity {
    name: String,
}

/// the SQL of CDS view name.
#[action(effects(read), idempotent)]
pub fn cds_sql(entity: Entity) -> Result<Output> {
    Output::json(&CdsSql::parse(adt::send(CdsSql::request(&ObjectRef::checked_name(&entity.name)?))?)?)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Suggestions {
    cds: String,
    test_case_count: usize,
    test_cases: Vec<CdsTestCase>,
    hint: String,
}

/// test ideas for CDS view name (8.16+).
#[action(effects(read), idempotent)]
pub fn cds_testcases(entity: Entity) -> Result<Output> {
    let name = ObjectRef::checked_name(&entity.name)?;
    let CdsTestCases { entity, cases } = match CdsTestCases::parse(adt::send(CdsTestCases::request(&name))?) {
        Err(error) if error.is(code::CAPABILITY_NOT_AVAILABLE) => {
            return Err(error.with_hint("SAP suggests test cases from SAP_BASIS 8.16 (ABAP Platform 2025) on"));
        }
        suggested => suggested?,
    };
    let hint = format!(
        "Write a test method for each case. In class_setup, cl_cds_test_environment=>create( i_for_entity = '{name}' ) \
         doubles the data sources."
    );
    Output::json(&Suggestions { cds: entity, test_case_count: cases.len(), test_cases: cases, hint })
}

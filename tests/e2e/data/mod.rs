//! Table rows: SAPQuery, `adtbox sql`, TABLE_QUERY and TABLE_CONTENTS, and what guards them.

mod common;
mod formats;
mod guards;
mod limits;
mod lineage;
mod lists;
mod manual;
mod queries;
#[path = "../../../host/policy/tests/data/selects.rs"]
mod selects;
mod tables;
